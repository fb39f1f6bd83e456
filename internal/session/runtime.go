package session

import (
	"context"
	"maps"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/runtime"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/protocol"
	"github.com/espai/espai/internal/script"
)

// KeepRuntime turns the Runtime domain on until the tab is released. It is off until a caller
// wants it, because it streams the console: a page that logs without pause would slow every tab.
func (t *Tab) KeepRuntime() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.runtimeOn {
		return
	}
	t.runtimeOn = true
	for _, s := range t.sessions() {
		s.enableConsole()
	}
}

func (s *Session) enableConsole() {
	Post(s, runtime.Enable, cdp.Empty{})
	Post(s, log.Enable, cdp.Empty{})
}

func (t *Tab) isRuntimeOn() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.runtimeOn
}

// FlushConsole turns the console on, and waits for the lines that have been logged so far.
func (t *Tab) FlushConsole(ctx context.Context) {
	t.KeepRuntime()
	if status := t.State.Status(); status.Dialog != nil || status.Crashed {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	var waits []func() error
	for _, s := range t.Sessions() {
		waits = append(waits, s.Flush(ctx))
	}
	for _, wait := range waits {
		_ = wait() // a session that is stuck or gone has no more to say
	}
}

// findWorld finds the extension's content-script world in a frame. Only the Runtime domain lists worlds, so that is on for a moment.
func (t *Tab) findWorld(ctx context.Context, frameSession cdp.Session, frameID string) (script.World, bool) {
	s, _ := frameSession.(*Session)
	if s == nil || t.Transport.About().Origin == "" {
		return script.World{}, false
	}
	unlock, err := s.switching.Lock(ctx)
	if err != nil {
		return script.World{}, false
	}
	defer unlock()
	if world, ok := s.takeWorld(frameID); ok {
		return world, true
	}
	if t.Transport.Do(ctx, t.ID, transport.OpenWorld) != nil {
		return script.World{}, false
	}
	enabled := protocol.Send(ctx, s, runtime.Enable, cdp.Empty{})
	t.mu.Lock()
	if !t.runtimeOn {
		Post(s, runtime.Disable, cdp.Empty{})
	}
	t.mu.Unlock()
	if _, err := enabled(); err != nil {
		return script.World{}, false
	}
	return s.takeWorld(frameID)
}

// takeWorld gives a world out once, so that one which has since died is not tried again.
func (s *Session) takeWorld(frameID string) (script.World, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	world, ok := s.worlds[frameID]
	delete(s.worlds, frameID)
	return world, ok
}

func (s *Session) worldCreated(params []byte) {
	var e struct {
		Context struct {
			script.World `json:",inline"`
			Origin       string `json:"origin"`
			Aux          struct {
				FrameID string `json:"frameId"`
			} `json:"auxData"`
		} `json:"context"`
	}
	origin := s.tab.Transport.About().Origin
	if protocol.Unmarshal(params, &e) == nil && e.Context.Origin+"/" == origin {
		s.mu.Lock()
		defer s.mu.Unlock()
		// An extension that has been reloaded leaves its earlier world behind, without its powers.
		if e.Context.ID >= s.worlds[e.Context.Aux.FrameID].ID {
			s.worlds[e.Context.Aux.FrameID] = e.Context.World
		}
	}
}

// frameLeft forgets the world of a frame whose document has gone, and with the main frame's, all.
func (s *Session) frameLeft(frameID string, main bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.DeleteFunc(s.worlds, func(id string, _ script.World) bool { return main || id == frameID })
}
