package browser

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/budget"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/netcap"
)

// Occasion is a step in a page's loading, or something that a tab does, as a [Condition] names it.
type Occasion string

// The occasions.
const (
	ForDOM      Occasion = "domcontentloaded" // the document is parsed
	ForLoad     Occasion = "load"             // it has loaded all that it names
	ForRequest  Occasion = "request"          // a request has been sent
	ForResponse Occasion = "response"         // one has been answered in full, with any status
	ForDownload Occasion = "download"         // a file has been saved; one that fails is an [ErrNotApplied]
	ForNewTab   Occasion = "new_tab"          // the page has opened a tab
)

func (t *Tab) occasionTest(c Condition, waited *Waited) test {
	fits := func(text string) bool { return strings.Contains(strings.ToLower(text), strings.ToLower(c.URL)) }
	none := "there was no " + strings.ReplaceAll(string(c.For), "_", " ")
	if c.URL != "" {
		none += fmt.Sprintf(" with %q in its URL", budget.Clip(c.URL, 100))
	}
	from := get(t, func() marks { return t.effects.lastAction })
	switch c.For {
	case ForRequest, ForResponse:
		return t.requestTest(c.For, from, fits, none, waited)
	case ForDownload:
		return t.downloadTest(from, fits, none, waited)
	case ForNewTab:
		return t.newTabTest(from, fits, none, waited)
	default:
		return t.loadTest(c.For)
	}
}

// awaitedURL returns where the tab is going, if the document has yet to come. It needs t.mu.
func (t *Tab) awaitedURL() string {
	if t.frame(t.mainFrame).phase == loading {
		return ""
	}
	return t.loadingURL()
}

func (t *Tab) loadTest(state Occasion) test {
	return func(ctx context.Context) (string, error) {
		if url := get(t, t.awaitedURL); url != "" {
			return "the tab is still waiting for " + url, nil
		}
		location, err := t.page.Location(ctx)
		switch {
		case location.ReadyState == "loading":
			return "the document is still being parsed", err
		case location.ReadyState != "complete" && state == ForLoad:
			return "the page has not reached its load event; network lists what is pending", err
		}
		return "", err
	}
}

func (t *Tab) requestTest(occasion Occasion, from marks, fits func(string) bool, none string, waited *Waited) test {
	// One request is followed to its end, or a page that keeps asking would always have a later one in flight.
	followed := 0
	return func(context.Context) (string, error) {
		requests := slices.DeleteFunc(t.network.Since(from.request), func(q netcap.Request) bool { return !fits(q.URL) })
		if len(requests) == 0 {
			return none, nil
		}
		q := requests[len(requests)-1]
		if i := slices.IndexFunc(requests, func(q netcap.Request) bool { return q.ID == followed && q.Error == "" }); i >= 0 {
			q = requests[i]
		}
		followed, q.URL = q.ID, budget.Clip(q.URL, maxEventURL)
		switch {
		case occasion == ForRequest:
		case q.Status == 0 && q.Error != "":
			return fmt.Sprintf("request %d failed with %s, and was not sent again", q.ID, q.Error), nil
		case q.Status == 0 || q.Pending:
			return fmt.Sprintf("request %d is still in flight", q.ID), nil
		}
		waited.Request = &q
		return "", nil
	}
}

func (t *Tab) downloadTest(from marks, fits func(string) bool, none string, waited *Waited) test {
	return func(context.Context) (string, error) {
		for _, d := range slices.Backward(get(t, func() []Download { return since(t.effects.downloads, from.effect) })) {
			switch {
			case !fits(d.URL) && !fits(d.Name):
				continue
			case d.Error != "":
				return "", fault.NotApplied.Errorf("the download of %s failed with %s; start it again", d.URL, d.Error)
			case d.Path == "":
				return d.URL + " is still being saved", nil
			}
			waited.Download = &d
			return "", nil
		}
		return none, nil
	}
}

func (t *Tab) newTabTest(from marks, fits func(string) bool, none string, waited *Waited) test {
	return func(ctx context.Context) (string, error) {
		popups := get(t, func() []transport.Opened { return since(t.effects.popups, from.effect) })
		if len(popups) == 0 {
			return none, nil
		}
		// A tab may open blank, and get its address later.
		open, err := t.browser.Tabs(ctx)
		for _, popup := range slices.Backward(popups) {
			i := slices.IndexFunc(open, func(tab transport.Tab) bool { return tab.ID == popup.Tab })
			if i >= 0 && (fits(open[i].URL) || fits(popup.URL)) {
				waited.NewTab, waited.NewTabURL = popup.Tab, budget.Clip(open[i].URL, maxEventURL)
				if waited.NewTabURL == "" {
					waited.NewTabURL = popup.URL
				}
				return "", nil
			}
		}
		return none + " that is still open", err
	}
}
