package script

import (
	"context"
	"errors"

	"github.com/espai/espai/internal/fault"
)

// Pane is something that scrolls: a window, or a box in a page.
type Pane struct {
	doc *Document
	id  int // 0 for the document's window
}

// PaneState is where a pane is scrolled to.
type PaneState struct {
	Position [2]int  `json:"position"` // x and y
	Max      [2]int  `json:"max"`      // the furthest that it can go
	Box      Box     `json:"box"`      // its visible content, in the tab's viewport
	Scale    float64 `json:"scale"`    // device pixels in a CSS pixel
}

// Pane returns what scrolls for e: e itself, else the largest scroll box in it, else
// the nearest around it. For a document that is its window or, where that does not
// scroll, its main pane. across asks for one that scrolls sideways.
func (e *Element) Pane(ctx context.Context, across bool) (*Pane, error) {
	var found struct {
		ID    int  `json:"id"`
		Frame bool `json:"frame"`
	}
	if err := e.doc.CallSurveyed(ctx, &found, "findPane", e.id, across); err != nil {
		return nil, err
	}
	if !found.Frame {
		return &Pane{e.doc, found.ID}, nil
	}
	d, err := e.doc.child(ctx, found.ID)
	if e.id == 0 && (errors.Is(err, fault.SiteBlocked) || errors.Is(err, errNoPage)) {
		return &Pane{doc: e.doc}, nil
	} else if err != nil {
		return nil, err
	}
	pane, err := (&Element{doc: d}).Pane(ctx, across)
	if err != nil || e.id != 0 {
		return pane, err
	}
	// A frame that does not scroll is no page's main pane.
	if state, err := pane.State(ctx); err != nil || state.Max != [2]int{} {
		return pane, err
	}
	return &Pane{doc: e.doc}, nil
}

// AwaitViewport waits until the tab has kept one size for a few frames, which a new tab has not.
func (p *Page) AwaitViewport(ctx context.Context) error {
	_, err := Read(ctx, p, 0, func(root *Element) (any, error) { return nil, root.doc.Call(ctx, nil, "steadyViewport") })
	return err
}

// IsDrawn reports whether the browser draws the page, without which it takes no picture.
func (p *Page) IsDrawn(ctx context.Context) (bool, error) {
	return Read(ctx, p, 0, func(root *Element) (bool, error) { return Ask[bool](ctx, root.doc, "drawsFrames") })
}

// IsWindow reports whether the pane is the tab's own window.
func (p *Pane) IsWindow() bool { return p.id == 0 && p.doc.parent == nil }

func (d *Document) paneState(ctx context.Context, method string, args ...any) (PaneState, error) {
	var s PaneState
	if err := d.Call(ctx, &s, method, args...); err != nil {
		return s, err
	}
	place, err := d.Placer(ctx)
	if err == nil {
		s.Box = place(s.Box)
	}
	return s, err
}

// State returns where the pane is.
func (p *Pane) State(ctx context.Context) (PaneState, error) {
	return p.doc.paneState(ctx, "paneState", p.id)
}

// ScrollTo moves the pane at once, and returns where it is a frame later.
func (p *Pane) ScrollTo(ctx context.Context, x, y float64) (PaneState, error) {
	return p.doc.paneState(ctx, "scrollPane", p.id, [2]float64{x, y})
}

// Reveal scrolls the element into view, and returns the state of the pane around it.
func (e *Element) Reveal(ctx context.Context) (s PaneState, moved bool, err error) {
	before, err := e.Box(ctx)
	if err != nil {
		return s, false, err
	}
	if s, err = e.doc.paneState(ctx, "reveal", e.id); err != nil {
		return s, false, err
	}
	after, err := e.Box(ctx)
	return s, after != before, err
}

// Step is how one step down a pane went.
type Step struct {
	Moved   bool `json:"moved"`
	Size    int  `json:"size"`    // grows when the pane gains content
	Loading bool `json:"loading"` // the page shows that more is on its way

	// Wheel, if not nil, is the step itself, which the caller must take.
	Wheel *Wheel `json:"wheel"`

	// Extent is what Size was at the moment when the rows were read, before the step.
	Extent int `json:"extent"`
	// Skipped counts the rows at the start of a long list that were not read again.
	Skipped int `json:"skipped"`
}

// Leap scrolls straight to text such as "Order 7500", if the pane's rows are numbered
// like it. Otherwise it leaves the pane where it is.
func (p *Pane) Leap(ctx context.Context, text string) error {
	return p.doc.Call(ctx, nil, "leapTo", p.id, text)
}

// Seek brings text into view if the pane shows it. Otherwise it scrolls on as
// far as it can without skipping a row, and waits until the next rows are drawn.
func (p *Pane) Seek(ctx context.Context, text string) (found bool, step Step, err error) {
	var reply struct {
		Step  `json:",inline"`
		Found bool `json:"found"`
	}
	err = p.doc.Call(ctx, &reply, "seekStep", p.id, text)
	reply.Wheel.bind(p.doc)
	return reply.Found, reply.Step, err
}
