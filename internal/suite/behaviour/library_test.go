package behaviour

import (
	"errors"
	"net/http"
	"strings"
	"testing"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/internal/testkit/must"
	"github.com/espai/espai/internal/testkit/testbrowser"
	"github.com/espai/espai/internal/testkit/testhost"
	"github.com/espai/espai/snapshot"
)

func TestAFormFromGo(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		ctx, answer := testbrowser.Context(t), make(chan struct{})
		save := h.Site.HandleFunc("/library/save", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusCreated) })
		later := h.Site.HandleFunc("/library/later", func(http.ResponseWriter, *http.Request) { <-answer })
		p := h.Page(t, `<label>Email again <input></label><label>Email: <input id=email></label><input id=city placeholder="Your city">
			<button data-testid=save onclick="fetch('`+save+`', {method: 'POST'})">OK</button><p>Saved elsewhere</p><p id=state>Idle</p>`)
		tab, err := h.Browser.Tab(ctx, p.ID)
		must.Do(t, err)
		_, err = tab.FillForm(ctx, []browser.FormField{{Target: snapshot.Label("email"), Text: "a@b.test"}, {Target: snapshot.Placeholder("city"), Text: "Oslo"}}, nil)
		must.Do(t, err)
		p.Shows("[email.value, city.value]", `["a@b.test","Oslo"]`)
		if value, err := tab.ValueOf(ctx, snapshot.Placeholder("Your city")); value != "Oslo" {
			t.Errorf("the value is %q, %v", value, err)
		}
		if _, err := tab.Click(ctx, snapshot.Label("mail"), nil); !errors.Is(err, browser.ErrAmbiguous) {
			t.Errorf("a part of two labels: %v", err)
		}
		result, err := tab.Click(ctx, snapshot.TestID("save"), nil)
		must.Do(t, err)
		if q := result.Requests; len(q) != 1 || q[0].Method != http.MethodPost || q[0].URL != save || q[0].Status != http.StatusCreated {
			t.Errorf("the requests are %+v", q)
		}
		p.Post("wait", `{"text":"saved","in":{"sel":"#state"},"timeout_ms":300}`).Is(504)

		_, err = tab.Eval(ctx, `(url) => void fetch(url).then(() => state.textContent = "Saved", setTimeout)`, later)
		must.Do(t, err)
		close(answer)
		_, err = tab.Wait(ctx, browser.Condition{Text: "saved", In: snapshot.CSS("#state")})
		must.Do(t, err)
		if text, err := tab.TextOf(ctx, snapshot.CSS("#state")); text != "Saved" {
			t.Errorf("the text is %q, %v", text, err)
		}

		_, err = tab.Eval(ctx, `void setTimeout(() => confirm("Sure?"))`)
		must.Do(t, err)
		waited, err := tab.Wait(ctx, browser.Condition{For: browser.ForDialog})
		if must.Do(t, err); waited.Dialog.Message != "Sure?" {
			t.Errorf("the dialog is %+v", waited.Dialog)
		}
		if _, err := tab.Title(ctx); !errors.Is(err, browser.ErrDialogOpen) || !strings.Contains(err.Error(), "Tab.AnswerDialog") {
			t.Errorf("a Go caller is told: %v", err)
		}
		p.Get("title").Is(409, `answer it with dialog {`).Lacks("AnswerDialog")
		p.Post("dialog", `{"accept":true}`).OK()
	})
}

func TestTheFormsOfEvaluatedCode(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		ctx, p := testbrowser.Context(t), h.Page(t, `<title>Mill</title><script>runs = 0</script>`)
		tab, err := h.Browser.Tab(ctx, p.ID)
		must.Do(t, err)
		const tricky = "</script>\u2028\"); runs++ //"
		for js, want := range map[string]string{
			`document.title;`:                       `"Mill"`,
			`{a: 1}`:                                `{"a":1}`,
			`Promise.resolve(2) // a comment`:       `2`,
			`async (n, text) => text.length + n`:    `27`,
			`function (n) { return n * 2 }`:         `8`,
			`(() => args[0])()`:                     `4`,
			`const args = 1; return args`:           `1`,
			`Object.keys(args[2])`:                  `["__proto__"]`,
			`location.reload`:                       `"[function reload]"`,
			`window.kept = new Promise(() => {})`:   `null`,
			`runs++; runs++; return document.title`: `"Mill"`,
		} {
			if got, err := tab.Eval(ctx, js, 4, tricky, map[string]int{"__proto__": 1}); err != nil || string(got.Value) != want {
				t.Errorf("%s: got %+v, %v; want %s", js, got, err, want)
			}
		}
		if _, err := tab.Eval(ctx, `JSON.parse(++runs + "{")`); !errors.Is(err, browser.ErrScript) {
			t.Errorf("a SyntaxError at run time: %v", err)
		}
		var got struct{ Runs int }
		if err := tab.EvalInto(ctx, &got, `({runs})`); err != nil || got.Runs != 3 {
			t.Errorf("the code ran %d times, %v", got.Runs, err)
		}
	})
}
