package browser

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/budget"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/protocol"
)

const blank = "about:blank"

var (
	schemePattern = regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9+.-]*:`)
	originPattern = regexp.MustCompile(`^[^/]*//[^/?#]*`)
)

// CheckURL refuses what is no address of a page, as [Tab.Navigate] does. A javascript: URL would run as code.
func CheckURL(address string) error {
	shown := budget.Clip(address, 100)
	switch scheme := strings.ToLower(schemePattern.FindString(address)); scheme {
	case "http:", "https:":
		// Browsers take paths and queries that net/url does not.
		origin := originPattern.FindString(address)
		if u, err := url.Parse(origin); err != nil || u.Hostname() == "" {
			return fault.BadRequest.Errorf("%q has no valid host", shown)
		}
		return nil
	case "file:", "data:", "blob:":
		return nil
	case "chrome:", "chrome-extension:", "devtools:", "edge:", "view-source:":
		return fault.RestrictedPage.Errorf("%q is one of the browser's own pages, which espai stays out of", shown)
	}
	if address == blank || strings.HasPrefix(address, blank+"#") {
		return nil
	}
	return fault.BadRequest.Errorf("%q is not a page's URL: start it with https://, http:// or file://", shown)
}

// Navigate loads url. It returns at the load event or, if the page stays loading,
// a few seconds after DOMContentLoaded. An HTTP error page is a success, with its
// status. So is a download, and a dialog that interrupts: the Result names them.
func (t *Tab) Navigate(ctx context.Context, url string) (*Result, error) {
	if err := cmp.Or(CheckURL(url), t.browser.checkSite(url)); err != nil {
		return nil, err
	}
	// Only the browser can take a tab off a page that is closed to debuggers.
	err := t.useAgain(ctx, needsTab, func() bool { return true }, func(ctx context.Context) error {
		err := t.attach(ctx)
		if errors.Is(err, fault.RestrictedPage) {
			return t.browser.transport.Do(ctx, t.id, transport.Blank)
		}
		// A new tab that is navigated before its renderer is up crashes, or never loads.
		if err == nil && get(t, func() bool { return t.navigations == 0 && t.frame(t.mainFrame).url == blank }) {
			starting, cancel := context.WithTimeout(ctx, silenceLimit)
			defer cancel()
			_ = t.root.Call(starting, "Page.getFrameTree", nil, nil) // a blank page can be stuck too, and this is its cure
			return context.Cause(ctx)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return t.navigate(ctx, "navigate", func(ctx context.Context, r *run) error {
		var reply struct {
			Loader   string `json:"loaderId"`
			Error    string `json:"errorText"`
			Download bool   `json:"isDownload"`
		}
		err := t.root.Call(ctx, "Page.navigate", protocol.Params{"url": url}, &reply)
		if _, refused := errors.AsType[*transport.Error](err); refused && protocol.ReasonOf(err) != protocol.Detached {
			return fault.NavigationFailed.Errorf("the browser refused %s: %w", budget.Clip(url, 200), err)
		}
		switch {
		case err != nil:
			return err
		case reply.Download:
			r.expectDownload = true
			return errNoDocument
		case reply.Error == "net::ERR_ABORTED" && t.browser.About().Origin != "" && strings.EqualFold(url[:5], "data:"):
			return fault.Unsupported.Errorf("the browser lets no extension open a data: URL; use file:// or http://, or a browser from espai-host launch")
		case reply.Error == "net::ERR_ABORTED":
			return fault.NavigationFailed.Errorf("%s gave no page, or the navigation was cancelled; the tab shows what it did before", budget.Clip(url, 200))
		case reply.Loader == "":
			return errNoDocument
		}
		return nil
	})
}

// errNoDocument means that a navigation is over though no event will say so.
var errNoDocument = errors.New("no new document")

// Reload loads the page again, also one that has crashed, and waits as Navigate does.
func (t *Tab) Reload(ctx context.Context) (*Result, error) {
	return t.navigate(ctx, "reload", func(ctx context.Context, _ *run) error {
		return t.browser.transport.Do(ctx, t.id, transport.Reload)
	})
}

// Go moves through the tab's history, back for -1 and forward for 1, and waits as Navigate does.
func (t *Tab) Go(ctx context.Context, steps int) (*Result, error) {
	return t.navigate(ctx, "go", func(ctx context.Context, _ *run) error {
		var history struct {
			Current int `json:"currentIndex"`
			Entries []struct {
				ID  int    `json:"id"`
				URL string `json:"url"`
			} `json:"entries"`
		}
		if err := t.root.Call(ctx, "Page.getNavigationHistory", nil, &history); err != nil {
			return err
		}
		to := history.Current + steps
		if to < 0 || to >= len(history.Entries) || steps == 0 {
			return fault.BadValue.Errorf("the tab's history has %d pages back and %d forward; it stays where it is",
				history.Current, len(history.Entries)-history.Current-1)
		}
		if t.browser.sites.blocks(history.Entries[to].URL) {
			return errSiteBlocked
		}
		return t.root.Call(ctx, "Page.navigateToHistoryEntry", protocol.Params{"entryId": history.Entries[to].ID}, nil)
	})
}

// navigate is the pipeline for an action that has no target, and that works on a page which does not answer.
func (t *Tab) navigate(ctx context.Context, verb string, start func(context.Context, *run) error) (*Result, error) {
	// A crash from before the session is reported as that begins, and must not end its own cure.
	var crashed bool
	var addresses int
	err := t.use(ctx, needsSession, func(context.Context) error {
		t.update(func() { crashed, addresses, t.crashed = t.crashed, t.addresses, false })
		return nil
	})
	if err != nil {
		return nil, err
	}
	defer t.update(func() {
		t.crashed = t.crashed || crashed && t.attached && t.addresses == addresses && t.loadingURL() == ""
	})
	r := &run{tab: t, quick: true, navigation: true, account: account{deed: deed{verb: verb}}}
	return r.perform(ctx, func(ctx context.Context) error {
		r.sent = true
		return t.navigating(ctx, func(ctx context.Context) error { return start(ctx, r) })
	})
}

// navigating starts a navigation, and waits until the page that it leads to is ready.
func (t *Tab) navigating(ctx context.Context, start func(context.Context) error) error {
	before := get(t, func() int { return t.navigations })
	if err := start(ctx); errors.Is(err, errNoDocument) {
		return nil
	} else if err != nil {
		return err
	}
	var blocked error
	err := t.await(ctx, func() (bool, time.Time) {
		if t.dialog != nil {
			blocked = t.dialog.blocks()
			return true, time.Time{}
		}
		if t.navigations == before {
			return false, time.Time{}
		}
		return t.frame(t.mainFrame).settled()
	})
	return cmp.Or(err, blocked)
}

// Stop ends the tab's loading, as the browser's own button does. It goes past the
// tab's queue, so a [Tab.Navigate] that still waits for its page fails.
func Stop(ctx context.Context, t *Tab) (*Result, error) {
	r := &run{tab: t, quick: true, navigation: true, pastQueue: true, account: account{deed: deed{verb: "stop"}}}
	return r.perform(ctx, func(ctx context.Context) error {
		if err := t.root.Call(ctx, "Page.stopLoading", nil, nil); err != nil {
			return err
		}
		return t.await(ctx, func() (bool, time.Time) { return t.frame(t.mainFrame).settled() })
	})
}
