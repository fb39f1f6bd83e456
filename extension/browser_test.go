package extension_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/browser/transport/transporttest"
	"github.com/espai/espai/extension"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/protocol"
	"github.com/espai/espai/internal/testkit/must"
	"github.com/espai/espai/internal/testkit/testbrowser"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func evaluate(ctx context.Context, b *testbrowser.Browser, tab transport.TabID, expression string) (string, error) {
	params := fmt.Appendf(nil, `{"expression":%q,"userGesture":true}`, expression)
	reply, err := b.Transport.Send(ctx, transport.Command{Tab: tab, Method: "Runtime.evaluate", Params: params})()
	return string(reply), err
}

// wantPage attaches to a tab and checks that an expression is true in it.
func wantPage(t *testing.T, b *testbrowser.Browser, tab transport.TabID, expression string) {
	t.Helper()
	ctx := testbrowser.Context(t)
	must.Do(t, b.Transport.Attach(ctx, tab))
	if reply, err := evaluate(ctx, b, tab, expression); err != nil || !strings.Contains(reply, `"value":true`) {
		t.Fatalf("%s: got %s, %v", expression, reply, err)
	}
}

func listed(t *testing.T, b *testbrowser.Browser, id transport.TabID) (transport.Tab, bool) {
	t.Helper()
	tabs, err := b.Transport.Tabs(testbrowser.Context(t))
	must.Do(t, err)
	if i := slices.IndexFunc(tabs, func(tab transport.Tab) bool { return tab.ID == id }); i >= 0 {
		return tabs[i], true
	}
	return transport.Tab{}, false
}

func TestTabs(t *testing.T) {
	other, err := filepath.Abs("testdata/other")
	must.Do(t, err)
	b := testbrowser.New(t, testbrowser.Options{Extensions: []string{other}})
	site := testbrowser.NewSite(t)
	for name, test := range map[string]func(*testing.T, *testbrowser.Browser, *testbrowser.Site){
		"a discarded tab keeps its id":     discardedTabKeepsItsID,
		"OpenWorld passes a stuck frame":   openWorldPassesStuckFrame,
		"EvictFrames lets the debugger in": evictFramesLetsDebuggerIn,
		"Remove needs no debugger":         removeNeedsNoDebugger,
		"Blank leaves a browser page":      blankLeavesBrowserPage,
		"a broken download says why":       brokenDownloadSaysWhy,
	} {
		t.Run(name, func(t *testing.T) { test(t, b, site) })
	}
}

func discardedTabKeepsItsID(t *testing.T, b *testbrowser.Browser, site *testbrowser.Site) {
	ctx, url := testbrowser.Context(t), site.Page("<title>kept</title>")
	tab := b.NewSession(t, url).Tab
	b.NewSession(t, "")
	must.Do(t, b.Transport.Do(ctx, tab, transport.Detach))
	var now transport.TabID
	must.Do(t, b.InWorker(ctx, fmt.Sprintf("chrome.tabs.discard(%d).then((tab) => tab.id)", tab), &now))
	t.Logf("the browser's id went from %d to %d", tab, now)
	if got, _ := listed(t, b, tab); !got.Discarded || got.URL != url {
		t.Fatalf("listed as %+v", got)
	}

	events := transporttest.Record(b.Transport)
	must.Do(t, b.Transport.Attach(ctx, tab))
	b.Transport.Send(ctx, transport.Command{Tab: tab, Method: "Page.enable"})
	must.Do(t, b.Transport.Do(ctx, tab, transport.Reload))
	transporttest.Next(t, events, func(m transport.Message) bool { return m.Tab == tab && m.Method == "Page.loadEventFired" })
	wantPage(t, b, tab, "document.title === 'kept'")
	must.Do(t, b.Transport.Do(ctx, tab, transport.Remove))
	transporttest.Want(t, events, transport.Closed{Tab: tab})
}

func openWorldPassesStuckFrame(t *testing.T, b *testbrowser.Browser, site *testbrowser.Site) {
	ctx := testbrowser.Context(t)
	stuck := make(chan struct{})
	site.HandleFunc("/stuck", func(_ http.ResponseWriter, r *http.Request) {
		close(stuck)
		<-r.Context().Done()
	})
	frame := site.CrossSite(site.Page(`<script>onmessage = () => { const r = new XMLHttpRequest(); r.open("GET", "/stuck", false); r.send() }</script>`))
	s := b.NewSession(t, site.Page(`<p></p><iframe src="`+frame+`"></iframe>`))
	s.Eval(`document.querySelector("p").attachShadow({mode: "closed"}).append("secret"), frames[0].postMessage(1, "*")`, nil)
	<-stuck

	must.Do(t, b.Transport.Do(ctx, s.Tab, transport.OpenWorld))
	events := transporttest.Record(b.Transport)
	must.Do(t, s.Call(ctx, "Runtime.enable", nil, nil))
	created := transporttest.Next(t, events, func(m transport.Message) bool {
		return m.Method == "Runtime.executionContextCreated" && strings.Contains(string(m.Params), extension.ID)
	})
	var world struct {
		Context struct {
			ID int `json:"id"`
		} `json:"context"`
	}
	must.Do(t, protocol.Unmarshal(created.Params, &world))
	for expression, want := range map[string]string{
		`chrome.dom.openOrClosedShadowRoot(document.querySelector("p")).textContent`: "secret",
	} {
		var reply any
		must.Do(t, s.Call(ctx, "Runtime.evaluate", protocol.Params{"contextId": world.Context.ID, "expression": expression, "awaitPromise": true}, &reply))
		if !strings.Contains(fmt.Sprint(reply), want) {
			t.Errorf("%s: got %v, want %q", expression, reply, want)
		}
	}
}

// withForeignFrame returns a tab that asks before it is left, and that another extension has closed to debuggers.
func withForeignFrame(t *testing.T, b *testbrowser.Browser, site *testbrowser.Site) transport.TabID {
	t.Helper()
	ctx := testbrowser.Context(t)
	tab := b.NewSession(t, site.Page(`<iframe srcdoc="own"></iframe>`)).Tab
	events := transporttest.Record(b.Transport)
	_, _ = evaluate(ctx, b, tab, `onbeforeunload = (e) => e.preventDefault(); dispatchEvent(new Event("show-menu"))`) // the session may end first
	transporttest.Want(t, events, transport.Detached{Tab: tab})
	transporttest.Next(t, events, func(e transport.Navigated) bool { return strings.HasSuffix(e.URL, "#shown") })
	if err := b.Transport.Attach(ctx, tab); protocol.ReasonOf(err) != protocol.ForeignFrame {
		t.Fatalf("attach: got %v, want a refusal for the frame", err)
	}
	return tab
}

func evictFramesLetsDebuggerIn(t *testing.T, b *testbrowser.Browser, site *testbrowser.Site) {
	tab := withForeignFrame(t, b, site)
	must.Do(t, b.Transport.Do(testbrowser.Context(t), tab, transport.EvictFrames))
	wantPage(t, b, tab, "frames.length === 1")
}

func removeNeedsNoDebugger(t *testing.T, b *testbrowser.Browser, site *testbrowser.Site) {
	tab := withForeignFrame(t, b, site)
	must.Do(t, b.Transport.Do(testbrowser.Context(t), tab, transport.Remove))
	if got, found := listed(t, b, tab); found {
		t.Errorf("still listed: %+v", got)
	}
}

func blankLeavesBrowserPage(t *testing.T, b *testbrowser.Browser, _ *testbrowser.Site) {
	ctx := testbrowser.Context(t)
	tab := b.NewSession(t, "").Tab
	events := transporttest.Record(b.Transport)
	must.Do(t, b.InWorker(ctx, fmt.Sprintf("chrome.tabs.update(%d, {url: 'chrome://version/'})", tab), nil))
	transporttest.Want(t, events, transport.Navigated{Tab: tab, URL: "chrome://version/"})
	if err := b.Transport.Attach(ctx, tab); protocol.ReasonOf(err) != protocol.Restricted {
		t.Fatalf("attach: got %v, want a refusal", err)
	}
	must.Do(t, b.Transport.Do(ctx, tab, transport.Blank))
	wantPage(t, b, tab, "location.href === 'about:blank'")
}

func brokenDownloadSaysWhy(t *testing.T, b *testbrowser.Browser, site *testbrowser.Site) {
	url := site.HandleFunc("/missing.zip", http.NotFound)
	s := b.NewSession(t, site.Page(`<a download href="/missing.zip">get</a>`))
	events := transporttest.Record(b.Transport)
	s.Eval(`document.querySelector("a").click()`, nil)
	transporttest.Want(t, events, transport.Downloaded{URL: url, Error: "SERVER_BAD_CONTENT"})
}

func TestReconnectsWithNoSessionLeft(t *testing.T) {
	b, ctx := testbrowser.New(t, testbrowser.Options{}), testbrowser.Context(t)
	tab := b.NewSession(t, "").Tab
	reconnect := func() {
		t.Helper()
		must.Do(t, b.Reconnect(ctx))
		if _, err := evaluate(ctx, b, tab, "1"); protocol.ReasonOf(err) != protocol.Detached {
			t.Fatalf("the last host's session: got %v, want it detached", err)
		}
		wantPage(t, b, tab, "true")
	}
	reconnect()

	// A stopped worker has no timers: an alarm brings it back, here sooner than its own would.
	events := transporttest.Record(b.Transport)
	must.Do(t, b.InWorker(ctx, "chrome.alarms.get('reconnect').then(({name}) => chrome.alarms.create(name, {periodInMinutes: 0.02}))", nil))
	must.Do(t, b.StopWorker(ctx))
	transporttest.Want(t, events, transport.Ended{})
	reconnect()
}

func TestCancelPausesUntilTheUserResumes(t *testing.T) {
	b, ctx := testbrowser.New(t, testbrowser.Options{Headed: true}), testbrowser.Context(t)
	tabs := []transport.TabID{b.NewSession(t, "").Tab, b.NewSession(t, "").Tab}
	events := transporttest.Record(b.Transport)
	wantPaused := func(tab transport.TabID) {
		t.Helper()
		_, sendErr := evaluate(ctx, b, tab, "1")
		_, openErr := b.Transport.Open(ctx, false)
		_, listErr := b.Transport.Tabs(ctx)
		for i, err := range []error{sendErr, openErr, listErr, b.Transport.Attach(ctx, tab), b.Transport.Do(ctx, tab, transport.Remove), b.Transport.Do(ctx, tab, "resume")} {
			if !errors.Is(err, fault.Paused) {
				t.Errorf("call %d: got %v, want ErrPaused", i, err)
			}
		}
		var title string
		must.Do(t, b.InWorker(ctx, "chrome.action.getTitle({})", &title))
		if title != "espai is paused" {
			t.Errorf("the icon says %q", title)
		}
	}

	must.Do(t, b.PressCancel(ctx))
	transporttest.Want(t, events, transport.Paused{Paused: true})
	for range tabs {
		transporttest.Next(t, events, func(e transport.Detached) bool { return slices.Contains(tabs, e.Tab) })
	}
	wantPaused(tabs[0])

	for _, restart := range []func() error{func() error { return b.Reconnect(ctx) }, b.Restart} {
		must.Do(t, restart())
		events = transporttest.Record(b.Transport)
		transporttest.Want(t, events, transport.Paused{Paused: true})
		must.Do(t, b.InWorker(ctx, "chrome.tabs.query({}).then(([tab]) => tab.id)", &tabs[0]))
		wantPaused(tabs[0])
	}

	must.Do(t, b.PressIcon(ctx))
	transporttest.Want(t, events, transport.Paused{Paused: false})
	wantPage(t, b, tabs[0], "true")
}

func TestOldWorkerReloadsOnce(t *testing.T) {
	b, ctx := testbrowser.New(t, testbrowser.Options{}), testbrowser.Context(t)
	files, err := extension.Files(extension.Identity{})
	must.Do(t, err)
	stamp := string(files[extension.StampFile])
	wantStamp := func(want string) {
		t.Helper()
		relay, _ := b.Transport.(*extension.Relay)
		if got := relay.About(); got.Stamp != want || got.Version == "" || got.Browser == "" {
			t.Fatalf("got %+v, want stamp %s", got, want)
		}
	}
	upgrade := func(to string, names ...string) {
		for _, name := range names {
			must.Do(t, os.WriteFile(filepath.Join(testbrowser.ExtensionDir(b.Home), name), []byte(strings.ReplaceAll(string(files[name]), stamp, to)), 0o600))
		}
	}
	wantStamp(stamp)

	upgrade("second", "build.js", extension.StampFile)
	must.Do(t, b.Reconnect(ctx))
	wantStamp("second")

	upgrade("third", "build.js", extension.StampFile)
	must.Do(t, b.Restart())
	wantStamp("third")

	// No reload can cure this mismatch. A worker that kept trying would never connect.
	upgrade("torn", extension.StampFile)
	must.Do(t, b.Reconnect(ctx))
	wantStamp("third")
}
