package httpapi_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/httpapi/command"
)

const (
	typedPassword = "plum 7731&kettle"
	plantedPage   = `<title>Shop</title><meta name="csrf-token" content="meta9944csrf00">
		<form onsubmit="return false"><input type=hidden name=authenticity_token value="hidden5521csrf0"><input type=hidden name=order value="order-77120031">
		<label>Phrase <input id=p type=password oninput="this.setAttribute('value', this.value)"></label>
		<label>Saved <input id=s type=password></label> <label>Card number <input value="4000123412341234"></label>
		<input aria-label=Code autocomplete=cc-csc value="95170"><input aria-label=Texted autocomplete=one-time-code value="48151623">
		<label>Api key <input readonly value="shown6072key"></label></form>
		<p id=out></p><button id=go>Go</button><iframe src="about:blank#access_token=frame8812token"></iframe>
		<script>
		s.value = "fern-" + 9035
		go.onclick = async () => {
			const text = p.value + " and " + s.value
			document.title = out.textContent = text
			history.pushState(0, "", "?x=" + encodeURIComponent(p.value) + "#access_token=" + "url" + 4417 + "token")
			console.error(text)
			localStorage.a = text
			await fetch(API, {method: "POST", body: JSON.stringify({a: text}), headers: {"X-Note": text}}).then((r) => r.text())
			throw new Error(text)
		}
		</script>`
)

// Parts of the secrets that no encoding changes.
var planted = []string{"kettle", "fern-9035", "meta9944", "hidden5521", "4000123412341234", `95170"`, `95170\"`, "48151623", "shown6072", "url4417", "frame8812", "body91c4e7"}

func plant(t *testing.T) *page {
	t.Helper()
	address := host.Site.HandleFunc(fresh("session"), func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, `{"access_token":"body91c4e7","nextPageToken":"page2token99","id":"order-77120031"}`)
	})
	p := open(t, strings.Replace(plantedPage, "API", fmt.Sprintf("%q", address), 1))
	p.Post("fill", map[string]string{"sel": "#p", "text": typedPassword}).OK().Lacks(planted...)
	p.Post("click", `{"sel":"#go"}`).OK("access_token=***").Lacks(planted...)
	return p
}

// It takes each command's arguments from its schema, so a new one is covered as soon as it has a row.
func TestNoCommandGivesASecretAway(t *testing.T) {
	p := plant(t)
	var log struct{ Items []struct{ ID int } }
	p.Get("network?filter=session").Decode(&log)
	samples := map[string]any{
		"sel": "#out", "q": "and", "attribute": "id", "body": "0:9000", "bodies": true, "n": log.Items[0].ID, "max": 100000,
		"method": "Page.getNavigationHistory", "timeout_ms": 5000,
	}
	required := map[string]any{"role": "textbox", "text": "and", "label": "Code", "placeholder": "a", "alt": "a", "title": "a", "test_id": "a", "what": "attribute"}
	more := map[string][]map[string]any{
		"query": {{"sel": "input, meta, iframe"}}, "collect": {{"sel": "input", "max": 9, "fields": map[string]string{"a": "@value"}}},
		"get_attribute": {{"sel": "[name=authenticity_token]", "attribute": "value"}}, "get_value": {{"sel": "[autocomplete=cc-csc]"}},
		"request": {{"n": log.Items[0].ID, "raw": true}, {"n": log.Items[0].ID, "path": "/access_token"}},
	}
	// These would take the page, or what it has logged, from the commands after them.
	last := []string{"network_clear", "storage_clear", "release", "back", "forward", "reload", "close"}
	commands := slices.Clone(table)
	slices.SortStableFunc(commands, func(a, b *command.Command) int { return slices.Index(last, a.Name) - slices.Index(last, b.Name) })
	answered := 0
	for _, c := range commands {
		if c.Unmasked != (c.Name == "eval") {
			t.Errorf("%s: only eval may skip the mask", c.Name)
		}
		if c.Name == "open" || c.Name == "activate" || c.Name == "close_all" { // these reach beyond the test's own tab
			continue
		}
		args := map[string]any{}
		for name, value := range samples {
			if c.Args.Properties[name] != nil && (name != "method" || c.Name == "cdp") {
				args[name] = value
			}
		}
		for _, name := range c.Args.Required {
			if value := required[name]; value != nil {
				args[name] = value
			}
		}
		if !c.ReadOnly || strings.HasPrefix(c.Name, "wait") { // most of these wait for what never comes
			args["timeout_ms"] = 200
		}
		for _, args := range append(more[c.Name], args) {
			encoded, _ := json.Marshal(args)
			reply := host.Do(t, http.MethodPost, "/cmd", step(c.Name, p.ID, string(encoded)))
			if reply.Body = strings.ReplaceAll(strings.ReplaceAll(reply.Body, "=\r\n", ""), "=3D", "="); reply.Status == http.StatusOK {
				answered++
			} else if c.ReadOnly && reply.Status == http.StatusBadRequest {
				t.Errorf("%s needs a sample of its arguments: %s", c.Name, reply.Body)
			}
			for _, secret := range planted {
				if i := strings.Index(reply.Body, secret); i >= 0 {
					t.Errorf("%s %s gives away %s: %.200s", c.Name, encoded, secret, reply.Body[max(0, i-100):])
				}
			}
		}
	}
	if answered < len(table)/2 {
		t.Errorf("only %d calls of %d commands succeeded", answered, len(table))
	}
}

func TestDataStaysAndSecretsCanBeAskedFor(t *testing.T) {
	p := plant(t)
	p.Get("network?filter=session&body=0:400").OK("page2token99", "order-77120031")
	p.Get("html").OK("order-77120031")
	p.Get("network?filter=session&body=8:400").OK().Lacks(planted...) // a window that begins within a secret
	p.Get("network?filter=session&body=0:400&secrets=1").OK("body91c4e7", "kettle")
	p.Get("snapshot?secrets=1").OK("url4417token", "4000123412341234", "kettle")
	p.Get("html?secrets=1").OK("hidden5521csrf0", "meta9944csrf00")
	p.Get("snapshot").OK().Lacks(planted...)
	p.Shows("p.value", fmt.Sprintf("%q", typedPassword))

	type custom struct{ Notes map[string][]string }
	own := command.Table{command.OnBrowser(command.Spec{Name: "own"}, func(context.Context, *browser.Browser, command.None) (custom, error) {
		return custom{map[string][]string{"a": {typedPassword}}}, fmt.Errorf("refused %s", typedPassword)
	})}
	if result, err := own.Run(t.Context(), host.Browser, command.Step{Command: "own"}); strings.Contains(fmt.Sprint(result, err), "kettle") {
		t.Errorf("a program's own command gave %v and %v", result, err)
	}
}

func TestAPasswordThatIsAnOrdinaryWordGarblesNothing(t *testing.T) {
	p := open(t, `<h1>Welcome to orchard</h1><input type=password aria-label=Phrase><button>Go</button>`)
	for _, password := range []string{"button", "password", "orchard", "1"} {
		p.Post("fill", map[string]string{"name": "Phrase", "text": password}).OK()
	}
	p.Get("snapshot").OK(`heading "Welcome to orchard"`, `button "Go"`)
	p.Get("html").OK(`type="password"`, "<button>")
}
