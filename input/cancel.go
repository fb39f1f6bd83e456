package input

import (
	"cmp"
	"context"
)

// CancelDrag gives up the drag that [Mouse.Down] began, even if ctx has ended. An HTML5 drag
// is cancelled, and a pointer drag is let go where it began. With no drag it does nothing.
func (m *Mouse) CancelDrag(ctx context.Context) error {
	d := m.drag
	if d == nil {
		return nil
	}
	noticeErr := d.notice()
	cancelErr := d.cancel(ctx) // whatever came of that, or the button would stay down
	return cmp.Or(noticeErr, cancelErr)
}
