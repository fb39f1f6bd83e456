package behaviour

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/espai/espai/internal/testkit/testhost"
)

// These drive real widgets by refs and names alone. eval only checks the outcome.

// served serves a folder of an npm package, and returns its URL with a final slash.
func served(t *testing.T, h *testhost.Host, folder string) string {
	t.Helper()
	dir, prefix := "../../../node_modules/"+folder, fmt.Sprintf("/npm%d/", paths.Add(1))
	if _, err := os.Stat(dir); err != nil {
		t.Fatalf("%v: `make test` installs it", err)
	}
	return h.Site.HandleFunc(prefix, http.StripPrefix(prefix, http.FileServer(http.Dir(dir))).ServeHTTP)
}

func TestMonacoTakesCodeByteForByte(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		base := served(t, h, "monaco-editor/min")
		tab := page(t, h, `<div id=box style="height:300px"></div><script src="`+base+`vs/loader.js"></script><script>
require.config({paths: {vs: "`+base+`vs"}});
require(["vs/editor/editor.main"], () => window.editor = monaco.editor.create(box, {value: "old();\nolder();", language: "javascript", ariaLabel: "Source"}))</script>`)
		const code = "function f(a) {\n\tif (a) { return \"(é'\"; }\n    }"
		want, _ := json.Marshal(code)
		tab.Post("fill", map[string]any{"role": "textbox", "name": "Source", "text": code, "timeout_ms": 40000}).OK(string(want))
		tab.Shows("editor.getValue()", string(want))
		tab.Post("type", `{"role":"textbox","name":"Source","text":" // ok"}`).OK(`"value":"function f`)
		tab.Shows(`editor.getValue().slice(-7)`, `"} // ok"`)

		// As in a bundled application, nothing global leads to this one.
		run(tab, `editor.dispose(); const {create} = monaco.editor; window.monaco = undefined;
editor = create(box, {value: Array.from({length: 300}, (_, i) => "\tstep(" + i + ");").join("\n"), ariaLabel: "Long"})`)
		tab.Post("fill", `{"role":"textbox","name":"Long","replace":"step(250)","text":"stop()"}`).OK()
		tab.Get("get?what=value&role=textbox&name=Long").OK(`\tstep(0);`, `\tstop();`, `\tstep(299);`).Lacks("partial")
		tab.Get("find?q=step(120)").OK(`"\tstep(120);"`)
	})
}

func TestQuillTakesTextAndMakesAWordBold(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		base := served(t, h, "quill/dist")
		tab := page(t, h, `<link rel=stylesheet href="`+base+`quill.snow.css"><div id=box><p>old</p></div>
<script src="`+base+`quill.js"></script><script>var quill = new Quill(box, {theme: "snow"})</script>`)
		tab.Post("fill", `{"role":"textbox","text":"Plant the"}`).OK()
		tab.Post("type", `{"role":"textbox","text":" garlic early"}`).OK(`"value":"Plant the garlic early"`)
		tab.Post("click", `{"name":"garlic","clicks":2}`).OK()
		tab.Post("click", `{"name":"bold"}`).OK(`button \"bold\" pressed`)
		tab.Shows("quill.root.innerHTML", `"<p>Plant the <strong>garlic</strong> early</p>"`)
	})
}

func TestAGGridScrollsFarAndCollectsEveryRow(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<div id=box style="height:600px"></div><script src="`+served(t, h, "ag-grid-community/dist")+`ag-grid-community.min.js"></script>
<script>agGrid.createGrid(box, {columnDefs: [{field: "name"}, {field: "kind"}], rowData: Array.from({length: 10000}, (_, i) => ({name: "Order " + (i + 1), kind: "seed"}))})</script>`)
		tab.Post("wait", `{"text":"Order 1"}`).OK()
		grid := refOf(t, tab.Get("snapshot").OK("/10001", `row "Order 2" "seed"`).Body, "rows=")
		tab.Post("scroll", withRef(grid, `"until":"Order 7500"`)).OK(`"found":[`, `row \"Order 7500\"`)
		tab.Get("find?q=Order+7500").OK(`row "Order 7500" "seed"`)

		var got collection
		tab.Post("collect", fmt.Sprintf(`{"within":%d,"role":"row","max":200}`, grid)).Decode(&got)
		var first int
		if _, err := fmt.Sscanf(got.Items[0]["text"], "Order %d", &first); err != nil || first < 7450 || first > 7500 {
			t.Fatalf("the first row is %q", got.Items[0])
		}
		wantRows(t, got, "text", "Order %d\tseed", first, 200, "max")
	})
}

func TestSwaggerUISendsAPost(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		path := strings.TrimPrefix(handle(h, func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			w.Header().Set("Content-Type", "application/json")
			w.WriteHeader(http.StatusCreated)
			fmt.Fprintf(w, `{"receipt":"%s-%d"}`, r.Method, len(body))
		}), h.Site.URL(""))
		base := served(t, h, "swagger-ui-dist")
		tab := page(t, h, `<link rel=stylesheet href="`+base+`swagger-ui.css"><div id=box></div><script src="`+base+`swagger-ui-bundle.js"></script>
<script>SwaggerUIBundle({domNode: box, validatorUrl: null, spec: {openapi: "3.0.0", info: {title: "Beds", version: "1"}, paths: {"`+path+`": {post: {
summary: "Add a bed", requestBody: {content: {"application/json": {schema: {type: "object"}}}}, responses: {201: {description: "Made"}}}}}}})</script>`)
		tab.Post("click", `{"name":"Add a bed"}`).OK()
		tab.Post("click", `{"name":"Try it out"}`).OK()
		tab.Post("fill", `{"role":"textbox","text":"{\"crop\":\"leek\"}"}`).OK()
		tab.Post("click", `{"name":"Execute"}`).OK("POST " + path + " 201")
		tab.Get("find?q=receipt").OK("POST-15")
	})
}

func TestChoicesIsChosenInThroughItsWidget(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		base := served(t, h, "choices.js/public/assets")
		tab := page(t, h, `<link rel=stylesheet href="`+base+`styles/choices.min.css"><label for=crop>Crop</label>
<select id=crop><option>Kale<option>Leek<option>Okra</select><script src="`+base+`scripts/choices.min.js"></script><script>var widget = new Choices(crop)</script>`)
		tab.Post("select", `{"name":"Crop","value":"Okra"}`).OK(`"value":"Okra"`)
		tab.Shows("widget.getValue(true)", `"Okra"`)
	})
}

func TestShoelaceCheckboxIsOneControl(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		base := served(t, h, "@shoelace-style/shoelace/cdn")
		tab := page(t, h, `<link rel=stylesheet href="`+base+`themes/light.css"><sl-checkbox id=box>Watered</sl-checkbox>
<script type=module src="`+base+`components/checkbox/checkbox.js"></script>`)
		tab.Post("check", `{"role":"checkbox","name":"Watered"}`).OK(`"value":"true"`)
		tab.Shows("box.checked", "true")
	})
}
