package httpapi_test

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"testing"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/internal/testkit/testbrowser"
	"github.com/espai/espai/internal/testkit/testhost"
)

func TestHistory(t *testing.T) {
	t.Parallel()
	second := host.Site.Page(`<title>Second</title>`)
	p := open(t, `<title>First</title>`)
	p.do("back", `{}`).Is(422, "0 pages back")
	p.do("navigate", `{"url":"`+second+`"}`).OK()
	p.do("back", `{}`).OK(`"title":"First"`)
	p.do("forward", `{}`).OK(`"title":"Second"`)
	p.do("eval", `{"js":"document.title = 'Changed'"}`).OK()
	p.do("reload", `{}`).OK(`"title":"Second"`, `"status":200`)
	p.do("back", `{"url":"x"}`).Is(400)
}

func TestStop(t *testing.T) {
	t.Parallel()
	never, asked, _ := held(t, fresh("never"), nil)
	p := open(t, `<title>Here</title>`)
	p.do("stop", `{}`).OK(`"title":"Here"`)

	ctx := testbrowser.Context(t)
	tab, err := host.Browser.Tab(ctx, p.ID)
	if err != nil {
		t.Fatal(err)
	}
	navigated := make(chan error, 1)
	navigate := func(url string) {
		go func() {
			_, err := tab.Navigate(ctx, url)
			navigated <- err
		}()
		<-asked
	}
	navigate(never)
	p.do("stop", `{}`).OK(`"title":"Here"`)
	if err := <-navigated; !errors.Is(err, browser.ErrNavigationFailed) {
		t.Errorf("the navigation that was stopped: %v", err)
	}

	navigate(host.Site.Page(`<title>Half</title><script src="` + never + `"></script>`))
	p.do("stop", `{}`).OK(`"title":"Half"`)
	<-navigated
	p.Get("").OK(`"loading":false`)
}

func TestEvalInFrames(t *testing.T) {
	t.Parallel()
	saying := func(word, more string) string {
		return host.Site.PageAt(fresh(word+".html"), `<script>word = "`+word+`"</script><button>`+word+`</button>`+more)
	}
	strict := `<meta http-equiv=Content-Security-Policy content="script-src 'none'">`
	far := host.Site.CrossSite(saying("far", frame(host.Site.CrossSite(saying("nested", "")), "")))
	p := open(t, `<script>word = "top"</script>`+frame(saying("near", strict), "name=near")+frame(far, "id=far"))
	p.do("wait", `{"text":"nested"}`).OK()
	var frames struct{ Items []browser.Frame }
	p.Get("frames").Decode(&frames)
	if len(frames.Items) != 3 {
		t.Fatalf("frames: %+v", frames)
	}
	refOf := func(query string) int {
		var got struct{ Ref int }
		p.Get("is_visible?" + query).Decode(&got)
		return got.Ref
	}
	for frame, word := range map[string]string{
		`"near"`: "near", `"far.html"`: "far", `"nested.html"`: "nested", `"` + frames.Items[0].ID + `"`: "near",
		fmt.Sprint(refOf("sel=%23far")): "far", fmt.Sprintf(`"@e%d"`, refOf("name=nested")): "nested",
	} {
		p.do("eval", `{"js":"return word","frame":`+frame+`}`).OK(`{"value":"` + word + `"}`)
	}
	p.do("eval", `{"js":"return word","frame":".html"}`).Is(409, "ambiguous")
	p.do("eval", `{"js":"return word","frame":"absent"}`).Is(422, "no_match")
	p.do("eval", `{"js":"return word","frame":true}`).Is(400)
	p.do("eval", `{"js":"for (;;);","frame":"near","timeout_ms":300}`).Is(504)
	p.Shows("word", `"top"`)
}

// It is not parallel, since it watches which tab is in front.
func TestWindowsAndActivate(t *testing.T) { windowsAndActivate(t, host) }

func TestWindowsAndActivateOverThePipe(t *testing.T) {
	t.Parallel()
	windowsAndActivate(t, testhost.New(t, testbrowser.Options{Via: testbrowser.Pipe}, api))
}

func windowsAndActivate(t *testing.T, h *testhost.Host) {
	tab := h.Page(t, `<button onclick="open('about:blank', '', 'popup,width=300,height=300')">Open</button>`)
	windowOf := func(id browser.TabID) browser.Window {
		t.Helper()
		var windows []browser.Window
		h.Do(t, http.MethodGet, "/windows", nil).Decode(&windows)
		i := slices.IndexFunc(windows, func(w browser.Window) bool { return w.ID != 0 && slices.Contains(w.Tabs, id) })
		if i < 0 {
			t.Fatalf("tab %d is in none of %+v", id, windows)
		}
		return windows[i]
	}
	if windowOf(tab.ID).Active == tab.ID {
		t.Error("the tab opened in front")
	}
	tab.Post("activate", nil).OK()
	if windowOf(tab.ID).Active != tab.ID {
		t.Error("the tab did not come to the front")
	}
	tab.Post("click", `{"name":"Open"}`).OK()
	var waited struct {
		NewTab browser.TabID `json:"new_tab"`
	}
	tab.Post("wait_for_new_tab", nil).Decode(&waited)
	if windowOf(waited.NewTab).ID == windowOf(tab.ID).ID {
		t.Error("the popup has no window of its own")
	}
	h.Do(t, http.MethodDelete, fmt.Sprintf("/tabs/%d?force=1", waited.NewTab), nil).OK()
}
