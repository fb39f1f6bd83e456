package browser

import (
	"context"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/wait"
	"github.com/espai/espai/netcap"
)

// Condition is something to wait for. All the fields that are set must hold at once.
type Condition struct {
	Selector string // a visible element matches this CSS
	Text     string // this text is visible, in any letter case
	Gone     string // no visible element matches this CSS, and it is not visible as text
	GoneRef  int    // this ref's element is hidden or has left
	// URL is a part of the tab's address or, if For names a request, a response,
	// a download or a new tab, of that one's.
	URL string
	// For counts requests, downloads and new tabs from when the tab's last action
	// began, so a wait finds what that caused, even if it is over, and nothing older.
	For Occasion
	// JS is an expression, or a function's body, that gives a truthy value. It runs again and again.
	JS string
	// NetworkIdle is 500 ms with no request in flight, event streams and sockets aside.
	NetworkIdle bool
}

// Validate reports a condition that has no field set.
func (c Condition) Validate() error {
	if c == (Condition{}) {
		return fault.BadRequest.Errorf("there is nothing to wait for: give sel, text, gone, url, js, network_idle or for")
	}
	switch c.For {
	case "", ForDOM, ForLoad, ForRequest, ForResponse, ForDownload, ForNewTab:
		return nil
	}
	return fault.BadRequest.Errorf("%.40q is no occasion to wait for", c.For)
}

// Waited is how things stood when a condition held.
type Waited struct {
	URL       string          `json:"url"` // the tab's
	Request   *netcap.Request `json:"request,omitzero"`
	Download  *Download       `json:"download,omitzero"`
	NewTab    TabID           `json:"new_tab,omitzero"`
	NewTabURL string          `json:"new_tab_url,omitzero"`
}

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

// Wait waits until a condition holds, in any frame and across navigations.
func (t *Tab) Wait(ctx context.Context, c Condition) (*Waited, error) {
	if err := c.Validate(); err != nil {
		return nil, err
	}
	o, err := wait.Until(ctx, t.conn, wait.Condition{
		Selector: c.Selector, Text: c.Text, Gone: c.Gone, GoneRef: c.GoneRef, URL: c.URL, For: string(c.For), JS: c.JS, NetworkIdle: c.NetworkIdle,
	}, t.actor.LastAction())
	if err != nil {
		return nil, err
	}
	return &Waited{URL: o.URL, Request: o.Request, Download: (*Download)(o.Download), NewTab: o.NewTab, NewTabURL: o.NewTabURL}, nil
}
