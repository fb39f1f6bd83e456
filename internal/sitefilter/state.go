package sitefilter

import (
	"sync"

	"github.com/espai/espai/internal/session"
)

// siteState is what a debugger session's events have told of blocked sites.
type siteState struct {
	sessions sync.Map // the ids of the frames' and workers' sessions that are on one
	contexts sync.Map // the contextKeys of the execution contexts that are
}

type contextKey struct {
	session string
	id      int
}

func set(m *sync.Map, key any, blocked bool) {
	if blocked {
		m.Store(key, nil)
	} else {
		m.Delete(key)
	}
}

func (s *siteState) setSession(id string, blocked bool)      { set(&s.sessions, id, blocked) }
func (s *siteState) setContext(key contextKey, blocked bool) { set(&s.contexts, key, blocked) }
func (s *siteState) forgetContexts()                         { s.contexts.Clear() }

func (s *siteState) reset() {
	s.sessions.Clear()
	s.contexts.Clear()
}

// isBlocked reports whether a session is a blocked site's, or lies within one.
func (s *siteState) isBlocked(from *session.Session) bool {
	for ; from != nil; from = from.Parent {
		if _, blocked := s.sessions.Load(from.ID); blocked {
			return true
		}
	}
	return false
}

func (s *siteState) isBlockedContext(key contextKey) bool {
	_, blocked := s.contexts.Load(key)
	return blocked
}
