package browser

import (
	"cmp"
	"context"
	"strings"

	"github.com/espai/espai/internal/act"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/snapshot"
)

// ScrollOptions say what to scroll, and how. At most one of By, To and Until is
// set; with none, Target is brought into view.
type ScrollOptions struct {
	ActionOptions
	// Target is what scrolls, or is in it. Without one that is the window, else the main pane.
	Target snapshot.Target
	By, To *[2]float64 // x and y, in CSS pixels
	// Until scrolls down until this text shows, also through a virtual list or a feed.
	Until string
}

// Validate reports options that say nothing, or two things.
func (o *ScrollOptions) Validate() error {
	offset := cmp.Or(o.By, o.To)
	switch {
	case o.By != nil && o.To != nil, offset != nil && o.Until != "":
		return fault.BadRequest.Errorf("give only one of by, to and until")
	case !o.Target.IsZero():
		return o.Target.Validate()
	case offset == nil && strings.TrimSpace(o.Until) == "":
		return fault.BadRequest.Errorf("give %w, or a target to bring into view", fault.Hint{Go: "By, To, Until", Agent: `"by":[x,y], "to":[x,y], "until":"text"`})
	}
	return nil
}

// Scrolled is where a scroll ended.
type Scrolled struct {
	Position [2]int `json:"position,omitzero"` // x and y
	Max      [2]int `json:"max,omitzero"`
	Moved    bool   `json:"moved,omitzero"`
	// Found is the outline lines that hold the text of Until, with their rows.
	Found []string `json:"found,omitzero"`
}

// Scroll scrolls a pane or the window.
func (t *Tab) Scroll(ctx context.Context, options *ScrollOptions) (*Result, error) {
	opts := cmp.Or(options, &ScrollOptions{})
	if err := opts.Validate(); err != nil {
		return nil, err
	}
	return resultOf(t.actor.Scroll(ctx, opts.Target, act.ScrollOptions{By: opts.By, To: opts.To, Until: opts.Until}, opts.common()))
}
