package httpapi_test

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/httpapi/command"
	"github.com/espai/espai/internal/testkit/testbrowser"
	"github.com/espai/espai/internal/testkit/testhost"
)

func post(t *testing.T, path, body string) testhost.Reply {
	t.Helper()
	return host.Do(t, http.MethodPost, path, body)
}

func TestCmd(t *testing.T) {
	t.Parallel()
	p := open(t, `<title>T</title><button onclick="this.textContent++">0</button>`)
	outline := p.Get("snapshot").OK(`[1] button "0"`).Body
	reply := post(t, "/cmd", step("snapshot", p.ID, "null")).OK(outline)
	if got := reply.Header.Get("Content-Type"); !strings.HasPrefix(got, "text/plain") {
		t.Errorf("an outline is %s", got)
	}
	post(t, "/cmd", fmt.Sprintf(`{"tab_id":"%d","command":"click","args":{"selector":"@e1"}}`, p.ID)).OK()
	post(t, "/cmd", "\ufeff"+step("click", p.ID, `{"selector":"button"}`)+"\r\n").OK(`button \"2\"`)
	post(t, "/cmd", step("screenshot", p.ID, "{}")).OK("\x89PNG")
	post(t, "/cmd", `{"command":"tabs"}`).OK(fmt.Sprint(p.ID))
	post(t, "/cmd", step("title", 1<<30, "{}")).Is(410)
	post(t, "/cmd?timeout_ms=100", step("wait", p.ID, `{"text":"never"}`)).Is(504)
	post(t, "/cmd", fmt.Sprintf(`{"tab_id":%d,"command":"wait","args":{"text":"never"},"timeout_ms":100}`, p.ID)).Is(504)
	for _, query := range []string{"tab=1", "timeout_ms=3600001", "timeout_ms=%zz", "timeout_ms=900&timeout_ms=9"} {
		post(t, "/cmd?"+query, `{"command":"tabs"}`).Is(400, "timeout_ms")
	}
	for body, want := range map[string]string{
		``: "not a JSON object", `[]`: "not a JSON object", `{}`: "must be a name",
		`{"command":"clik"}`:               `nearest is \"click\"`,
		`{"command":"title"}`:              "tab_id",
		`{"command":"title","tabid":1}`:    `nearest is \"tab_id\"`,
		`{"command":"title","tab_id":1.5}`: "tab_id",
		`{"command":"title","tab_id":"x"}`: "tab_id",
		`{"command":"tabs","args":[]}`:     "must be an object",
	} {
		post(t, "/cmd", body).Is(400, want)
	}
}

func TestBatch(t *testing.T) {
	t.Parallel()
	other := open(t, `<title>Other</title>`)
	address := host.Site.Page(`<title>Own</title><input aria-label=City>`)
	var reply struct{ Results []any }
	post(t, "/batch", `[{"command":"open","args":{"url":"`+address+`"}},
		{"command":"fill","args":{"name":"City","text":"Oslo"}}, {"command":"snapshot"}, {"command":"screenshot"}, {"command":"close"},
		`+step("info", other.ID, "{}")+`, {"command":"title"}]`).
		OK(`value=\"Oslo\"`, `{"type":"image/png","data":"iVBOR`, `{"title":"Other"}]}`).Lacks("failed_at").Decode(&reply)
	if len(reply.Results) != 7 {
		t.Errorf("%d results", len(reply.Results))
	}
	post(t, "/batch", `[]`).OK(`{"results":[]}`)
}

func TestBatchStopsAtTheFirstError(t *testing.T) {
	t.Parallel()
	p := open(t, `<script>runs = 0</script>`)
	count := step("eval", p.ID, `{"js":"return ++runs"}`)
	post(t, "/batch", "["+count+`,{"command":"get_text","args":{"sel":"#absent"}},`+count+"]").
		Is(422, `{"results":[{"value":1}],"failed_at":1,"status":422,"error":"no_match","message":"step 1: `)
	post(t, "/batch", `[{"command":"title"}]`).Is(400, `"failed_at":0`, "tab_id")
	for _, bad := range []string{
		`{"command":"clik"}`, `{"command":"click"}`, `{"command":"click","args":{"ref":"x"}}`, `7`,
		`{"command":"key","args":{"key":"Entr"}}`, `{"command":"navigate","args":{"url":"example.com"}}`, `{"command":"wait"}`,
	} {
		post(t, "/batch", "["+count+","+bad+"]").Is(400, `{"results":[],"failed_at":1`)
	}
	post(t, "/batch", "["+strings.Repeat(count+",", command.MaxSteps)+count+"]").Is(413, "at most 100 steps")
	post(t, "/batch", count).Is(400, "list of steps")
	p.Shows("runs", "1")
}

func TestBatchFromGo(t *testing.T) {
	t.Parallel()
	p := open(t, `<canvas></canvas>`)
	results, err := table.Batch(testbrowser.Context(t), host.Browser, []command.Step{
		{Command: "screenshot", Tab: p.ID, Args: map[string]int{"fit": 100}},
		{Command: "click", Args: map[string]int{"ref": 99}},
	})
	if failed, ok := errors.AsType[*command.StepError](err); !ok || failed.Index != 1 || !errors.Is(err, browser.ErrGone) {
		t.Errorf("the error is %v", err)
	}
	if len(results) != 1 || !bytes.HasPrefix(results[0].(*command.Blob).Data, []byte("\x89PNG")) {
		t.Errorf("the results are %v", results)
	}
}
