package recovery

import (
	"encoding/json"
	"fmt"
	"html"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/espai/espai/internal/testkit/must"
)

// Each of these would rename the page if it were pasted into a script or into markup, in any world.
var lookalikes = map[string]string{
	"double quote": `");document.title="ran";("`,
	"single quote": `');document.title='ran';('`,
	"backslash":    `\");document.title='ran';("\`,
	"template":     "`+${document.title='ran'}+`",
	"markup":       `"><img src=x onerror="document.title='ran'">`,
	"patterns":     `$& $1 %s %!d {{.}} (.*)[`,
	"prototype":    `__proto__`,
}

func TestTextStaysText(t *testing.T) {
	cases := map[string]func(*testing.T, world){"a script's URL": scriptURLs}
	for name, text := range lookalikes {
		cases[name] = func(t *testing.T, w world) { staysText(t, w, text) }
	}
	each(t, cases)
}

func staysText(t *testing.T, w world, text string) {
	encoded, err := json.Marshal(text)
	must.Do(t, err)
	quoted := string(encoded)
	address := w.Site.Page(strings.ReplaceAll(`<title>calm</title>
		<ul><li>other <button>Pick</button><li>TEXT <button onclick="window.picked = true">Pick</button></ul>
		<button data-x="TEXT" onclick="window.answer = prompt()">TEXT</button>
		<input id=line name="TEXT" aria-label="field TEXT"><div id=rich contenteditable></div><input id=file type=file>
		<select id=list><option>other<option>option TEXT</select>`, "TEXT", html.EscapeString(text)))
	tab := w.Open(t, address+"?q="+text)
	quickly := func(a args) args { a["changes"] = false; return a }

	t.Log("as a URL")
	tab.Shows("decodeURIComponent(location.search.replace(/%(?![0-9A-F]{2})/g, '%25')).slice(3)", quoted)

	t.Log("as a selector")
	if reply := tab.Post("click", args{"sel": text, "timeout_ms": 1}); reply.Status != http.StatusUnprocessableEntity {
		reply.Is(http.StatusBadRequest)
	}
	selector := `[data-x="` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(text) + `"]`
	tab.Get("query?sel=" + url.QueryEscape(selector)).OK(`"ref"`)

	t.Log("as a name, near and a dialog's answer")
	tab.Post("click", quickly(args{"name": "Pick", "near": text})).OK()
	tab.Post("click", args{"name": text, "role": "button"}).OK(`"prompt"`)
	tab.Post("dialog", quickly(args{"accept": true, "text": text})).OK()
	tab.Shows("[picked, answer]", "[true,"+quoted+"]")

	t.Log("as a value and a field's name")
	tab.Post("fill", quickly(args{"fields": []args{{"name": "field " + text, "text": text}, {"sel": "#rich", "text": text}}})).OK()
	tab.Shows("[line.value, rich.textContent]", "["+quoted+","+quoted+"]")
	tab.Post("type", quickly(args{"sel": "#line", "text": text, "clear": true})).OK()
	tab.Post("select", quickly(args{"sel": "#list", "value": "option " + text})).OK()
	tab.Shows("[line.value, list.selectedIndex]", "["+quoted+",1]")
	var collected struct{ Items []map[string]any }
	tab.Post("collect", args{"sel": "li", "fields": args{text: "button"}, "max": 1}).Decode(&collected)
	if len(collected.Items) != 1 || collected.Items[0][text] != "Pick" {
		t.Errorf("collected %v", collected.Items)
	}

	t.Log("as a file's name")
	path := filepath.Join(t.TempDir(), text)
	must.Do(t, os.WriteFile(path, []byte("content"), 0o600))
	tab.Post("upload", quickly(args{"sel": "#file", "files": []string{path}})).OK()
	tab.Shows("[file.files[0].name, await file.files[0].text()]", "["+quoted+`,"content"]`)

	t.Log("in a wait and a search")
	tab.Post("wait", args{"text": text}).OK()
	tab.Post("wait", args{"gone": "absent " + text}).OK()
	for _, condition := range []string{"gone", "url"} {
		wanted := map[string]string{"gone": text, "url": "absent " + text}[condition]
		tab.Post("wait", args{condition: wanted, "timeout_ms": 100}).Is(http.StatusGatewayTimeout)
	}
	tab.Get("find?q=" + url.QueryEscape(text)).OK("Pick")
	tab.Shows("[document.title, document.images.length]", `["calm", 0]`)
}

func scriptURLs(t *testing.T, w world) {
	tab := w.Page(t, counter)
	for _, scheme := range []string{"javascript:", "JavaScript:", " javascript:", "java\nscript:", "\x01javascript:"} {
		target := args{"url": fmt.Sprint(scheme, "void(document.title='ran')")}
		tab.Post("navigate", target).Is(http.StatusBadRequest, "not a page's URL")
		w.Do(t, http.MethodPost, "/tabs", target).Is(http.StatusBadRequest, "not a page's URL")
	}
	tab.Shows("document.title", `"counter"`)
}
