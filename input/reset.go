package input

import (
	"cmp"
	"context"
	"slices"

	"github.com/espai/espai/internal/protocol"
)

// Pressed reports whether [Keyboard.Down] has left any key down.
func (k *Keyboard) Pressed() bool { return len(k.down) > 0 }

// Reset releases every key that is down, the last one first, even if ctx has ended.
func (k *Keyboard) Reset(ctx context.Context) (err error) {
	for _, chord := range slices.Backward(slices.Clone(k.down)) {
		err = cmp.Or(err, k.Up(ctx, chord))
	}
	return err
}

// Reset releases every button that is down, even if ctx has ended. It does so
// outside the page, so that what was pressed is not clicked, and nothing is dropped.
func (m *Mouse) Reset(ctx context.Context) (err error) {
	d := m.drag
	if d != nil {
		if err = d.notice(); d.data != nil {
			err, d = cmp.Or(err, d.cancel(ctx)), nil
		}
	}
	var releases []protocol.Command
	for _, button := range []Button{Left, Right, Middle} {
		if m.buttons&buttonBits[button] != 0 {
			releases = append(releases, m.release(Point{-1, -1}, ClickOptions{Button: button}))
		}
	}
	if d != nil {
		return cmp.Or(err, d.end(ctx, releases...))
	}
	return cmp.Or(err, release(ctx, m.session, releases...))
}
