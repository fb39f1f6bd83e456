package control

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/testkit/must"
	"github.com/espai/espai/internal/testkit/testbrowser"
	"github.com/espai/espai/internal/testkit/testhost"
)

func TestIdleTabsAreReleased(t *testing.T) {
	h, ctx := start(t, testbrowser.Extension, 500*time.Millisecond), testbrowser.Context(t)
	tapping, stop := context.WithCancel(ctx)
	defer stop()
	lease, err := h.browser.Lease()
	must.Do(t, err)
	kept := map[string]*testhost.Tab{}
	for name, keep := range map[string]func(*testhost.Tab){
		"emulation": func(tab *testhost.Tab) { tab.Post("emulate", `{"color_scheme":"dark"}`).OK() },
		"a dialog":  func(tab *testhost.Tab) { tab.Post("eval", `{"js":"alert(1)"}`).OK("dialog") },
		"a lease":   func(tab *testhost.Tab) { must.Do(t, lease.Attach(ctx, tab.ID)) },
		"a reader": func(tab *testhost.Tab) {
			_, err := h.browser.RawEvents(tapping, &browser.RawEventsOptions{Tab: tab.ID})
			must.Do(t, err)
		},
	} {
		kept[name] = h.page(t, "")
		keep(kept[name])
	}
	tab := h.page(t, `<button onclick="this.textContent++">0</button>`)
	tab.Get("snapshot").OK(`[1] button "0"`)
	until(t, "the release", func() bool { return !h.attached(t, tab.ID) })
	for name, other := range kept {
		if !h.attached(t, other.ID) {
			t.Errorf("the tab with %s was released", name)
		}
	}
	tab.Post("click", `{"ref":1}`).OK(`button \"1\"`)

	stop()
	until(t, "the release once the reader has left", func() bool { return !h.attached(t, kept["a reader"].ID) })
	must.Do(t, lease.Do(ctx, kept["a lease"].ID, transport.Detach))
}

func TestThePopupShowsActionsButNoSecrets(t *testing.T) {
	h, ctx := start(t, testbrowser.Extension, 0), testbrowser.Context(t)
	tab := h.Open(t, h.site.Page(`<title>Sign in</title><input aria-label=Email><div contenteditable id=notes></div><button>Next</button>`)+"?"+secret)
	tab.Post("fill", object{"name": "Email", "text": secret}).OK()
	for range 2 {
		tab.Post("type", object{"sel": "#notes", "text": secret}).OK()
	}
	tab.Post("click", `{"name":"Next"}`).OK()
	tab.Post("eval", object{"js": fmt.Sprintf("throw %q", secret)}).Is(422)
	tab.Post("cdp", object{"method": "Runtime.evaluate", "params": object{"expression": "'" + secret + "'"}}).OK()
	lease, err := h.browser.Lease()
	must.Do(t, err)
	must.Do(t, lease.Attach(ctx, tab.ID))
	defer lease.Close()

	popup, err := h.chrome.OpenPopup(ctx)
	must.Do(t, err)
	for _, text := range []string{"Sign in", "navigate", "fill", "textbox “Email”", "button “Next”", "eval", "failed", "Runtime.evaluate", "lease"} {
		must.Do(t, popup.Until(ctx, fmt.Sprintf("document.body.innerText.includes(%q)", text)))
	}
	var html string
	must.Do(t, popup.Eval(ctx, "document.body.innerHTML", &html))
	if strings.Contains(html, secret) {
		t.Errorf("the popup holds what was typed: %s", html)
	}
	must.Do(t, popup.SetPaused(ctx, true))
	until(t, "the pause", h.browser.Paused)
	tab.Get("title").Is(423, `"paused"`)
	h.get(t, "/tabs").Is(423, "popup")
	must.Do(t, popup.SetPaused(ctx, false))
}
