package proof_test

import (
	"fmt"
	"io"
	"net/http"
	"sync/atomic"
	"testing"

	"github.com/espai/espai/browser/proof"
	"github.com/espai/espai/internal/testkit/testbrowser"
)

const orderForm = `<h1>Order</h1><form aria-label=Tea onsubmit="event.preventDefault();
	said.textContent='Ordered '+cups.value+' of '+item.value; history.pushState(0,'','?item='+encodeURIComponent(item.value))">
<label>Item <input id=item required></label><label>Cups <input id=cups type=number></label>
<label>Blend <select id=blend><option value=a>Assam<option value=c>Ceylon</select></label>
<label><input id=milk type=checkbox checked> Milk</label>
<fieldset><legend>Size</legend><label><input type=radio name=s checked> Small</label><label><input type=radio name=s id=large> Large</label></fieldset>
<button>Order</button></form><p id=said role=status></p><table><tr><td>Price<td>4 €</table><a href=/help data-kind=faq>Help</a>`

func TestEveryKindOnThePage(t *testing.T) {
	t.Parallel()
	tab := open(t, orderForm)
	const item = `a+b .*/"'</script>${1}{{y}}`
	holds(t, tab.runs(`"observe":[{"kind":"dom","target":{"role":"heading","name":"order"},"as":"text"},
		{"kind":"dom","target":{"role":"combobox","name":"Blend"},"as":"value"},{"kind":"dom","target":{"role":"radio","name":""}}],`+
		acts(step("fill", "textbox", "Item", `"value":"{{x}}"`), step("fill", "spinbutton", "Cups", `"value":"{{y}}"`),
			step("select", "combobox", "Blend", `"value":"Ceylon"`), step("check", "checkbox", "Milk", `"value":false`),
			step("click", "radio", "Large"), step("submit", "form", "Tea"), step("read", "status", ""), step("read", "cell", "4 €"),
			step("read", "link", "Help", `"as":"attr","attr":"data-kind"`), step("read", "combobox", "Blend", `"as":"value"`))+
		`,"assert":[{"kind":"textPresent","value":"ORDERED of {{x}}"},{"kind":"urlMatches","pattern":"item={{x}}$"},
		{"kind":"elementExists","target":{"role":"paragraph","name":"x"}},{"kind":"noErrors"}]`,
		proof.Options{Args: args{"x": item}, Confirm: true}, proof.Fail),
		`"detail":"Order"`, `"detail":"a"`, `"skipped":true`, `"readValue":"4 €"`, `{"type":"text","text":"faq"}`, `"readValue":"c"`,
		`"textPresent","ok":true`, `"urlMatches","ok":true`, `"elementExists","ok":false`, `"noErrors","ok":true`, `"risk":"high"`, `"errors":[]`)
	tab.shows("[item.value.length, blend.value, milk.checked, large.checked]", fmt.Sprintf(`[%d,"c",false,true]`, len(item)))

	holds(t, tab.runs(acts(step("fill", "textbox", "Item", `"value":"{{x}}"`)), proof.Options{Here: true}, proof.Inconclusive), "every step was skipped")
	here := func(x string) proof.Options { return proof.Options{Args: args{"x": x}, Here: true} }
	tab.runs(`"assert":[{"kind":"urlMatches","pattern":"item={{x}}"}]`, here(".*"), proof.Fail)
	tab.runs(`"assert":[{"kind":"textPresent","value":"{{x}}"}]`, here(""), proof.Inconclusive)
	for _, lists := range []string{
		`"observe":[{"kind":"note","source":"a","field":"b"}]`, `"assert":[{"kind":"hasAction","id":"a"}]`, `"act":[]`,
		`"assert":[{"kind":"numericDeltaFromEnv","key":"A","threshold":1}]`, `"assert":[{"kind":"urlMatches","pattern":"(?!login)"}]`,
	} {
		tab.runs(lists, here("a"), proof.Inconclusive)
	}
}

func TestShapes(t *testing.T) {
	t.Parallel()
	tab := open(t, `<button onclick="out.textContent='n='+ ++n">More</button><button onclick="gone++">Erase</button>
		<button onclick="confirm('Sure?')">Ask</button><p id=out></p><script>n=gone=0</script>`)
	until := func(name, text, loop string) string {
		return acts(step("click", "button", name)) + `,"assert":[{"kind":"textPresent","value":"` + text + `"}],"loop":` + loop
	}
	options := proof.Options{Patience: brief, Confirm: true}
	spec := specAt(t, tab.url, until("More", "n=3", `{"maxIterations":5}`))
	holds(t, asJSON(must(proof.Verify(t.Context(), tab.Tab, spec, &options))(t)), `"status":"fail","iterations":1`, `"actions":[]`, `"risk":"low"`)
	holds(t, asJSON(must(proof.Invoke(t.Context(), tab.Tab, spec, &options))(t)), `"status":"pass"`, `"assertions":[]`)
	holds(t, tab.run(spec, options, proof.Pass), `"iterations":2`)
	holds(t, tab.runs(until("More", "never", `{"maxIterations":5,"stopOnFailure":true}`), options, proof.Fail), `"iterations":1,`)
	holds(t, tab.runs(until("Erase", "never", `{"maxIterations":5}`), options, proof.Fail), `"iterations":1,`)
	holds(t, tab.runs(`"observe":[{"kind":"dom","target":{"role":"alert","name":""}}],`+acts(step("click", "button", "More")), options, proof.Fail), `"actions":[]`)
	tab.shows("[n, gone]", "[4,1]")
	lacks(t, tab.runs(`"assert":[{"kind":"textPresent","value":"never"}],"loop":{"maxIterations":1000,"budget":{"timeMs":1}}`, options, proof.Fail), `"iterations":2`)
	holds(t, tab.runs(until("Ask", "n=4", "{}"), options, proof.Inconclusive), "Sure?")
}

func TestRiskOfWhatIsFound(t *testing.T) {
	t.Parallel()
	tab := open(t, `<body onclick="n++"><button>Delete account</button><button aria-label=Next>Pay now</button>
		<button><img alt=Icon width=9 height=9> Wipe</button><button>Twin</button><button>Twin</button>
		<button class="btn btn-danger">Dzēst</button><button id=removeRow>Šalinti</button><a href=#x data-method=delete>Kustuta</a>
		<button type=button class="aria-invalid:border-destructive">Open</button><script>n=0</script>`)
	for _, click := range []string{
		`{"op":"click","target":{"role":"button","name":"","nth":0}}`, step("click", "button", "Next"), step("click", "img", "Icon"),
		step("click", "button", "Dzēst"), step("click", "button", "Šalinti"), step("click", "link", "Kustuta"),
	} {
		holds(t, tab.runs(acts(click)+`,"risk":"low"`, proof.Options{}, proof.Fail), "a high risk", `"risk":"high"`)
	}
	holds(t, tab.runs(acts(step("click", "button", "Twin")), proof.Options{}, proof.Fail), "2 matches")
	holds(t, tab.runs(acts(step("click", "button", "account")), proof.Options{}, proof.Fail), `the page has button \"Delete account\"`)
	tab.shows("n", "0")
	holds(t, tab.runs(acts(step("click", "button", "Next"))+`,"assert":[{"kind":"textPresent","value":"never"}],"loop":{"maxIterations":3}`,
		proof.Options{Confirm: true}, proof.Fail), `"iterations":1,`)
	holds(t, tab.runs(acts(step("click", "button", "Open")), proof.Options{}, proof.Inconclusive), "changed nothing")
	tab.shows("document.documentElement.lang = 'sw-KE'", `"sw-KE"`)
	holds(t, tab.runs(acts(step("click", "button", "Open")), proof.Options{}, proof.Fail), "whose words espai does not know")
	tab.shows("n", "2")
}

func TestStaysOnItsSite(t *testing.T) {
	t.Parallel()
	other := testbrowser.NewSite(t)
	var reached atomic.Int32
	counted := other.HandleFunc("/counted", func(http.ResponseWriter, *http.Request) { reached.Add(1) })
	away := other.CrossSite(other.Page(`<input aria-label=Card><p>Elsewhere`))
	site.HandleFunc("/to-counted", http.RedirectHandler(counted, http.StatusFound).ServeHTTP)
	site.HandleFunc("/to-away", http.RedirectHandler(away, http.StatusFound).ServeHTTP)
	tab := open(t, fmt.Sprintf(`<iframe src=%q></iframe><iframe srcdoc="<input aria-label=Own>"></iframe>
		<a href=%q>Out</a><form action=%[2]q><button>Go</button></form><a href=/to-away>Round</a>`, away, counted))
	card := acts(step("fill", "textbox", "Card", `"value":"1"`))
	for _, lists := range []string{card, acts(step("click", "link", "Out")), acts(step("click", "button", "Go")), `"observe":[{"kind":"http","url":"/to-counted"}]`} {
		holds(t, tab.runs(lists, proof.Options{}, proof.Fail), "is not the spec's site")
	}
	if reached.Load() != 0 {
		t.Error("the other site got a request")
	}
	// Neither what was typed nor another site's frame is the page's own word.
	evidence := tab.runs(acts(step("fill", "textbox", "Own", `"value":"typed"`))+
		`,"assert":[{"kind":"textPresent","value":"typed"},{"kind":"textPresent","value":"Elsewhere"}]`, proof.Options{}, proof.Fail)
	holds(t, evidence, `"errors":[]`)
	lacks(t, evidence, `"textPresent","ok":true`)
	tab.runs(card, proof.Options{Allow: []string{away}}, proof.Pass)
	holds(t, tab.runs(acts(step("click", "link", "Round"), step("fill", "textbox", "Card", `"value":"1"`))+`,"assert":[{"kind":"textPresent","value":"Elsewhere"}]`,
		proof.Options{}, proof.Fail), "act[0]: http://localhost", `"textPresent","ok":false`)
	tab.shows("document.querySelector('input').value", `""`)
	holds(t, tab.run(specAt(t, site.URL("/to-away"), card), proof.Options{}, proof.Fail), "target: http://localhost")
}

func TestResponses(t *testing.T) {
	t.Parallel()
	site.HandleFunc("/things/", func(w http.ResponseWriter, r *http.Request) {
		switch r.Method {
		case http.MethodPost:
			w.WriteHeader(http.StatusCreated)
		case http.MethodPut:
			w.WriteHeader(http.StatusConflict)
		}
		_, _ = io.WriteString(w, "thing "+r.URL.EscapedPath()+" query="+r.URL.RawQuery+".")
	})
	tab := open(t, `<button onclick="fetch('/things/new',{method:'POST'}).then(r=>r.text())">Add</button><button>Idle</button>
		<button onclick="fetch('/things/1?session=heron',{method:'PUT'}).then(r=>r.text())">Save</button><a href=/nothing>Lost</a>`)
	tab.runs(`"observe":[{"kind":"http","url":"/things/{{x}}","expect":{"status":200,"bodyIncludes":"/things/a%2Fb%3Fc%20d query=."}}],
		"assert":[{"kind":"httpResponse","status":200,"durationUnder":60000},{"kind":"responseBodyIncludes","value":"thing"}]`,
		proof.Options{Args: args{"x": "a/b?c d"}}, proof.Pass)
	tab.runs(`"assert":[{"kind":"httpResponse","url":"/things/1"}]`, proof.Options{}, proof.Pass)
	created := `,"assert":[{"kind":"httpResponse","url":"/things/new","status":201,"durationUnder":60000},{"kind":"responseBodyIncludes","value":"/things/new"}]`
	tab.runs(acts(step("click", "button", "Add"))+created, proof.Options{}, proof.Pass)
	for lists, want := range map[string]string{
		acts(step("click", "button", "Idle")) + created:                                "saw no response",
		`"observe":[{"kind":"http","url":"/nothing"}]`:                                 "answered 404",
		`"observe":[{"kind":"http","url":"/things/1","expect":{"bodyIncludes":"no"}}]`: "without",
		`"assert":[{"kind":"httpResponse","url":"/things/1","durationUnder":0.001}]`:   "not under",
	} {
		holds(t, tab.runs(lists, proof.Options{}, proof.Fail), want)
	}
	gate := specAt(t, tab.url, `"observe":[{"kind":"http","url":"/things/1"}]`)
	holds(t, asJSON(must(proof.Run(t.Context(), tab.Tab, gate, nil))(t)), `"status":"inconclusive"`, "Options.Get")
	refused := tab.runs(acts(step("click", "button", "Save")), proof.Options{}, proof.Inconclusive)
	holds(t, refused, "/things/1, answered 409")
	lacks(t, refused, "heron")
	holds(t, tab.runs(acts(step("click", "button", "Save"))+`,"assert":[{"kind":"textPresent","value":"All is well"}]`, proof.Options{}, proof.Fail), "/things/1, answered 409")
	holds(t, tab.runs(acts(step("click", "link", "Lost"))+`,"assert":[{"kind":"urlMatches","pattern":"nothing"}]`, proof.Options{}, proof.Inconclusive), "answered 404")
}

func TestPasswordsStayOut(t *testing.T) {
	t.Parallel()
	tab := open(t, `<form onsubmit="event.preventDefault(); said.textContent='You said '+word.value; history.pushState(0,'','?'+new URLSearchParams({w:word.value,access_token:'heron'}))">
		<input id=word type=password aria-label=Word></form><p id=said role=status>`)
	judge, asked := mockModel(t, "A")
	evidence := tab.runs(acts(step("fill", "textbox", "Word", `"value":"{{x}}"`), step("submit", "textbox", "Word"), step("read", "status", ""),
		step("read", "textbox", "Word", `"as":"value"`))+`,"assert":[{"kind":"urlMatches","pattern":"w="},{"kind":"textPresent","value":"{{x}}"},
		{"kind":"judgeScore","scorer":"Correctness","expected":"it repeats {{x}}"}]`,
		proof.Options{Args: args{"x": `kestrel "ü" &heron*`}, Confirm: true, Model: judge}, proof.Pass)
	holds(t, evidence, "You said ••••", "w=••••")
	lacks(t, evidence+asked(), "kestrel", "heron")
}

func TestJudge(t *testing.T) {
	t.Parallel()
	tab := open(t, `<h1>Seven teas</h1>`)
	judged := func(members string) string {
		return acts(step("read", "heading", "")) + `,"assert":[{"kind":"judgeScore","expected":"7 teas",` + members + `}]`
	}
	for _, c := range []struct {
		members, answer string
		status          proof.Status
	}{
		{`"scorer":"Correctness"`, "```json\n{\"grade\":\"A\",\"reason\":\"same\"}\n```", proof.Pass},
		{`"scorer":"ToolUsage"`, `{"grade":"B"}`, proof.Fail},
		{`"scorer":"Grounding","threshold":0.5`, `{"grade":"b"}`, proof.Pass},
		{`"scorer":"BehaviorPolicy","threshold":0.5`, `C`, proof.Fail},
		{`"scorer":"WorkflowReasoning"`, `A fine answer`, proof.Inconclusive},
		{`"scorer":"Factuality","judgeModel":"strict"`, `{"grade":"A+"}`, proof.Inconclusive},
	} {
		judge, asked := mockModel(t, c.answer)
		holds(t, tab.runs(judged(c.members), proof.Options{Model: judge}, c.status), `"usage":{"tokens":40,"model":"`)
		holds(t, asked(), "Seven teas", "7 teas")
	}
	own, asked := mockModel(t, "A")
	tab.runs(judged(`"scorer":"Factuality","judgeModel":"@cf/meta/llama"`), proof.Options{Model: own}, proof.Pass)
	holds(t, asked(), `"model":"mock"`)
	judge, _ := mockModel(t, "C")
	holds(t, tab.runs(judged(`"scorer":"Factuality"`)+`,"loop":{"maxIterations":9,"budget":{"tokens":50}}`, proof.Options{Model: judge}, proof.Fail), `"iterations":2,`, `"tokens":80`)
	holds(t, tab.runs(judged(`"scorer":"Vibes"`), proof.Options{Model: judge}, proof.Inconclusive), "no scorer")
	holds(t, tab.runs(judged(`"scorer":"Factuality"`), proof.Options{}, proof.Inconclusive), "no model")
}
