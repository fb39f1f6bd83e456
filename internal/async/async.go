// Package async has the engine's means of waiting. Each gives up when its context ends.
package async

import (
	"context"
	"sync"
	"time"
)

// Deadlines that the engine gives itself.
const (
	// Timeout is for a call whose context has no deadline.
	Timeout = 30 * time.Second
	// CleanupTimeout is for background work and for tidying up after a caller.
	CleanupTimeout = 5 * time.Second
)

// WithDeadline gives ctx a deadline of [Timeout], unless it has one.
func WithDeadline(ctx context.Context) (context.Context, context.CancelFunc) {
	if _, ok := ctx.Deadline(); ok {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, Timeout)
}

// Sleep waits for d, and returns the cause if ctx has ended.
func Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
	return context.Cause(ctx)
}

// Mutex is a lock that can be held across calls to the browser. The zero value is unlocked.
type Mutex struct {
	once sync.Once
	slot chan struct{}
}

func (m *Mutex) init() { m.once.Do(func() { m.slot = make(chan struct{}, 1) }) }

// Lock waits for the lock. Waiters get it in order.
func (m *Mutex) Lock(ctx context.Context) (unlock func(), err error) {
	m.init()
	select {
	case m.slot <- struct{}{}:
		return func() { <-m.slot }, nil
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// Locked reports whether anyone holds the lock.
func (m *Mutex) Locked() bool {
	m.init()
	return len(m.slot) > 0
}

// Signal wakes those who wait for a change. Its owner's lock guards it.
type Signal struct{ waiting chan struct{} }

// Next returns a channel that the next Raise closes.
func (s *Signal) Next() <-chan struct{} {
	if s.waiting == nil {
		s.waiting = make(chan struct{})
	}
	return s.waiting
}

// Raise wakes all who wait.
func (s *Signal) Raise() {
	if s.waiting != nil {
		close(s.waiting)
		s.waiting = nil
	}
}

// Group owns goroutines that end with it.
type Group struct {
	ctx   context.Context
	stop  context.CancelCauseFunc
	tasks sync.WaitGroup
}

// NewGroup returns a group that runs until [Group.Stop].
func NewGroup() *Group {
	g := &Group{}
	g.ctx, g.stop = context.WithCancelCause(context.Background())
	return g
}

// Context ends when the group is stopped.
func (g *Group) Context() context.Context { return g.ctx }

// Cleanup returns a context for work that must be done even if the caller has left.
func (g *Group) Cleanup() (context.Context, context.CancelFunc) {
	return context.WithTimeout(g.ctx, CleanupTimeout)
}

// Go runs a task, which must end soon after the group's context does.
func (g *Group) Go(task func()) { g.tasks.Go(task) }

// Finish runs work that must not stop half way, since the browser would go on without anyone
// knowing. If ctx ends first it returns, and work goes on under the context that it was given.
func (g *Group) Finish(ctx context.Context, work func(lasting context.Context) error) error {
	outcome := make(chan error, 1)
	g.Go(func() {
		lasting, cancel := context.WithTimeout(g.ctx, Timeout)
		defer cancel()
		outcome <- work(lasting)
	})
	select {
	case err := <-outcome:
		return err
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// Stop ends the group's context.
func (g *Group) Stop(cause error) { g.stop(cause) }

// Wait waits for the tasks.
func (g *Group) Wait() { g.tasks.Wait() }
