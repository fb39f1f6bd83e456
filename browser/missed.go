package browser

import (
	"time"

	"github.com/espai/espai/internal/protocol"
)

// inferCommit stands in for the event that a session misses if it began on a crashed
// page: the new process is told to report only once it has its document. It needs t.mu.
func (t *Tab) inferCommit(s *session, method string, e *pageEvent) {
	loaded := method == "Page.domContentEventFired" || method == "Page.frameStoppedLoading" && e.FrameID == t.mainFrame
	if !t.unprepared || !loaded || s != t.root {
		return
	}
	if f := t.frame(t.mainFrame); f.phase == started {
		var commit pageEvent
		commit.Frame.ID, commit.Frame.LoaderID, commit.Frame.URL = t.mainFrame, f.loader, f.url
		t.committed(s, &commit)
	}
}

// catchUp stands in for the events that a session misses if it began on a busy page
// and left that before it answered. The first commands then reach the next document, late.
func (t *Tab) catchUp() {
	life := t.browser.life
	wait := t.root.Start(life, "Page.getFrameTree", nil)
	t.browser.tasks.Go(func() {
		var reply struct {
			Tree pageEvent `json:"frameTree"`
		}
		if wait(&reply) != nil {
			return
		}
		loader := reply.Tree.Frame.LoaderID
		missed := false
		t.update(func() {
			f := t.frames[t.mainFrame]
			if missed = f != nil && f.phase == started && !f.sameDocument && f.loader == loader; missed {
				t.committed(t.root, &reply.Tree)
			}
		})
		var state struct {
			Result struct {
				Value string `json:"value"`
			} `json:"result"`
		}
		if !missed || t.root.Call(life, "Runtime.evaluate", protocol.Params{"expression": "document.readyState"}, &state) != nil {
			return
		}
		t.update(func() {
			switch f := t.frame(t.mainFrame); {
			case f.phase != loading || f.loader != loader:
			case state.Result.Value == "complete":
				f.phase = idle
			case state.Result.Value != "loading":
				f.until = time.Now().Add(loadGrace)
			}
		})
	})
}
