package browser

import (
	"context"
	"errors"

	"github.com/espai/espai/input"
	"github.com/espai/espai/internal/fault"
)

// MaxQueued is the most actions that a tab holds, counting the one in progress.
const MaxQueued = 100

// queue waits for the tab's earlier actions. The caller has the mouse and the keyboard until it calls done.
func (t *Tab) queue(ctx context.Context) (done func(), err error) {
	if t.queued.Add(1) > MaxQueued {
		t.queued.Add(-1)
		return nil, fault.TooLarge.Errorf("tab %d has %d actions waiting already; nothing was done. Send this one when some have ended", t.id, MaxQueued)
	}
	giveBack, err := take(ctx, t.actionTurn)
	if err != nil {
		t.queued.Add(-1)
		if errors.Is(err, context.DeadlineExceeded) {
			err = fault.Timeout.Errorf("earlier actions on this tab took all the time; nothing was done")
		}
		return nil, err
	}
	t.renewDevices()
	return func() {
		t.queued.Add(-1)
		giveBack()
	}, nil
}

// renewDevices forgets the keys and buttons that were held in an earlier session. It needs the action turn.
func (t *Tab) renewDevices() {
	if detaches := t.detaches.Load(); detaches != t.devicesOf {
		t.mouse, t.keyboard, t.devicesOf = input.NewMouse(t.root), input.NewKeyboard(t.root), detaches
	}
}

// take waits for a turn, which the returned function gives back.
func take(ctx context.Context, turn chan struct{}) (func(), error) {
	select {
	case turn <- struct{}{}:
		return func() { <-turn }, nil
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}
