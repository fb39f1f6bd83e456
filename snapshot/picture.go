package snapshot

import "context"

// Window returns the pane of the tab's own window.
func (p *Page) Window(ctx context.Context) (*Pane, error) {
	return read(ctx, p, 0, func(root *Element) (*Pane, error) { return &Pane{doc: root.doc}, nil })
}

// VeilParked hides what is fixed outside the viewport, such as a closed drawer, until unveil
// is called. No scrolling shows it to a person, but a picture of the whole page would.
func (p *Pane) VeilParked(ctx context.Context) (unveil func(context.Context) error, err error) {
	return func(ctx context.Context) error { return p.doc.call(ctx, nil, "unveil") }, p.doc.call(ctx, nil, "veilParked")
}

// KeepScrollbars guards the layout during a picture that reaches past the viewport, for which Chromium
// removes the scrollbars. It reserves the room of the window's own, and restore brings them all back.
func (p *Pane) KeepScrollbars(ctx context.Context) (restore func(context.Context) error, err error) {
	return func(ctx context.Context) error {
		_, _, err := gather(ctx, p.doc, func(ctx context.Context, d *document) (struct{}, []int, error) {
			frames, err := ask[[]int](ctx, d, "restoreScrollbars")
			return struct{}{}, frames, err
		})
		return err
	}, p.doc.call(ctx, nil, "reserveScrollbar")
}
