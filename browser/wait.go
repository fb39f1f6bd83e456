package browser

import (
	"context"
	"strings"

	"github.com/espai/espai/internal/act"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/script"
	"github.com/espai/espai/internal/wait"
	"github.com/espai/espai/netcap"
	"github.com/espai/espai/snapshot"
)

// Condition is something to wait for. All the fields that are set must hold at once.
type Condition struct {
	Selector string // a visible element matches this CSS
	Text     string // this text is visible, in any letter case
	// In is where Text must be, as whole words: in the visible text or the value of this element.
	In      snapshot.Target
	Gone    string // no visible element matches this CSS, and it is not visible as text
	GoneRef int    // this ref's element is hidden or has left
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
		return fault.BadRequest.Errorf("there is nothing to wait for: %w", fault.Hint{Go: "set a field of the Condition", Agent: "give sel, text, gone, url, js, network_idle or for"})
	}
	if !c.In.IsZero() {
		if c.Text == "" {
			return fault.BadRequest.Errorf("there is an element to look in, but no text to wait for")
		} else if err := c.In.Validate(); err != nil {
			return err
		}
	}
	switch c.For {
	case "", ForDOM, ForLoad, ForRequest, ForResponse, ForDownload, ForNewTab, ForDialog:
		return nil
	}
	return fault.BadRequest.Errorf("%.40q is no occasion to wait for", c.For)
}

// Waited is how things stood when a condition held.
type Waited struct {
	URL string `json:"url"` // the tab's
	// Found is the outline line that has the Text or, without one, that matches the Selector.
	Found     string          `json:"found,omitzero"`
	Request   *netcap.Request `json:"request,omitzero"`
	Download  *Download       `json:"download,omitzero"`
	NewTab    TabID           `json:"new_tab,omitzero"`
	NewTabURL string          `json:"new_tab_url,omitzero"`
	Dialog    *Dialog         `json:"dialog,omitzero"`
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
	ForDialog   Occasion = "dialog"           // a dialog is open, and waits for [Tab.AnswerDialog]
)

// Wait waits until a condition holds, in any frame and across navigations.
func (t *Tab) Wait(ctx context.Context, c Condition) (*Waited, error) {
	if err := c.Validate(); err != nil {
		return nil, err
	}
	condition := wait.Condition{
		Selector: c.Selector, Text: c.Text, Gone: c.Gone, GoneRef: c.GoneRef, URL: c.URL, For: string(c.For), JS: c.JS, NetworkIdle: c.NetworkIdle,
	}
	if !c.In.IsZero() {
		condition.In = func(ctx context.Context) (string, error) { return contentOf(ctx, (*snapshot.Page)(t.conn.Page), c.In) }
	}
	o, err := wait.Until(ctx, t.conn, condition, t.actor.LastAction())
	if err != nil {
		return nil, err
	}
	t.actor.Waited(c.steps(), &act.Result{NewTab: o.NewTab})
	return &Waited{URL: o.URL, Found: t.matchedLine(ctx, c), Request: o.Request, Download: (*Download)(o.Download), NewTab: o.NewTab, NewTabURL: o.NewTabURL, Dialog: (*Dialog)(o.Dialog)}, nil
}

// steps describes the condition for observers.
func (c Condition) steps() (steps []act.Step) {
	add := func(kind, value string, set bool) {
		if set {
			steps = append(steps, act.Step{Input: []string{kind, value}})
		}
	}
	ownURL := c.For == "" || c.For == ForDOM || c.For == ForLoad
	add("url", c.URL, c.URL != "" && ownURL)
	add(string(c.For), c.URL, !ownURL)
	add(string(c.For), "", ownURL && c.For != "")
	add("sel", c.Selector, c.Selector != "")
	add("text", c.Text, c.Text != "")
	add("gone", c.Gone, c.Gone != "")
	add("js", "", c.JS != "")
	add("network_idle", "", c.NetworkIdle)
	return steps
}

// matchedLine is empty if the page has moved on since the condition held. The wait has succeeded all the same.
func (t *Tab) matchedLine(ctx context.Context, c Condition) string {
	if c.Text == "" && c.Selector == "" {
		return ""
	}
	line, _ := Read(ctx, t, func(ctx context.Context, p *snapshot.Page) (string, error) {
		if c.Text == "" {
			return t.conn.Page.ShownMatch(ctx, c.Selector)
		}
		within := 0
		if !c.In.IsZero() {
			e, err := p.Resolve(ctx, c.In)
			if err != nil {
				return "", err
			}
			within = e.Ref()
		}
		o, err := t.conn.Page.Outline(ctx, within, script.WalkOptions{})
		if err != nil {
			return "", err
		}
		return o.FirstLine(c.Text), nil
	})
	return line
}

// contentOf returns a field's value, or any other element's visible text.
func contentOf(ctx context.Context, p *snapshot.Page, target snapshot.Target) (string, error) {
	details, err := p.Inspect(ctx, target)
	if err != nil {
		return "", err
	}
	text, err := p.Text(ctx, &snapshot.ReadOptions{Within: details.Ref})
	if details.Value != nil && *details.Value != text {
		text = strings.TrimSpace(text + " " + *details.Value)
	}
	return text, err
}
