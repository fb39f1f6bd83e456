package cdpproxy_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/testkit/must"
	"github.com/espai/espai/internal/testkit/testbrowser"
)

func TestPlaywright(t *testing.T) {
	runClient(t, "playwright.mjs", shared.URL)
}

func TestPuppeteer(t *testing.T) {
	var version struct{ WebSocketDebuggerURL string }
	shared.Do(t, http.MethodGet, "/json/version", nil).Lacks(shared.Entry.Token).Decode(&version)
	runClient(t, "puppeteer.mjs", version.WebSocketDebuggerURL)
}

// runClient is not parallel, since it watches which tab is in front. examples/chromedp has the third client.
func runClient(t *testing.T, script, endpoint string) {
	h, ctx := shared, testbrowser.Context(t)
	find := func(matches func(transport.Tab) bool) transport.Tab {
		t.Helper()
		tabs, err := h.Browser.Tabs(ctx)
		must.Do(t, err)
		i := slices.IndexFunc(tabs, matches)
		if i < 0 {
			t.Fatalf("no such tab among %+v", tabs)
		}
		return tabs[i]
	}
	inFront := func(tab transport.Tab) bool { return tab.Active }
	front := find(inFront)
	named := h.Page(t, `<title>named</title><input>`)
	other := h.Page(t, `<title>other</title><button onclick="this.textContent = 'pressed'">press</button>`)
	framed := h.Site.CrossSite(h.Site.Page(`<button onclick="top.postMessage('clicked ' + event.isTrusted, '*')">in the frame</button>`))
	page := h.Site.Page(fmt.Sprintf(`<script>onmessage = (e) => document.title = e.data</script>
		<a href=%q target=_blank rel=opener>more</a> <a href=%q download=rows.csv>export</a><iframe src=%q></iframe>`,
		h.Site.Page(`<title>popup</title>`), "data:text/csv,"+strings.Repeat("a", 3000), framed))

	cmd := exec.CommandContext(ctx, "node", "testdata/"+script)
	cmd.Env = append(os.Environ(), fmt.Sprintf("ENDPOINT=%s?tab=%d", endpoint, named.ID), "PAGE="+page, "TOKEN="+h.Entry.Token, "DOWNLOADS="+t.TempDir())
	cmd.Stderr = t.Output()
	answers, err := cmd.StdinPipe()
	must.Do(t, err)
	reports, err := cmd.StdoutPipe()
	must.Do(t, err)
	must.Do(t, cmd.Start())
	var got object
	if err := json.NewDecoder(reports).Decode(&got); err != nil {
		t.Fatal(err, cmd.Wait())
	}
	want := object{
		"listed": []any{"named"}, "picture": true, "mocked": "mock", "saved": "rows.csv " + strings.Repeat("a", 3000),
		"cookie": true, "width": 700.0, "pages": 2.0,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("the client's report (-want +got):\n%s", diff)
	}

	opened := find(func(tab transport.Tab) bool { return tab.URL == page })
	path := fmt.Sprintf("/tabs/%d", opened.ID)
	named.Get("snapshot").Is(http.StatusConflict, `"leased"`)
	h.Do(t, http.MethodDelete, path+"?force=1", nil).Is(http.StatusConflict, `"leased"`)
	other.Post("click", `{"name":"press"}`).OK("pressed")
	if now := find(inFront); now.ID != front.ID {
		t.Errorf("the user's tab %d gave way to %+v", front.ID, now)
	}

	must.Do(t, answers.Close())
	must.Do(t, cmd.Wait())
	h.AwaitReturn(t, named.ID, opened.ID)
	named.Shows("document.querySelector('input').value", `"typed"`)
	h.Do(t, http.MethodPost, path+"/eval", `{"js":"return [document.title, innerWidth == 700]"}`).OK(`["clicked true",false]`)
	h.Do(t, http.MethodDelete, path, nil).OK()
}
