package script

import (
	"context"
	"slices"
)

// Window returns the pane of the tab's own window.
func (p *Page) Window(ctx context.Context) (*Pane, error) {
	return Read(ctx, p, 0, func(root *Element) (*Pane, error) { return &Pane{doc: root.doc}, nil })
}

// HideOffscreenFixed hides what is fixed outside the viewport, such as a closed drawer, until restore
// is called. No scrolling shows it to a person, but a picture of the whole page would.
func (p *Pane) HideOffscreenFixed(ctx context.Context) (restore func(context.Context) error, err error) {
	return func(ctx context.Context) error { return p.doc.Call(ctx, nil, "showOffscreenFixed") }, p.doc.Call(ctx, nil, "hideOffscreenFixed")
}

// ShowDeferred loads the lazy images, and renders the sections that the browser skips while they are out of view, until restore is called.
func (p *Pane) ShowDeferred(ctx context.Context) (restore func(context.Context) error, err error) {
	return func(ctx context.Context) error { return p.doc.Call(ctx, nil, "restoreDeferred") }, p.doc.Call(ctx, nil, "showDeferred")
}

// KeepScrollbars guards the layout during a picture that reaches past the viewport, for which Chromium
// removes the scrollbars. It reserves the room of the window's own, and restore brings them all back.
func (p *Pane) KeepScrollbars(ctx context.Context) (restore func(context.Context) error, err error) {
	return func(ctx context.Context) error {
		_, _, err := Gather(ctx, p.doc, func(ctx context.Context, d *Document) (struct{}, []int, error) {
			frames, err := Ask[[]int](ctx, d, "restoreScrollbars")
			return struct{}{}, frames, err
		})
		return err
	}, p.doc.Call(ctx, nil, "reserveScrollbar")
}

// Control is where a ref's element is.
type Control struct {
	Ref int
	Box Box
}

// Controls lists the controls in the viewport, or with everywhere all of them.
func (p *Page) Controls(ctx context.Context, everywhere bool) ([]Control, error) {
	return Read(ctx, p, 0, func(root *Element) ([]Control, error) {
		answers, _, err := Gather(ctx, root.doc, func(ctx context.Context, d *Document) (controls []Control, frames []int, err error) {
			var found []struct {
				ID    int  `json:"id"`
				Box   Box  `json:"box"`
				Frame bool `json:"frame"`
			}
			place, err := d.Placer(ctx)
			if err == nil {
				err = d.CallSurveyed(ctx, &found, "controlsInView", everywhere && d.parent == nil)
			}
			for _, f := range found {
				if f.Frame {
					frames = append(frames, f.ID)
				} else {
					controls = append(controls, Control{d.Ref(f.ID), place(f.Box)})
				}
			}
			return controls, frames, err
		})
		return slices.Concat(answers...), err
	})
}
