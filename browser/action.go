package browser

import (
	"cmp"
	"time"

	"github.com/espai/espai/internal/act"
	"github.com/espai/espai/internal/tabstate"
	"github.com/espai/espai/netcap"
)

// MaxQueued is the most actions that a tab holds, counting the one in progress.
const MaxQueued = act.MaxQueued

// ActionOptions are what every action takes. Nil means the defaults.
type ActionOptions struct {
	// Timeout is how long to wait for the target to be usable, and for a navigation
	// that the action starts. Zero means [Options.Patience] and [DefaultTimeout].
	Timeout time.Duration
	// NoChanges skips the settling and the comparison, but none of the checks.
	NoChanges bool
}

func (o *ActionOptions) common() act.Options { return act.Options(*cmp.Or(o, &ActionOptions{})) }

// Result is what came of an action.
type Result struct {
	// Target is the outline line of what was acted on, without its states. It is empty after a ref, and after [Tab.FillForm].
	Target string `json:"target,omitzero"`
	// Value is what the field holds afterwards. A password is masked.
	Value *string `json:"value,omitzero"`
	// Values are those of [Tab.FillForm], in order.
	Values []string `json:"values,omitzero"`
	// Selection is the selected text, if the action has changed it.
	Selection string `json:"selection,omitzero"`
	// Scrolled is set by [Tab.Scroll], and zero after other actions.
	Scrolled `json:",inline"`
	// URL and Title are set if the tab's address changed, and Status if it has a new document too.
	URL    string `json:"url,omitzero"`
	Title  string `json:"title,omitzero"`
	Status int    `json:"status,omitzero"`
	// Outline is the start of the new page's outline. The commands open and navigate set it, from [Tab.Snapshot].
	Outline string `json:"outline,omitzero"`
	// Changes are the outline lines that appeared, went or changed,
	// marked "+", "-" and "~", in at most 2 KB. Clocks and tickers are left out.
	// It is nil if there was no comparison.
	Changes []string `json:"changes,omitzero"`
	// Requests are the calls to servers that the action started, polling aside. [Tab.Network] has their bodies.
	Requests []netcap.Request `json:"-"`
	// RequestLines are the first ten of those in brief, as "ID METHOD URL STATUS".
	RequestLines []string `json:"requests,omitzero"`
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

func resultOf(r *act.Result, err error) (*Result, error) {
	if r == nil {
		return nil, err
	}
	return &Result{
		Target: r.Target, Value: r.Value, Values: r.Values, Scrolled: Scrolled(r.Scrolled),
		URL: r.URL, Title: r.Title, Status: r.Status, Changes: r.Changes, Requests: r.Requests, RequestLines: r.RequestLines, Busy: r.Busy,
		NewTab: r.NewTab, NewTabURL: r.NewTabURL, Download: (*Download)(r.Download), Dialog: (*Dialog)(r.Dialog),
		Selection: r.Selection, Closed: r.Closed, Note: r.Note,
	}, err
}

// Download is a file that a tab has begun to save.
type Download struct {
	URL   string `json:"url"`
	Name  string `json:"name,omitzero"`
	Path  string `json:"path,omitzero"`  // set once it is complete
	Error string `json:"error,omitzero"` // set if it failed
}

// Downloads returns the last 100 downloads that the tab has begun since espai first used it, oldest first.
func Downloads(t *Tab) (all []Download) {
	for _, d := range t.conn.State.Since(tabstate.Mark{}).Downloads {
		all = append(all, Download(d))
	}
	return all
}

// Clipboard returns the text that was last copied in any tab by an action: with a key, or by the page in
// answer to it. Paste keys paste it. It is espai's own, and the user's clipboard is neither read nor written.
func (t *Tab) Clipboard() string { return t.browser.actions.Clipboard.Text() }
