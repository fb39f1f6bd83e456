package act

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/budget"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/tabstate"
	"github.com/espai/espai/netcap"
)

const maxRequests = 10

// Result is what came of an action. Package browser describes its fields.
type Result struct {
	Target    string
	Value     *string
	Values    []string
	Selection string
	Scrolled
	URL, Title   string
	Status       int
	Changes      []string
	Requests     []netcap.Request
	RequestLines []string
	Busy         []string
	NewTab       transport.TabID
	NewTabURL    string
	Download     *tabstate.Download
	Dialog       *tabstate.Dialog
	Closed       bool
	Note         string
}

// report waits for what the action started, and fills in the result.
func (r *run) report(ctx context.Context) error {
	t := r.tab
	closedPopup, err := r.settle(ctx)
	if err != nil {
		return err
	}
	effects := t.conn.State.Since(r.start.Tab)
	for _, popup := range effects.Popups {
		if popup.Tab != closedPopup {
			r.result.NewTab, r.result.NewTabURL = popup.Tab, popup.URL
		}
	}
	if n := len(effects.Downloads); n > 0 {
		r.result.Download = &effects.Downloads[n-1]
	}
	if effects.Chooser != nil && !r.expectChooser {
		r.note("the page asked for a file, and its chooser was kept shut: use upload on this target")
	}
	if d := effects.Document; d != nil {
		if r.result.Status = d.Status; d.Failure != "" {
			return r.failedLoad(d)
		}
	}
	if effects.Moves > 0 || r.navigation {
		if err := r.reportLocation(ctx); err != nil {
			return err
		}
	}
	if r.quick {
		return nil
	}
	r.result.Requests = slices.DeleteFunc(t.settler.Started(r.start.Request), isSubresource)
	r.result.RequestLines = r.summarize(r.result.Requests)
	if err := r.recheck(ctx); err != nil || r.baseline == nil {
		return err
	}
	if r.activity != nil && !r.account.field && r.result.Selection == "" {
		selection := r.activity.Selection(ctx)
		defer func() { r.result.Selection = selection() }()
	}
	return r.compare(ctx)
}

func (r *run) reportLocation(ctx context.Context) error {
	location, err := r.tab.page.Location(ctx)
	if err != nil {
		return err
	}
	if strings.HasPrefix(location.URL, "chrome-error:") {
		location.URL = r.tab.conn.State.Status().URL
	}
	r.result.URL, r.result.Title = budget.Clip(location.URL, tabstate.MaxURL), budget.Clip(location.Title, 300)
	return nil
}

func (r *run) failedLoad(d *tabstate.Document) error {
	done := ""
	if !r.navigation {
		done = "the action was done, but "
	}
	return fault.NavigationFailed.Errorf("%s%s could not be loaded: %s", done, budget.Clip(d.URL, 200), d.Failure)
}

func (r *run) note(text string) {
	if r.result.Note != "" {
		r.result.Note += "; "
	}
	r.result.Note += text
}

// isSubresource is for the pictures, scripts and styles that a page loads for itself, and for pages themselves.
func isSubresource(q netcap.Request) bool {
	switch q.Type {
	case "fetch", "xhr", "websocket", "eventsource":
		return false
	}
	return q.Type != "document" || q.Method == http.MethodGet
}

func (r *run) summarize(requests []netcap.Request) []string {
	var lines []string
	origin := ""
	if u, err := url.Parse(r.tab.conn.State.Status().URL); err == nil {
		origin = u.Scheme + "://" + u.Host + "/"
	}
	for i, q := range requests {
		if i == maxRequests {
			return append(lines, fmt.Sprintf("… %d more: network has them with since=%d", len(requests)-i, q.ID-1))
		}
		address := q.URL
		if path, ok := strings.CutPrefix(address, origin); ok && origin != "" {
			address = "/" + path
		}
		outcome := cmp.Or(q.Error, "pending")
		if q.Status != 0 {
			outcome = strconv.Itoa(q.Status)
		}
		lines = append(lines, fmt.Sprintf("%d %s %s %s", q.ID, q.Method, budget.Clip(address, 100), outcome))
	}
	return lines
}
