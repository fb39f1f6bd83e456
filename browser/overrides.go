package browser

import (
	"cmp"
	"context"
	"time"

	"github.com/espai/espai/browser/emulation"
)

// childPatience is how long a change waits for frames and workers. One that is stuck takes it later.
const childPatience = 2 * time.Second

// Overrides change how a tab behaves, in its frames and workers too: routes, emulation,
// init scripts and a trace. They last until they are removed, or [Tab.Release] ends them all.
type Overrides struct{ tab *Tab }

// Overrides returns the tab's overrides.
func (t *Tab) Overrides() Overrides { return Overrides{t} }

// standing is what holds in every session of a tab, present and future, along with the
// router's routes. It all lives in those sessions, so nothing of it can outlast espai.
type standing struct {
	emulated   emulation.Settings
	scripts    []initScript
	lastScript int
	site       scriptSite
	tracing    bool // a trace alone does not survive a detach
}

// applyStanding brings a new session up to date, before it is resumed. It needs the tab's lock.
func (s *session) applyStanding() {
	t, ctx := s.tab, s.tab.browser.life
	s.emulate(ctx, emulation.Settings{}, t.standing.emulated)
	if len(t.router.Routes(false)) > 0 {
		s.route(ctx)
	}
	clear(s.scripts)
	for _, script := range t.standing.scripts {
		s.addScript(script, !s.hasPage())
	}
}

// stand changes a standing setting. record runs under the tab's lock, and so does send for each
// present session: any other is prepared later, from what was recorded. The caller holds standTurn.
func (t *Tab) stand(ctx context.Context, record func() error, send func(context.Context, *session) (wait func() error)) (err error) {
	var waits []func() error
	// A command is sent even if the caller has left, or the sessions would differ from the record.
	sending, cancel := context.WithCancel(t.browser.life)
	defer cancel()
	t.update(func() {
		if err = record(); err != nil {
			return
		}
		for _, s := range t.sessions() {
			waits = append(waits, send(sending, s))
		}
	})
	if err != nil {
		return err
	}
	defer context.AfterFunc(ctx, cancel)()
	if err := waits[0](); err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	defer time.AfterFunc(childPatience, cancel).Stop()
	for _, wait := range waits[1:] {
		_ = wait() // a frame or a worker refuses what only a tab can do, and may have gone
	}
	return nil
}

// changing is using for a call that changes standing settings, which go one at a time.
func changing[T any](ctx context.Context, t *Tab, change func(context.Context) (T, error)) (T, error) {
	return using(ctx, t, needsPage, func(ctx context.Context) (none T, _ error) {
		done, err := take(ctx, t.standTurn)
		if err != nil {
			return none, err
		}
		defer done()
		return change(ctx)
	})
}

func nothingSent() error { return nil }

// Any reports whether [Tab.Release] would end any override.
func (o Overrides) Any() bool {
	t := o.tab
	return get(t, func() bool {
		s := t.standing
		return !s.emulated.IsZero() || len(s.scripts) > 0 || s.tracing || len(t.router.Routes(false)) > 0
	})
}
