package browser

import (
	"context"
	"net/url"
	"regexp"
	"strings"

	"github.com/espai/espai/internal/budget"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/tabstate"
)

const blank = tabstate.Blank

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
	if err := t.browser.checkURL(url); err != nil {
		return nil, err
	}
	return resultOf(t.actor.Navigate(ctx, url))
}

// Reload loads the page again, also one that has crashed, and waits as Navigate does.
func (t *Tab) Reload(ctx context.Context) (*Result, error) {
	return resultOf(t.actor.Reload(ctx))
}

// Go moves through the tab's history, back for -1 and forward for 1, and waits as Navigate does.
func (t *Tab) Go(ctx context.Context, steps int) (*Result, error) {
	return resultOf(t.actor.Go(ctx, steps))
}

// Stop ends the tab's loading, as the browser's own button does. It goes past the
// tab's queue, so a [Tab.Navigate] that still waits for its page fails.
func Stop(ctx context.Context, t *Tab) (*Result, error) {
	return resultOf(t.actor.Stop(ctx))
}

// checkURL returns why espai may not open a URL, if it may not.
func (b *Browser) checkURL(url string) error {
	if err := CheckURL(url); err != nil {
		return err
	}
	if err := b.host.Sites.Check(url); err != nil {
		return err
	}
	return b.fileRules.CheckURL(url)
}
