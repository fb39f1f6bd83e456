package extension_test

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/browser/transport/transporttest"
	"github.com/espai/espai/extension"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/protocol"
	"github.com/espai/espai/internal/testkit/must"
	"github.com/espai/espai/internal/testkit/testbrowser"
)

var popupURL = extension.Origin(extension.ID) + "popup.html"

func shows(text string) string { return fmt.Sprintf("document.body.innerText.includes(%q)", text) }

func TestPopup(t *testing.T) {
	b, ctx, site := testbrowser.New(t, testbrowser.Options{}), testbrowser.Context(t), testbrowser.NewSite(t)
	const markup = `<img src=x onerror=alert(1)>`
	titled := b.NewSession(t, site.Page("<title>"+markup+"</title>")).Tab
	b.NewSession(t, site.Page("no title")+"?token=hush")
	relay, _ := b.Transport.(*extension.Relay)
	relay.Report(transport.Report{Port: 4321})
	popup, err := b.OpenPopup(ctx)
	must.Do(t, err)
	relay.Report(transport.Report{Action: "click", Detail: "<b>Pay</b>", Failed: true})
	for _, want := range []string{
		shows("Connected on port 4321"), shows(markup), shows("<b>Pay</b>"), shows("failed"), "!" + shows("hush"),
		"document.querySelectorAll('#tabs li').length === 2", "!document.querySelector('li img, li b')",
		"document.querySelector('header img').naturalWidth === 48",
	} {
		must.Do(t, popup.Until(ctx, want))
	}
	for scheme, background := range map[string]string{"light": "rgb(255, 255, 255)", "dark": "rgb(31, 33, 36)"} {
		must.Do(t, popup.Call(ctx, "Emulation.setEmulatedMedia", protocol.Params{"features": []protocol.Params{{"name": "prefers-color-scheme", "value": scheme}}}, nil))
		must.Do(t, popup.Until(ctx, fmt.Sprintf("getComputedStyle(document.body).backgroundColor === %q", background)))
	}

	events := transporttest.Record(b.Transport)
	must.Do(t, popup.SetPaused(ctx, true))
	transporttest.Want(t, events, transport.Paused{Paused: true})
	transporttest.Want(t, events, transport.Detached{Tab: titled})
	must.Do(t, popup.Until(ctx, "!document.querySelector('#tabs li')"))
	var answer string
	must.Do(t, b.InWorker(ctx, fmt.Sprintf("chrome.debugger.sendCommand({tabId: %d}, 'Page.enable').then(() => '', e => e.message)", titled), &answer))
	if !strings.Contains(answer, "not attached") {
		t.Errorf("after the pause the debugger says %q", answer)
	}
	must.Do(t, popup.Eval(ctx, "document.getElementById('pause').click()", nil))
	wantPaused(t, b)
	must.Do(t, popup.SetPaused(ctx, false))
	wantPage(t, b, titled, "true")

	must.Do(t, os.RemoveAll(testbrowser.ProfileDir(b.Home)+"/NativeMessagingHosts"))
	must.Do(t, b.Transport.Close())
	for _, text := range []string{"Not connected", "host not found", "espai-host install", "espai-host doctor"} {
		must.Do(t, popup.Until(ctx, shows(text)))
	}
}

func wantPaused(t *testing.T, b *testbrowser.Browser) {
	t.Helper()
	if _, err := b.Transport.Tabs(testbrowser.Context(t)); !errors.Is(err, fault.Paused) {
		t.Fatalf("listing tabs: got %v, want ErrPaused", err)
	}
}

// contentWorld returns a function that evaluates in the extension's content-script world.
func contentWorld(t *testing.T, b *testbrowser.Browser, s *testbrowser.Session) func(expression string) string {
	t.Helper()
	ctx := testbrowser.Context(t)
	must.Do(t, b.Transport.Do(ctx, s.Tab, transport.OpenWorld))
	created, cancel := s.Subscribe("Runtime.executionContextCreated")
	defer cancel()
	must.Do(t, s.Call(ctx, "Runtime.enable", nil, nil))
	var world struct {
		Context struct {
			ID     int    `json:"id"`
			Origin string `json:"origin"`
		} `json:"context"`
	}
	for !strings.Contains(world.Context.Origin, extension.ID) {
		must.Do(t, protocol.Unmarshal(<-created, &world))
	}
	return func(expression string) string {
		var reply any
		err := s.Call(ctx, "Runtime.evaluate", protocol.Params{"contextId": world.Context.ID, "expression": expression, "awaitPromise": true, "userGesture": true}, &reply)
		return fmt.Sprint(reply, err)
	}
}

func TestHostsStayOutOfTheExtension(t *testing.T) {
	b, ctx, site := testbrowser.New(t, testbrowser.Options{}), testbrowser.Context(t), testbrowser.NewSite(t)
	wantNoOwnPage := func(t *testing.T) {
		t.Helper()
		var kinds string
		must.Do(t, b.InWorker(ctx, "chrome.runtime.getContexts({}).then(all => all.map(c => c.contextType).join())", &kinds))
		if kinds != "BACKGROUND" {
			t.Errorf("the extension runs in %s", kinds)
		}
	}

	t.Run("by command", func(t *testing.T) {
		s := b.NewSession(t, site.Page(""))
		for _, url := range []string{
			popupURL, " " + strings.ToUpper(popupURL), "chrome-\textension:" + extension.ID + "/manifest.json",
			"view-source:" + popupURL, "blob:" + popupURL, "filesystem:" + popupURL, "chrome://extensions",
		} {
			for _, method := range []string{"Page.navigate", "Target.createTarget"} {
				if err := s.Call(ctx, method, protocol.Params{"url": url}, nil); protocol.ReasonOf(err) != protocol.Restricted {
					t.Errorf("%s to %q: got %v", method, url, err)
				}
			}
		}
		var worker string
		must.Do(t, b.InWorker(ctx, "chrome.debugger.getTargets().then(all => all.find(t => t.url === location.href).id)", &worker))
		for method, params := range map[string]protocol.Params{
			"Target.attachToTarget":         {"targetId": worker, "flatten": true},
			"Target.autoAttachRelated":      {"targetId": worker, "waitForDebuggerOnStart": false},
			"Target.attachToBrowserTarget":  {},
			"Target.sendMessageToTarget":    {"targetId": worker, "message": "{}"},
			"Target.exposeDevToolsProtocol": {"targetId": worker},
			"Extensions.setStorageItems":    {"id": extension.ID, "storageArea": "local", "values": protocol.Params{}},
			"Storage.clearDataForOrigin":    {"origin": "chrome-extension://" + extension.ID, "storageTypes": "all"},
		} {
			if s.Call(ctx, method, params, nil) == nil {
				t.Errorf("%s went through", method)
			}
		}
		wantNoOwnPage(t)
	})

	// The browser counts the extension as the initiator of these, and a blank page takes its initiator's origin.
	t.Run("by a blank page", func(t *testing.T) {
		s := b.NewSession(t, "")
		for name, arrive := range map[string]func(){
			"Open":          func() { s = b.NewSession(t, "") },
			"Page.navigate": func() { s.Navigate(site.Page("")); s.Navigate("about:blank") },
			"Blank":         func() { s.Navigate(site.Page("")); must.Do(t, b.Transport.Do(ctx, s.Tab, transport.Blank)) },
			"a frame": func() {
				s.Navigate(site.Page(`<iframe src="/favicon.ico"></iframe>`))
				var tree struct {
					Tree struct {
						Children []struct {
							Frame struct {
								ID string `json:"id"`
							} `json:"frame"`
						} `json:"childFrames"`
					} `json:"frameTree"`
				}
				must.Do(t, s.Call(ctx, "Page.getFrameTree", nil, &tree))
				if s.Call(ctx, "Page.navigate", protocol.Params{"url": "about:blank", "frameId": tree.Tree.Children[0].Frame.ID}, nil) == nil {
					t.Error("a frame was sent to a blank page")
				}
			},
			"a stuck page": func() {
				s.Navigate(site.Page(""))
				s.Start(ctx, "Runtime.evaluate", protocol.Params{"expression": "for (;;);"})
				s.Navigate("about:blank#x")
				s.Navigate("ABOUT:blank#y")
			},
			"a redirect": func() {
				url := site.HandleFunc("/blank", func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "about:blank", http.StatusFound) })
				must.Do(t, s.Call(ctx, "Page.navigate", protocol.Params{"url": url}, nil))
			},
		} {
			arrive()
			var reach string
			s.Eval("`${origin} ${typeof chrome.runtime}`", &reach)
			if strings.Contains(reach, extension.ID) || !strings.HasSuffix(reach, "undefined") {
				t.Errorf("after %s the page has %s", name, reach)
			}
			wantNoOwnPage(t)
		}
	})

	t.Run("by a redirect", func(t *testing.T) {
		url := site.HandleFunc("/away", func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, popupURL, http.StatusFound) })
		var reply struct {
			Failure string `json:"errorText"`
		}
		if err := b.NewSession(t, "").Call(ctx, "Page.navigate", protocol.Params{"url": url}, &reply); err == nil && reply.Failure == "" {
			t.Error("the redirect was followed")
		}
		wantNoOwnPage(t)
	})

	t.Run("from the content scripts' world", func(t *testing.T) {
		s := b.NewSession(t, site.Page("<body>"))
		run := contentWorld(t, b, s)
		run(fmt.Sprintf("new Promise(onload => document.body.append(Object.assign(document.createElement('iframe'), {src: %q, onload})))", popupURL))
		wantNoOwnPage(t)
		for _, leave := range []string{"open(%q)", "location = %q"} {
			run := contentWorld(t, b, b.NewSession(t, site.Page("<body>")))
			must.Do(t, b.InWorker(ctx, `void (self.ended = new Promise(done => chrome.tabs.onUpdated.addListener(
				(_, {status}, {url}) => status === "complete" && url.startsWith("chrome-extension:") && done())))`, nil))
			run(fmt.Sprintf("void (%s)", fmt.Sprintf(leave, popupURL)))
			must.Do(t, b.InWorker(ctx, "ended.then(() => {})", nil))
			wantNoOwnPage(t)
		}
	})

	t.Run("in a tab where the user has opened it", func(t *testing.T) {
		tab := b.NewSession(t, site.Page("")).Tab
		events := transporttest.Record(b.Transport)
		// Not the popup, which closes a tab that it finds itself in.
		for _, url := range []string{extension.Origin(extension.ID) + "manifest.json", site.Page("with that in its history")} {
			must.Do(t, b.InWorker(ctx, fmt.Sprintf("chrome.tabs.update(%d, {url: %q})", tab, url), nil))
			transporttest.Want(t, events, transport.Navigated{Tab: tab, URL: url})
			if _, err := evaluate(ctx, b, tab, "1"); protocol.ReasonOf(err) != protocol.Detached {
				t.Errorf("the earlier session on %s: got %v", url, err)
			}
			if err := b.Transport.Attach(ctx, tab); protocol.ReasonOf(err) != protocol.Restricted {
				t.Errorf("attaching on %s: got %v", url, err)
			}
		}
	})
}

func TestNothingLeftBehindResumesOrListens(t *testing.T) {
	b, ctx, site := testbrowser.New(t, testbrowser.Options{}), testbrowser.Context(t), testbrowser.NewSite(t)
	paused, tried := make(chan struct{}), make(chan string, 1)
	site.HandleFunc("/paused", func(http.ResponseWriter, *http.Request) { <-paused })
	site.HandleFunc("/tried", func(_ http.ResponseWriter, r *http.Request) { tried <- r.URL.RawQuery })
	s := b.NewSession(t, site.Page(""))
	contentWorld(t, b, s)(`void fetch("/paused").then(async () => {
		const port = chrome.runtime.connect();
		let heard = "";
		port.onMessage.addListener(view => { heard = JSON.stringify(view) });
		port.postMessage({paused: false});
		await Promise.allSettled([
			new Promise(done => port.onDisconnect.addListener(done)),
			chrome.runtime.sendMessage({paused: false}), chrome.storage.local.set({paused: false}), chrome.storage.local.clear(),
		]);
		fetch("/tried?" + heard);
	})`)
	popup, err := b.OpenPopup(ctx)
	must.Do(t, err)
	must.Do(t, errors.Join(popup.SetPaused(ctx, true), popup.Close(ctx)))
	close(paused)
	select {
	case heard := <-tried:
		if heard != "" {
			t.Errorf("a content script was told %s", heard)
		}
	case <-ctx.Done():
		t.Fatal("the worker kept a content script's port open")
	}
	wantPaused(t, b)

	// The user browses meanwhile. Events keep their order, so any of that would come before the tab's end.
	events := transporttest.Record(b.Transport)
	must.Do(t, b.InWorker(ctx, fmt.Sprintf(`new Promise(done => {
		chrome.webNavigation.onCompleted.addListener(e => done(chrome.tabs.remove(e.tabId)));
		chrome.tabs.create({url: %q}) })`, site.Page("private")), nil))
	transporttest.Next(t, events, func(e transport.Event) bool {
		switch e.(type) {
		case transport.Opened, transport.Navigated, transport.Message:
			t.Errorf("while paused the host heard %+v", e)
		}
		_, closed := e.(transport.Closed)
		return closed
	})

	must.Do(t, b.Restart())
	wantPaused(t, b)
}
