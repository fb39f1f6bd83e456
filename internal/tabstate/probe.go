package tabstate

import (
	"context"
	"errors"
	"time"
)

const (
	// SilenceLimit is how long a page may answer nothing before calls with no deadline of their own stop waiting for it.
	SilenceLimit = 10 * time.Second
	// trustSpan is how long a page that has answered is taken to be answering.
	trustSpan = time.Second
)

// probe is a trivial command that tells whether the page's thread is free. No event
// reports an endless loop, or a dialog that was open before the debugger came.
type probe struct{ asked, answered time.Time }

// sendProbe sends one, unless one is on its way or has only just come back.
func (s *State) sendProbe() *probe {
	if p := s.probe; p != nil && (p.answered.IsZero() || time.Since(p.answered) < trustSpan) {
		return p
	}
	p := &probe{asked: time.Now()}
	s.probe = p
	s.listener.Probe(func() { s.update(func() { p.answered = time.Now() }) })
	return p
}

// Suspect starts the clock on a page that may be stuck, so that the next caller can be told sooner.
func (s *State) Suspect() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.attached {
		s.sendProbe()
	}
}

// AwaitAnswer waits until the page answers, and reports whether it is stuck instead.
// A patient call waits until its deadline, and any other until the page has been silent for [SilenceLimit].
func (s *State) AwaitAnswer(ctx context.Context, patient bool) (stuck bool) {
	var p *probe
	err := s.await(ctx, func() (bool, time.Time) {
		// While it fetches a new document, the browser holds back the page's commands.
		if ctx.Err() != nil || s.frame(s.mainFrame).phase == started {
			return true, time.Time{}
		}
		if p == nil || p != s.probe {
			p = s.sendProbe()
		}
		if answered := !p.answered.IsZero(); answered || patient {
			return answered, time.Time{}
		}
		limit := p.asked.Add(SilenceLimit)
		stuck = !time.Now().Before(limit)
		return stuck, limit
	})
	return stuck || errors.Is(err, context.DeadlineExceeded)
}
