package wait

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/budget"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/tabstate"
	"github.com/espai/espai/netcap"
)

func (t *waiter) occasionTest(c Condition) test {
	fits := func(text string) bool { return strings.Contains(strings.ToLower(text), strings.ToLower(c.URL)) }
	none := "there was no " + strings.ReplaceAll(c.For, "_", " ")
	if c.URL != "" {
		none += fmt.Sprintf(" with %q in its URL", budget.Clip(c.URL, 100))
	}
	switch c.For {
	case ForRequest, ForResponse:
		return t.requestTest(c.For, fits, none)
	case ForDownload:
		return t.downloadTest(fits, none)
	case ForNewTab:
		return t.newTabTest(fits, none)
	case ForDialog:
		return func(context.Context) (string, error) {
			if t.outcome.Dialog = cmp.Or(t.State.Status().Dialog, t.Prompts.Since(0).Dialog()); t.outcome.Dialog == nil {
				return "no dialog is open", nil
			}
			return "", nil
		}
	default:
		return t.loadTest(c.For)
	}
}

func (t *waiter) loadTest(state string) test {
	return func(ctx context.Context) (string, error) {
		if url := t.State.Status().AwaitedURL(); url != "" {
			return "the tab is still waiting for " + url, nil
		}
		location, err := t.Page.Location(ctx)
		switch {
		case location.ReadyState == "loading":
			return "the document is still being parsed", err
		case location.ReadyState != "complete" && state == ForLoad:
			return "the page has not reached its load event; network lists what is pending", err
		}
		return "", err
	}
}

func (t *waiter) requestTest(occasion string, fits func(string) bool, none string) test {
	// One request is followed to its end, or a page that keeps asking would always have a later one in flight.
	followed := 0
	return func(context.Context) (string, error) {
		requests := slices.DeleteFunc(t.Network.Since(t.from.Request), func(q netcap.Request) bool { return !fits(q.URL) })
		if len(requests) == 0 {
			return none, nil
		}
		q := requests[len(requests)-1]
		if i := slices.IndexFunc(requests, func(q netcap.Request) bool { return q.ID == followed && q.Error == "" }); i >= 0 {
			q = requests[i]
		}
		followed, q.URL = q.ID, budget.Clip(q.URL, tabstate.MaxURL)
		switch {
		case occasion == ForRequest:
		case q.Status == 0 && q.Error != "":
			return fmt.Sprintf("request %d failed with %s, and was not sent again", q.ID, q.Error), nil
		case q.Status == 0 || q.Pending:
			return fmt.Sprintf("request %d is still in flight", q.ID), nil
		}
		t.outcome.Request = &q
		return "", nil
	}
}

func (t *waiter) downloadTest(fits func(string) bool, none string) test {
	return func(context.Context) (string, error) {
		for _, d := range slices.Backward(t.State.Since(t.from.Tab).Downloads) {
			switch {
			case !fits(d.URL) && !fits(d.Name):
				continue
			case d.Error != "":
				return "", fault.NotApplied.Errorf("the download of %s failed with %s; start it again", d.URL, d.Error)
			case d.Path == "":
				return d.URL + " is still being saved, or the browser is asking the user where to save it, as Brave does by default", nil
			}
			t.outcome.Download = &d
			return "", nil
		}
		return none, nil
	}
}

func (t *waiter) newTabTest(fits func(string) bool, none string) test {
	return func(ctx context.Context) (string, error) {
		popups := t.State.Since(t.from.Tab).Popups
		if len(popups) == 0 {
			return none, nil
		}
		// A tab may open blank, and get its address later.
		open, err := t.Transport.Tabs(ctx)
		for _, popup := range slices.Backward(popups) {
			i := slices.IndexFunc(open, func(tab transport.Tab) bool { return tab.ID == popup.Tab })
			if i >= 0 && (fits(open[i].URL) || fits(popup.URL)) {
				t.outcome.NewTab, t.outcome.NewTabURL = popup.Tab, budget.Clip(open[i].URL, tabstate.MaxURL)
				if t.outcome.NewTabURL == "" {
					t.outcome.NewTabURL = popup.URL
				}
				return "", nil
			}
		}
		return none + " that is still open", err
	}
}
