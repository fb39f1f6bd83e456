package browser

import (
	"context"
	"maps"

	"github.com/chromedp/cdproto/cdp"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/protocol"
	"github.com/espai/espai/snapshot"
)

// findWorld finds the extension's content-script world in a frame. Only the Runtime
// domain lists worlds, and it stays off because it also streams the console: a page
// that logs without pause would slow every tab.
func (t *Tab) findWorld(ctx context.Context, frameSession cdp.Session, frameID string) (snapshot.World, bool) {
	s, _ := frameSession.(*session)
	if s == nil || t.browser.About().Origin == "" {
		return snapshot.World{}, false
	}
	done, err := take(ctx, s.runtimeTurn)
	if err != nil {
		return snapshot.World{}, false
	}
	defer done()
	if world, ok := s.takeWorld(frameID); ok {
		return world, true
	}
	if t.browser.transport.Do(ctx, t.id, transport.OpenWorld) != nil {
		return snapshot.World{}, false
	}
	enabled := s.Start(ctx, "Runtime.enable", nil)
	t.update(func() {
		if !t.runtimeWanted {
			s.post("Runtime.disable", nil)
		}
	})
	if enabled(nil) != nil {
		return snapshot.World{}, false
	}
	return s.takeWorld(frameID)
}

// takeWorld gives a world out once, so that one which has since died is not tried again.
func (s *session) takeWorld(frameID string) (snapshot.World, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	world, ok := s.worlds[frameID]
	delete(s.worlds, frameID)
	return world, ok
}

func (s *session) worldCreated(params []byte) {
	var e struct {
		Context struct {
			snapshot.World `json:",inline"`
			Origin         string `json:"origin"`
			Aux            struct {
				FrameID string `json:"frameId"`
			} `json:"auxData"`
		} `json:"context"`
	}
	origin := s.tab.browser.About().Origin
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
func (s *session) frameLeft(frameID string, main bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.DeleteFunc(s.worlds, func(id string, _ snapshot.World) bool { return main || id == frameID })
}
