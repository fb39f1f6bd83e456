package browser

import (
	"context"
	"errors"
	"runtime"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
	"weak"

	"github.com/espai/espai/browser/emulation"
	"github.com/espai/espai/browser/transport"
)

// slowBrowser takes a second to open a tab or attach to one and, like a real one, goes on when its caller has left.
type slowBrowser struct {
	handle         func(transport.Event)
	open, attached atomic.Bool
}

func slowly(ctx context.Context, done *atomic.Bool) error {
	finished := make(chan struct{})
	time.AfterFunc(time.Second, func() {
		done.Store(true)
		close(finished)
	})
	select {
	case <-finished:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (s *slowBrowser) Open(ctx context.Context, _ bool) (TabID, error) {
	return 1, slowly(ctx, &s.open)
}
func (s *slowBrowser) Attach(ctx context.Context, _ TabID) error { return slowly(ctx, &s.attached) }
func (s *slowBrowser) Listen(handle func(transport.Event))       { s.handle = handle }
func (*slowBrowser) About() transport.About                      { return transport.About{} }

func (*slowBrowser) Tabs(context.Context) ([]transport.Tab, error) {
	return []transport.Tab{{ID: 1}}, nil
}

func (*slowBrowser) Send(context.Context, transport.Command) func() ([]byte, error) {
	return func() ([]byte, error) { return []byte("{}"), nil }
}

func (s *slowBrowser) Do(_ context.Context, id TabID, op transport.Op) error {
	if s.attached.Store(false); op == transport.Remove { // or else it is Detach
		s.open.Store(false)
		s.handle(transport.Closed{Tab: id})
	}
	return nil
}

func (s *slowBrowser) Close() error {
	s.handle(transport.Ended{})
	return nil
}

func TestACallerWhoLeavesEarlyLeavesNothingBehind(t *testing.T) {
	for name, call := range map[string]func(context.Context, *Browser) error{
		"attach": func(ctx context.Context, b *Browser) error { return b.adopt(1).Call(ctx, "Page.enable", nil, nil) },
		"open": func(ctx context.Context, b *Browser) error {
			_, err := b.Open(ctx, "")
			return err
		},
	} {
		synctest.Test(t, func(t *testing.T) {
			link := &slowBrowser{}
			b := New(link, &Options{ReleaseAfter: time.Minute})
			defer b.Close()
			ctx, cancel := context.WithCancel(t.Context())
			time.AfterFunc(time.Millisecond, cancel)
			if err := call(ctx, b); !errors.Is(err, context.Canceled) {
				t.Errorf("%s: got %v", name, err)
			}
			<-time.After(2 * time.Minute) // of the test's own clock
			if link.attached.Load() || link.open.Load() {
				t.Errorf("%s: still attached: %v, still open: %v", name, link.attached.Load(), link.open.Load())
			}
		})
	}
}

func TestNoTimerKeepsAClosedBrowser(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := New(&slowBrowser{}, nil)
		tab := b.adopt(1)
		for _, zone := range []string{"Europe/Oslo", ""} { // the end of one is followed up by timers
			if _, err := tab.Overrides().Emulate(t.Context(), func(s *emulation.Settings) { s.Timezone = zone }); err != nil {
				t.Fatal(err)
			}
		}
		if err := b.Close(); err != nil {
			t.Fatal(err)
		}
		closed := weak.Make(b)
		<-time.After(time.Millisecond) // a stopped timer is dropped only when the clock moves
		if runtime.GC(); closed.Value() != nil {
			t.Error("something still holds the browser")
		}
	})
}
