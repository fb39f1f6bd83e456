package behaviour

import (
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/espai/espai/internal/testkit/testhost"
)

// prelude gives each page a log. A frame's entries go to the top page's, and logged waits for them.
const prelude = `<meta charset=utf-8><script>
var log = [];
var say = (what) => top === self ? void log.push(what) : top.postMessage({said: what}, "*");
addEventListener("message", (e) => e.data?.said && say(e.data.said));
var logged = async (count) => { while (log.length < count) await new Promise(requestAnimationFrame); return log };
</script>`

func page(t *testing.T, h *testhost.Host, html string) *testhost.Tab {
	t.Helper()
	return h.Page(t, prelude+html)
}

// sameSite and crossSite serve a page for a frame or a link.
func sameSite(h *testhost.Host, html string) string  { return h.Site.Page(prelude + html) }
func crossSite(h *testhost.Host, html string) string { return h.Site.CrossSite(sameSite(h, html)) }

var paths atomic.Int64

func handle(h *testhost.Host, handler http.HandlerFunc) string {
	return h.Site.HandleFunc(fmt.Sprintf("/h%d", paths.Add(1)), handler)
}

// held serves a body only once release has been called. asked is closed at the first request.
func held(h *testhost.Host, contentType, body string) (url string, asked <-chan struct{}, release func()) {
	gate, first := make(chan struct{}), make(chan struct{})
	arrived := sync.OnceFunc(func() { close(first) })
	return handle(h, func(w http.ResponseWriter, r *http.Request) {
		arrived()
		select {
		case <-gate:
			w.Header().Set("Content-Type", contentType)
			fmt.Fprint(w, body)
		case <-r.Context().Done():
		}
	}), first, sync.OnceFunc(func() { close(gate) })
}

// refOf returns the ref on the first line of text that holds part.
func refOf(t *testing.T, text, part string) int {
	t.Helper()
	for line := range strings.Lines(text) {
		if match := regexp.MustCompile(`^[\s+~]*\[(\d+)\]`).FindStringSubmatch(line); match != nil && strings.Contains(line, part) {
			ref, _ := strconv.Atoi(match[1])
			return ref
		}
	}
	t.Fatalf("no line with a ref holds %q:\n%.4000s", part, text)
	return 0
}

// on returns a body whose target is the ref of an outline line, with more members if any.
func on(t *testing.T, tab *testhost.Tab, part string, more ...string) string {
	t.Helper()
	return withRef(refOf(t, tab.Get("snapshot?max=0").OK().Body, part), more...)
}

func withRef(ref int, more ...string) string {
	return "{" + strings.Join(append([]string{fmt.Sprintf(`"ref":%d`, ref)}, more...), ",") + "}"
}

// briefly keeps a refusal from taking the default five seconds.
const briefly = `"timeout_ms":300`

func run(tab *testhost.Tab, js string) { tab.Post("eval", map[string]string{"js": js}).OK() }

var refNumber = regexp.MustCompile(`\[\d+\]`)

// wantOutline compares all but the page's own line, with "[]" for each ref.
func wantOutline(t *testing.T, tab *testhost.Tab, want string) {
	t.Helper()
	_, got, _ := strings.Cut(tab.Get("snapshot").OK().Body, "\n")
	if diff := cmp.Diff(strings.TrimSpace(want), strings.TrimSpace(refNumber.ReplaceAllString(got, "[]"))); diff != "" {
		t.Errorf("outline (-want +got):\n%s", diff)
	}
}

// changesOf returns an action's changes, a line each.
func changesOf(reply testhost.Reply) string {
	var result struct{ Changes []string }
	reply.Decode(&result)
	return strings.Join(result.Changes, "\n")
}

// wantChanges compares an action's changes, with "[]" for each ref.
func wantChanges(t *testing.T, reply testhost.Reply, want ...string) {
	t.Helper()
	if diff := cmp.Diff(strings.Join(want, "\n"), refNumber.ReplaceAllString(changesOf(reply), "[]")); diff != "" {
		t.Errorf("changes (-want +got):\n%s", diff)
	}
}
