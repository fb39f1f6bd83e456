package browser

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/espai/espai/internal/budget"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/netcap"
)

// Result is what came of an action.
type Result struct {
	// Target is the outline line of what was acted on, without its states. It is empty after a ref, and after [Tab.FillForm].
	Target string `json:"target,omitzero"`
	// Value is what the field holds afterwards. A password is masked.
	Value *string `json:"value,omitzero"`
	// Values are those of [Tab.FillForm], in order.
	Values []string `json:"values,omitzero"`
	// Scrolled is set by [Tab.Scroll], and zero after other actions.
	Scrolled `json:",inline"`
	// URL and Title are set if the tab's address changed, and Status if it has a new document too.
	URL    string `json:"url,omitzero"`
	Title  string `json:"title,omitzero"`
	Status int    `json:"status,omitzero"`
	// Changes are the outline lines that appeared, went or changed: see [snapshot.Page.Changes].
	// It is nil if there was no comparison.
	Changes []string `json:"changes,omitzero"`
	// Requests are the calls to servers that the action started, as "ID METHOD URL STATUS".
	Requests []string `json:"requests,omitzero"`
	// Busy is what the action started that had not ended after two seconds.
	Busy      []string  `json:"busy,omitzero"`
	NewTab    TabID     `json:"new_tab,omitzero"`
	NewTabURL string    `json:"new_tab_url,omitzero"`
	Download  *Download `json:"download,omitzero"`
	// Dialog is open, and waits for [Tab.AnswerDialog].
	Dialog *Dialog `json:"dialog,omitzero"`
	// Closed means that the page closed its own tab.
	Closed bool `json:"closed,omitzero"`
	// Note is anything else that the caller would want to know.
	Note string `json:"note,omitzero"`
}

// report waits for what the action started, and fills in the result.
func (r *run) report(ctx context.Context) error {
	if err := r.settle(ctx); err != nil {
		return err
	}
	t := r.tab
	var main frameState
	var moved bool
	t.update(func() {
		main, moved = *t.frame(t.mainFrame), t.addresses != r.start.address
		for _, popup := range since(t.effects.popups, r.start.effect) {
			if popup.Tab != r.closedPopup {
				r.result.NewTab, r.result.NewTabURL = popup.Tab, popup.URL
			}
		}
		for _, download := range since(t.effects.downloads, r.start.effect) {
			r.result.Download = &download
		}
		if t.effects.chooser.seq > r.start.effect && !r.expectChooser {
			r.note("the page asked for a file, and its chooser was kept shut: use upload on this target")
		}
	})
	if main.committed > r.start.begun[get(t, func() string { return t.mainFrame })] {
		if main.failure != "" {
			return r.failedLoad(main)
		}
		r.result.Status = main.status
	}
	if moved || r.navigation {
		location, err := t.page.Location(ctx)
		if err != nil {
			return err
		}
		r.result.URL, r.result.Title = location.URL, budget.Clip(location.Title, 300)
		if strings.HasPrefix(location.URL, "chrome-error:") {
			r.result.URL = main.url
		}
		r.result.URL = budget.Clip(r.result.URL, maxEventURL)
	}
	if r.quick {
		return nil
	}
	r.result.Requests = r.requests()
	if err := r.recheck(ctx); err != nil || r.baseline == nil {
		return err
	}
	var err error
	r.result.Changes, err = t.page.Changes(ctx, r.baseline)
	return err
}

func (r *run) failedLoad(f frameState) error {
	done := ""
	if !r.navigation {
		done = "the action was done, but "
	}
	return fault.NavigationFailed.Errorf("%s%s could not be loaded: %s", done, budget.Clip(f.url, 200), f.failure)
}

func (r *run) note(text string) {
	if r.result.Note != "" {
		r.result.Note += "; "
	}
	r.result.Note += text
}

// requests leaves out the pictures, scripts and styles that a page loads for itself.
func (r *run) requests() []string {
	return r.summarize(func(q netcap.Request) bool {
		switch q.Type {
		case "fetch", "xhr", "websocket", "eventsource":
			return true
		}
		return q.Type == "document" && q.Method != http.MethodGet
	})
}

func (r *run) summarize(wanted func(netcap.Request) bool) []string {
	var lines []string
	origin := ""
	if u, err := url.Parse(get(r.tab, func() string { return r.tab.frame(r.tab.mainFrame).url })); err == nil {
		origin = u.Scheme + "://" + u.Host + "/"
	}
	requests := slices.DeleteFunc(r.started(r.start.request), func(q netcap.Request) bool { return !wanted(q) })
	for i, q := range requests {
		if i == maxRequests {
			return append(lines, fmt.Sprintf("… %d more: network?since=%d", len(requests)-i, q.ID-1))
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
