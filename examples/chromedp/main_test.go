package main

import (
	"bytes"
	"context"
	"fmt"
	"image/png"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/remote"

	"github.com/espai/espai/internal/testkit/testbrowser"
	"github.com/espai/espai/internal/testkit/testguarded"
	"github.com/espai/espai/internal/wire/launcher"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantRun(t *testing.T, ctx context.Context, options ...chromedp.ContextOption) {
	t.Helper()
	var out strings.Builder
	must(t, run(ctx, &out, options...))
	for _, want := range []string{`page "Shop"`, `textbox "Product"`, "/api/stock?q=kettle has the stock 7"} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("want %q in:\n%s", want, &out)
		}
	}
}

func TestExample(t *testing.T) {
	path, err := launcher.Find()
	must(t, err)
	options := []chromedp.ExecAllocatorOption{chromedp.ExecPath(path), chromedp.Env(testbrowser.Env(t.TempDir())...)}
	for _, flag := range testbrowser.QuietFlags() {
		if name, value, ok := strings.Cut(strings.TrimPrefix(flag, "--"), "="); ok {
			options = append(options, chromedp.Flag(name, value))
		} else {
			options = append(options, chromedp.Flag(name, true))
		}
	}
	wantRun(t, t.Context(), chromedp.WithAllocatorOptions(options...))
}

// This test of espai's DevTools endpoint is here so that espai itself need not depend on chromedp.
func TestThroughTheExtension(t *testing.T) {
	h := testguarded.New(t, testbrowser.Options{Headed: true})
	named := h.Page(t, `<title>named</title><input>`)
	other := h.Page(t, `<button onclick="this.textContent = 'pressed'">press</button>`)
	framed := h.Site.CrossSite(h.Site.Page(`<button onclick="top.postMessage('clicked ' + event.isTrusted, '*')">in the frame</button>`))
	page := h.Site.Page(fmt.Sprintf(`<script>onmessage = (e) => document.title = e.data</script><iframe src=%q></iframe>`, framed))
	dial := func(query string) (context.Context, context.CancelFunc) {
		address := strings.Replace(h.URL, "http", "ws", 1) + "/devtools/browser" + query
		return remote.NewAllocator(testbrowser.Context(t), address, remote.WithDialHTTPHeader(http.Header{"X-Espai": {"1"}}))
	}

	allocator, leave := dial(fmt.Sprintf("?tab=%d", named.ID))
	ctx, closeTab := chromedp.NewContext(allocator)
	listed, err := chromedp.Targets(ctx)
	must(t, err)
	if len(listed) != 1 || listed[0].Title != "named" {
		t.Fatalf("it sees %+v", listed)
	}
	must(t, chromedp.Do(ctx, chromedp.Navigate(page)))
	targets, err := chromedp.Targets(ctx)
	must(t, err)
	frame := slices.IndexFunc(targets, func(info *target.Info) bool { return info.URL == framed })
	if frame < 0 {
		t.Fatalf("no frame among %d targets", len(targets))
	}
	screenshot, err := chromedp.Run(ctx, chromedp.CaptureScreenshot()) // by now the frame has been drawn
	must(t, err)
	_, err = png.Decode(bytes.NewReader(screenshot))
	must(t, err)
	inFrame, leaveFrame := chromedp.NewContext(ctx, chromedp.WithTargetID(targets[frame].TargetID))
	must(t, chromedp.Do(inFrame, chromedp.Click(chromedp.CSS("button"))))
	_, err = chromedp.Run(ctx, chromedp.Poll[bool](`document.title == "clicked true"`))
	must(t, err)
	leaveFrame()

	inNamed, closeNamed := chromedp.NewContext(ctx, chromedp.WithTargetID(listed[0].TargetID))
	must(t, chromedp.Do(inNamed, chromedp.SendKeys(chromedp.CSS("input"), "typed")))
	named.Get("title").Is(http.StatusConflict, "leased")
	other.Post("click", `{"name":"press"}`).OK("pressed")
	closeNamed() // chromedp asks for the tab to be closed
	closeTab()
	leave()
	named.Shows("document.querySelector('input').value", `"typed"`)
	h.Do(t, http.MethodGet, "/tabs", nil).OK().Lacks(page)

	allocator, leave = dial("")
	defer leave()
	wantRun(t, allocator)
}
