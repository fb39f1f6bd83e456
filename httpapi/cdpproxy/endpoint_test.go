package cdpproxy_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/coder/websocket"

	"github.com/espai/espai/internal/testkit/must"
	"github.com/espai/espai/internal/testkit/testbrowser"
	"github.com/espai/espai/internal/testkit/testguarded"
)

func TestEveryRouteIsBehindTheGuard(t *testing.T) {
	t.Parallel()
	tab := shared.Page(t, "")
	for _, address := range []string{socketURL(shared, tab.ID), shared.URL + "/transport/1", shared.URL + "/json/version", shared.URL + "/cdp/events"} {
		for _, header := range []http.Header{nil, {"X-Espai": {"1"}, "Origin": {shared.URL}}, {"Authorization": {"Bearer wrong"}}} {
			if _, status := dial(t, address, header); status != http.StatusForbidden {
				t.Errorf("%s with %v: status %d", address, header, status)
			}
		}
	}
	tab.Get("title").OK()
	shared.Do(t, http.MethodGet, "/", nil).OK("/json/version", "/cdp/events").Lacks(shared.Entry.Token)
}

func TestRefusalsBeforeTheUpgrade(t *testing.T) {
	t.Parallel()
	free, taken, asking := shared.Page(t, ""), shared.Page(t, ""), shared.Page(t, `<button onclick="confirm('sure?')">ask</button>`)
	connect(t, shared, taken.ID)
	asking.Post("click", `{"name":"ask"}`).OK("sure?")
	for address, want := range map[string]int{
		socketURL(shared, free.ID, taken.ID): http.StatusConflict,
		socketURL(shared, asking.ID):         http.StatusConflict,
		socketURL(shared, 7):                 http.StatusGone,
		socketURL(shared) + "tab=first":      http.StatusBadRequest,
		socketURL(shared) + "tabs=7":         http.StatusBadRequest,
	} {
		if _, status := dial(t, address, admitted); status != want {
			t.Errorf("%s: status %d, want %d", address, status, want)
		}
	}
	free.Get("title").OK()
	asking.Post("dialog", `{"accept":true}`).OK()
	shared.Do(t, http.MethodGet, "/devtools/browser", nil).Is(http.StatusBadRequest, "WebSocket")
}

func TestAClientSeesOnlyItsOwnTabs(t *testing.T) {
	t.Parallel()
	mine, theirs := shared.Page(t, "<title>mine</title>"), shared.Page(t, "<title>theirs</title>")
	if seen := connect(t, shared).call("", "Target.getTargets", nil).TargetInfos; len(seen) != 0 {
		t.Errorf("a client that named no tab sees %v", seen)
	}
	other := connect(t, shared, theirs.ID)
	foreign, foreignSession := other.attach()
	p := connect(t, shared, mine.ID)
	_, session := p.attach()
	for _, in := range []string{"", session} {
		if seen := p.call(in, "Target.getTargets", nil).TargetInfos; len(seen) != 1 || seen[0].Title != "mine" {
			t.Errorf("it sees %v", seen)
		}
		for _, method := range []string{"attachToTarget", "closeTarget", "activateTarget", "getTargetInfo"} {
			p.refused(in, "Target."+method, object{"targetId": foreign, "flatten": true}, "No target")
		}
		p.refused(in, "Target.createBrowserContext", nil, "default")
	}
	p.refused(foreignSession, "Runtime.evaluate", object{"expression": "1"}, "Session")
	other.shows(foreignSession, "document.title", "theirs")
}

func TestADiscardedTabIsLoadedAgain(t *testing.T) {
	t.Parallel()
	tab := shared.Page(t, "<title>asleep</title>")
	tab.Post("release", nil).OK()
	must.Do(t, shared.Chrome.InWorker(testbrowser.Context(t), fmt.Sprintf("chrome.tabs.discard(%d)", tab.ID), nil))
	p := connect(t, shared, tab.ID)
	_, session := p.attach()
	for !strings.Contains(string(p.try(session, "Runtime.evaluate", object{"expression": "document.title"}).Result), "asleep") {
		t.Log("still loading")
	}
}

func TestNothingClosesTheUsersTab(t *testing.T) {
	t.Parallel()
	tab := shared.Page(t, "<title>kept</title>")
	for _, method := range []string{"Browser.close", "Page.close", "Target.closeTarget"} {
		p := connect(t, shared, tab.ID)
		target, session := p.attach()
		p.call(session, method, object{"targetId": target})
		tab.Get("title").OK("kept")
	}
}

func TestALeaseHasAFreshSession(t *testing.T) {
	t.Parallel()
	tab := shared.Page(t, "")
	tab.Post("cdp", `{"method":"Emulation.setUserAgentOverride","params":{"userAgent":"engine"}}`).OK()
	tab.Shows("navigator.userAgent", `"engine"`)
	p := connect(t, shared, tab.ID)
	_, session := p.attach()
	p.shows(session, "navigator.userAgent == 'engine'", false)
	p.call(session, "Emulation.setUserAgentOverride", object{"userAgent": "client"})
	p.call("", "Target.detachFromTarget", object{"sessionId": session})
	_, session = p.attach()
	p.shows(session, "navigator.userAgent == 'client'", false)
	p.call(session, "Emulation.setUserAgentOverride", object{"userAgent": "client"})
	must.Do(t, p.conn.CloseNow())
	shared.AwaitReturn(t, tab.ID)
	tab.Shows("navigator.userAgent == 'client'", "false")
}

func TestContextsComeAfterTheFrameTree(t *testing.T) {
	t.Parallel()
	p := connect(t, shared, shared.Page(t, "").ID)
	_, session := p.attach()
	for range 30 {
		tree := p.send(session, "Page.getFrameTree", nil)
		p.send(session, "Runtime.enable", nil)
		if f := p.until(func(f frame) bool { return f.ID == tree || f.Method == "Runtime.executionContextCreated" }); f.ID != tree {
			t.Fatal("a context came before its frame")
		}
		p.until(func(f frame) bool { return f.Method == "Runtime.executionContextCreated" })
		p.call(session, "Runtime.disable", nil)
	}
}

// Over the pipe the browser keeps a strict order, and it would let a tab's session see and end everything.
func TestALaunchedBrowser(t *testing.T) {
	testbrowser.Need(t)
	t.Parallel()
	h := testguarded.New(t, testbrowser.Options{Via: testbrowser.Pipe})
	tab := h.Page(t, "<title>kept</title>")
	p := connect(t, h, tab.ID)
	_, session := p.attach()
	if seen := p.call(session, "Target.getTargets", nil).TargetInfos; len(seen) != 1 {
		t.Errorf("it sees %v", seen)
	}
	p.refused(session, "Browser.crash", nil, "does not crash")
	p.call(session, "Runtime.enable", nil)
	const count = 300
	for i := range count {
		p.send(session, "Runtime.evaluate", object{"expression": fmt.Sprintf("console.log(%d)", i)})
	}
	for i := range 2 * count {
		f := p.until(func(f frame) bool { return f.ID != 0 || f.Method == "Runtime.consoleAPICalled" })
		if isReply := f.ID != 0; isReply != (i%2 == 1) {
			t.Fatalf("message %d is out of turn: %d %s", i, f.ID, f.Method)
		}
	}
	p.call(session, "Browser.close", nil)
	tab.Get("title").OK("kept")
}

func TestAClientsOwnScreencast(t *testing.T) {
	t.Parallel()
	p := connect(t, shared, shared.Page(t, "<marquee>moving</marquee>").ID)
	_, session := p.attach()
	p.call(session, "Page.startScreencast", object{"format": "png"})
	p.until(func(f frame) bool { return f.Method == "Page.screencastFrame" && len(f.Params) > 2000 })
	p.call(session, "Page.stopScreencast", nil)
	p.call(session, "Runtime.evaluate", object{"expression": "new Promise(requestAnimationFrame)", "awaitPromise": true})
}

func TestDownloadsEndAsTheyDid(t *testing.T) {
	t.Parallel()
	file := shared.Site.HandleFunc("/download", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Disposition", "attachment; filename=rows.csv")
		w.Header().Set("Content-Length", r.FormValue("length"))
		fmt.Fprint(w, strings.Repeat("a", 2000))
	})
	p := connect(t, shared, shared.Page(t, "").ID)
	_, session := p.attach()
	p.call(session, "Page.enable", nil)
	p.refused("", "Browser.setDownloadBehavior", object{"behavior": "deny"}, "does not turn off")
	p.refused("", "Browser.setDownloadBehavior", object{"behavior": "allow", "downloadPath": "here"}, "absolute")
	p.call("", "Browser.setDownloadBehavior", object{"behavior": "default", "eventsEnabled": true})
	for length, want := range map[string]string{"2000": `"completed"`, "3000": `"canceled"`} {
		p.send(session, "Page.navigate", object{"url": file + "?length=" + length})
		if f := p.until(func(f frame) bool { return f.Method == "Browser.downloadProgress" }); !strings.Contains(string(f.Params), want) {
			t.Errorf("2000 of %s bytes: %s", length, f.Params)
		}
	}
}

func TestBadMessagesLeaveTheConnectionUsable(t *testing.T) {
	t.Parallel()
	p := connect(t, shared, shared.Page(t, "").ID)
	for _, text := range []string{"", "{", "[]", `{"id":"x","method":"Browser.getVersion"}`, `{"id":1}`, `{"id":1,"method":"Target.createTarget","params":[]}`} {
		must.Do(t, p.conn.Write(p.ctx, websocket.MessageText, []byte(text)))
		p.until(func(f frame) bool { return f.Error != nil })
	}
	target, session := p.attach()
	p.refused("", "Target.attachToTarget", object{"targetId": target}, "flatten")
	p.refused("", "Target.detachFromTarget", nil, "No session")
	p.refused(session, "Page.noSuchThing", nil, "wasn't found")
	p.shows(session, "1 + 1", 2.0)
}

func TestThePauseHoldsForClients(t *testing.T) {
	h, ctx := testguarded.New(t, testbrowser.Options{Headed: true}), testbrowser.Context(t)
	tab := h.Page(t, "<title>mine</title>")
	p := connect(t, h, tab.ID)
	target, _ := p.attach()
	p.call("", "Target.activateTarget", object{"targetId": target}) // the first tab has a banner of its own
	must.Do(t, h.Chrome.PressCancel(ctx))
	p.until(func(f frame) bool { return f.Method == "Target.detachedFromTarget" })
	p.refused("", "Target.createTarget", object{"url": "about:blank"}, "paused")
	if _, status := dial(t, socketURL(h, tab.ID), admitted); status != http.StatusLocked {
		t.Errorf("naming a tab: status %d", status)
	}
	h.Do(t, http.MethodGet, fmt.Sprintf("/cdp/events?tab=%d", tab.ID), nil).Is(http.StatusLocked)
	tab.Post("cdp", `{"method":"Page.enable"}`).Is(http.StatusLocked)

	must.Do(t, h.Chrome.PressIcon(ctx))
	for since := 0; h.Browser.Paused(); {
		events, err := h.Browser.Events(ctx, since)
		must.Do(t, err)
		must.Do(t, ctx.Err())
		since = events.Next
	}
	tab.Get("title").OK("mine")
	p.call("", "Target.createTarget", object{"url": "about:blank"})
}
