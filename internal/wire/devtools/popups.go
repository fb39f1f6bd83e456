package devtools

import (
	"context"

	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/wire/link"
)

// HoldPopups has each popup wait for [transport.Resume] before it makes a request.
// The browser pauses every new tab for that, and all others are resumed at once.
func (t *Transport) HoldPopups(ctx context.Context) error {
	t.mu.Lock()
	t.holdsPopups = true
	t.mu.Unlock()
	return t.Call(ctx, target.SetAutoAttach.Method, target.SetAutoAttachParams{
		AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: new(true), Filter: target.Filter{{Type: "page"}},
	}, nil)
}

// targetPaused takes a session that the browser has started by itself. It needs t.mu.
func (t *Transport) targetPaused(p browserParams) transport.Event {
	if !p.Waiting {
		return nil // one that was asked for, or one on a tab from before
	}
	opened := t.targetSeen(p)
	if known := t.byTarget[p.Info.TargetID]; known != nil && known.held {
		known.holder = p.SessionID
	} else {
		t.resumeSession(p.SessionID)
	}
	return opened
}

func (t *Transport) resume(id transport.TabID) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if known := t.tabs[id]; known != nil && known.held {
		if known.held = false; known.holder != "" {
			t.resumeSession(known.holder)
		}
	}
}

func (t *Transport) resumeSession(session string) {
	ctx := context.Background() // nobody waits, and the link's end frees the calls
	t.call(ctx, link.Session{ID: session}, session, runtime.RunIfWaitingForDebugger.Method, nil)
	t.call(ctx, link.Session{}, "", target.DetachFromTarget.Method, target.DetachFromTargetParams{SessionID: target.SessionID(session)})
}
