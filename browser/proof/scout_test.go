package proof_test

import (
	"errors"
	"strings"
	"sync"
	"testing"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/browser/proof"
	"github.com/espai/espai/input"
	"github.com/espai/espai/snapshot"
)

func (tab tab) scout(options *proof.ScoutOptions) *proof.Scouted {
	tab.t.Helper()
	return must(proof.Scout(tab.t.Context(), tab.Tab, options))(tab.t)
}

func TestScoutedSpecsRun(t *testing.T) {
	t.Parallel()
	tab := open(t, orderForm+`<form onsubmit="event.preventDefault();said.textContent=this.elements[0].value+this.elements[1].value">
		<input aria-label="{{item}}" value=private><input type=password aria-label=Пароль name=pw value=hunter2><button>Order</button></form>
		<button onclick="said.textContent='dark'">Theme</button><ul><li>Row <button>Remove</button></ul>`)
	scouted := tab.scout(nil)
	if len(scouted.Specs) != 3 {
		t.Fatal(asJSON(scouted))
	}
	holds(t, asJSON(scouted), `"name":"tea"`, `"required":["item"]`, `"enum":["Assam","Ceylon"]`, `"enum":["Small","Large"]`, `"format":"password"`, `"name":"click_theme"`)
	lacks(t, asJSON(scouted), "private", "hunter2", "Remove")
	tab.run(scouted.Specs[1], proof.Options{Args: args{"item": "a", "pw": "b"}, Confirm: true}, proof.Pass)
	tab.shows("said.textContent", `"ab"`)
	tab.run(scouted.Specs[2], proof.Options{}, proof.Pass)
	tab.shows("said.textContent", `"dark"`)
	tab.run(scouted.Specs[0], proof.Options{Args: args{"item": "Mint", "cups": 2, "milk": false, "size": "Large"}, Confirm: true}, proof.Pass)
	tab.shows("[said.textContent, blend.value, milk.checked, large.checked]", `["Ordered 2 of Mint","a",false,true]`)

	same := func(js string) bool {
		must(tab.Eval(t.Context(), js))(t)
		return must(proof.Fingerprint(t.Context(), tab.Tab))(t) == scouted.Fingerprint
	}
	if !same(`document.querySelector('ul').innerHTML += '<li>More <button>Open</button>'`) || same(`document.querySelector('button').textContent = 'Brew'`) {
		t.Error("the fingerprint must change with the controls, and not with the data")
	}
}

func TestScoutAPlainPage(t *testing.T) {
	t.Parallel()
	tab := open(t, `<h1>News</h1><script>history.replaceState(0,'','?page=2&access_token=abc#id_token=abc')</script>`)
	gate := tab.scout(nil).Specs[0]
	lacks(t, asJSON(gate), "abc")
	holds(t, asJSON(gate), "?page=2", `"risk":"low"`)
	tab.run(gate, proof.Options{}, proof.Pass)
}

func TestScoutForATask(t *testing.T) {
	t.Parallel()
	tab := open(t, orderForm+`<input type=password aria-label=Code value=hunter2>`)
	good := `Sure! {"name":"Order Tea","risk":"low","target":{"url":"https://other.example"},"loop":{"maxIterations":99},
		"inputSchema":{"type":"object","properties":{"x":{"type":"string"},"y":{"default":"guess"}}},` +
		acts(step("fill", "textbox", "Item", `"value":"{{x}}"`), step("fill", "textbox", "Code", `"value":"{{y}}"`), step("submit", "button", "Order")) +
		`,"assert":[{"kind":"textPresent","value":"of {{x}}"}]}`
	writer, asked := mockModel(t, "{"+acts(step("click", "button", "Invented"))+"}", good)
	scouted := tab.scout(&proof.ScoutOptions{Task: "order tea", Model: writer})
	holds(t, asJSON(scouted), `"name":"order_tea"`, `"risk":"high"`, tab.url, `"tokens":80`, `"promptHash":"sha256:`)
	lacks(t, asJSON(scouted)+asked(), "other.example", "maxIterations", "hunter2", "guess")
	holds(t, asked(), "order tea", "Ceylon", "there is no button")
	tab.run(scouted.Specs[0], proof.Options{Args: args{"x": "Mint"}, Confirm: true}, proof.Pass)

	for answer, want := range map[string]string{
		"I cannot.": "no JSON object",
		`{"act":[{"op":"exec","command":"true"}]}`:                       "exec",
		`{"observe":[{"kind":"http","url":"/"}]}`:                        "may not be of kind http",
		"{" + acts(step("fill", "textbox", "Code", `"value":"a"`)) + "}": "must be an argument",
	} {
		writer, _ := mockModel(t, answer)
		if _, err := proof.Scout(t.Context(), tab.Tab, &proof.ScoutOptions{Task: "a", Model: writer}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", answer, err)
		}
	}
}

const todos = `<input id=entry placeholder="New task" onkeydown="if(event.key=='Enter'){tasks.insertAdjacentHTML('beforeend','<li><span></span> <button>Done</button>');
	const li=tasks.lastChild; li.firstChild.textContent=this.value; li.lastChild.ariaLabel='Finish '+this.value; this.value='';
	li.lastChild.onclick=()=>said.textContent='Task '+Math.random()+' finished: '+li.firstChild.textContent+' in '+room.value}">
	<select id=room aria-label=Room><option>Hall<option>Attic</select><label><input type=checkbox id=urgent> Urgent</label>
	<span style=cursor:pointer onclick="stars++">Star</span><span style=cursor:pointer onclick="stars+=10"><b>Star</b></span>
	<ul id=tasks></ul><p id=said></p><script>stars=0</script>`

func TestRecord(t *testing.T) {
	t.Parallel()
	tab, ctx := open(t, todos), t.Context()
	recorder := proof.Record(tab.Tab)
	if _, err := recorder.Stop(ctx, "", ""); !errors.Is(err, browser.ErrBadValue) {
		t.Errorf("with no steps: %v", err)
	}
	must(tab.Reload(ctx))(t)
	must(tab.FillForm(ctx, []browser.FormField{{Target: snapshot.CSS("#room"), Text: "Attic"}, {Target: snapshot.CSS("#urgent"), Text: "true"}}, nil))(t)
	must(tab.Click(ctx, snapshot.CSS("b"), nil))(t)
	must(tab.Type(ctx, snapshot.CSS("#entry"), "walk ", nil))(t)
	must(tab.Type(ctx, snapshot.CSS("#entry"), "dog", nil))(t)
	must(tab.Key(ctx, "Enter", nil))(t)
	must(tab.Click(ctx, snapshot.CSS("li span"), &browser.ClickOptions{ClickOptions: input.ClickOptions{Clicks: 2}}))(t)
	_, _ = tab.Click(ctx, snapshot.CSS("#none"), &browser.ClickOptions{ActionOptions: browser.ActionOptions{Timeout: brief}})
	must(tab.Click(ctx, snapshot.CSS("li button"), nil))(t)
	if _, err := recorder.Stop(ctx, "Bad Name", ""); !errors.Is(err, browser.ErrBadRequest) {
		t.Errorf("with a bad name: %v", err)
	}
	recording := must(recorder.Stop(ctx, "finish_task", ""))(t)
	holds(t, asJSON(recording), `"name":"Finish {{new_task}}"`, `"value":"finished: {{new_task}} in {{room}}"`, `"nth":1`, `"times":2`)
	lacks(t, asJSON(recording), "walk", "reload")

	must(tab.Reload(ctx))(t)
	tab.run(recording.Spec, proof.Options{Args: args{"new_task": "feed cat", "room": "Hall"}, Confirm: true}, proof.Pass)
	tab.shows("[said.textContent.split(':')[1], urgent.checked, stars]", `[" feed cat in Hall",true,10]`)

	// What the last run left on the page is no evidence for this one.
	must(tab.Eval(ctx, `tasks.lastChild.lastChild.onclick = null`))(t)
	recording.Spec.Act = recording.Spec.Act[len(recording.Spec.Act)-1:]
	holds(t, tab.run(recording.Spec, proof.Options{Args: args{"new_task": "feed cat", "room": "Hall"}}, proof.Inconclusive), "was there before the last step")
}

func TestObservers(t *testing.T) {
	t.Parallel()
	tab, ctx := open(t, `<label>Word <input type=password></label><button disabled>Off</button>`), t.Context()
	var mu sync.Mutex
	var seen []string
	stop := must(shared())(t).Observe(func(a browser.Action) {
		mu.Lock()
		defer mu.Unlock()
		if a.Tab == tab.ID() {
			seen = append(seen, asJSON([]any{a.Verb, a.Role, a.Name, a.Err == nil, len(a.Steps)}))
			lacks(t, asJSON(a), "hunter2")
		}
	}, nil)
	must(tab.Fill(ctx, snapshot.CSS("label"), "hunter2", nil))(t)
	_, _ = tab.Click(ctx, snapshot.CSS("button"), &browser.ClickOptions{ActionOptions: browser.ActionOptions{Timeout: brief}})
	must(tab.Reload(ctx))(t)
	stop()
	must(tab.Reload(ctx))(t)
	const want = `["fill","textbox","Word",true,0] ["click","button","Off",false,0] ["reload","","",true,0] `
	if got := strings.ReplaceAll(strings.Join(seen, ""), "\n", " "); got != want {
		t.Errorf("the observer saw %s", got)
	}
}
