package devtools

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	cdptarget "github.com/chromedp/cdproto/target"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/protocol"
	"github.com/espai/espai/internal/wire/link"
)

const blank = "about:blank"

// Tabs implements transport.Transport. The protocol does not report the user's
// own switching of tabs: Active marks the one last opened in front or activated.
func (t *Transport) Tabs(ctx context.Context) ([]transport.Tab, error) {
	var listed struct {
		Infos []targetInfo `json:"targetInfos"`
	}
	if err := t.Call(ctx, cdptarget.GetTargets.Method, nil, &listed); err != nil {
		return nil, err
	}
	windows := t.windowsOf(ctx, listed.Infos)
	t.mu.Lock()
	defer t.mu.Unlock()
	tabs := []transport.Tab{}
	for _, info := range listed.Infos {
		if known := t.byTarget[info.TargetID]; known != nil {
			listed := transport.Tab{ID: known.id, URL: info.URL, Title: info.Title, Window: windows[info.TargetID], Active: known.id == t.front()}
			if t.contexts[known.context] {
				listed.Context = known.context
			}
			tabs = append(tabs, listed)
		}
	}
	slices.SortFunc(tabs, func(a, b transport.Tab) int { return cmp.Compare(a.ID, b.ID) })
	return tabs, nil
}

// windowsOf returns the window of each target that is a tab. One that has closed meanwhile has none.
func (t *Transport) windowsOf(ctx context.Context, targets []targetInfo) map[string]int {
	waits := map[string]link.Wait{}
	for _, info := range targets {
		if info.Type == "page" {
			waits[info.TargetID] = t.call(ctx, link.Session{}, "", browser.GetWindowForTarget.Method, browser.GetWindowForTargetParams{TargetID: cdptarget.ID(info.TargetID)})
		}
	}
	windows := map[string]int{}
	for target, wait := range waits {
		var window struct {
			ID int `json:"windowId"`
		}
		if data, err := wait(); err == nil && protocol.Unmarshal(data, &window) == nil {
			windows[target] = window.ID
		}
	}
	return windows
}

// Open implements transport.Transport.
func (t *Transport) Open(ctx context.Context, active bool) (transport.TabID, error) {
	return t.OpenIn(ctx, "", active)
}

// OpenIn implements transport.Isolator.
func (t *Transport) OpenIn(ctx context.Context, in string, active bool) (transport.TabID, error) {
	// The new tab is announced before the reply names it, so only one may be on its way.
	select {
	case t.opening <- struct{}{}:
		defer func() { <-t.opening }()
	case <-ctx.Done():
		return 0, context.Cause(ctx)
	}
	t.mu.Lock()
	t.newInFront = active
	t.mu.Unlock()
	var created targetInfo
	err := t.Call(ctx, cdptarget.CreateTarget.Method, cdptarget.CreateTargetParams{URL: blank, Background: new(!active), BrowserContextID: cdp.BrowserContextID(in)}, &created)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.newInFront = false
	if err != nil {
		return 0, err
	}
	opened := t.byTarget[created.TargetID]
	if opened == nil {
		return 0, fault.Gone.Errorf("the new tab was closed at once: open another")
	}
	return opened.id, nil
}

// Attach implements transport.Transport.
func (t *Transport) Attach(ctx context.Context, id transport.TabID) error {
	target, err := t.targetOf(ctx, id)
	if err != nil {
		return err
	}
	session, err := t.attach(ctx, target)
	if err != nil {
		return err
	}
	return t.replaceSession(ctx, id, session)
}

// Do implements transport.Transport. EvictFrames and OpenWorld are unsupported.
func (t *Transport) Do(ctx context.Context, id transport.TabID, op transport.Op) error {
	if op == transport.Detach {
		return t.replaceSession(ctx, id, "")
	}
	target, err := t.targetOf(ctx, id)
	if err != nil {
		return err
	}
	switch op {
	case transport.Activate:
		return t.activate(ctx, id, target)
	case transport.StepBack:
		return t.stepBack(ctx, id)
	case transport.Resume:
		t.resume(id)
		return nil
	case transport.Remove:
		return t.remove(ctx, id, target)
	case transport.Reload:
		return t.callOnce(ctx, target, page.Reload.Method, nil)
	case transport.Blank:
		return t.blank(ctx, id, target)
	default:
		return fault.Unsupported.Errorf("%q is possible only through the extension", op)
	}
}

func (t *Transport) activate(ctx context.Context, id transport.TabID, target string) error {
	if err := t.Call(ctx, cdptarget.ActivateTarget.Method, cdptarget.ActivateTargetParams{TargetID: cdptarget.ID(target)}, nil); err != nil {
		return err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.show(id)
	return nil
}

// stepBack raises the window too, since the protocol has no other way to choose a tab.
func (t *Transport) stepBack(ctx context.Context, id transport.TabID) error {
	t.mu.Lock()
	if known := t.tabs[id]; known != nil && known.uninvited {
		t.hide(id)
	}
	front := t.tabs[t.front()]
	t.mu.Unlock()
	if front == nil || front.id == id {
		return nil
	}
	return t.Call(ctx, cdptarget.ActivateTarget.Method, cdptarget.ActivateTargetParams{TargetID: cdptarget.ID(front.target)}, nil)
}

func (t *Transport) remove(ctx context.Context, id transport.TabID, target string) error {
	if err := t.Call(ctx, cdptarget.CloseTarget.Method, cdptarget.CloseTargetParams{TargetID: cdptarget.ID(target)}, nil); err != nil {
		return err
	}
	// The browser waits for a hung page for as long as it is being debugged.
	if err := t.replaceSession(ctx, id, ""); err != nil {
		return err
	}
	return t.until(ctx, func() bool { return t.tabs[id] == nil })
}

func (t *Transport) blank(ctx context.Context, id transport.TabID, target string) error {
	if err := t.callOnce(ctx, target, page.Navigate.Method, page.NavigateParams{URL: blank}); err != nil {
		return err
	}
	if err := t.until(ctx, func() bool { return t.tabs[id] == nil || t.tabs[id].url == blank }); err != nil {
		return err
	}
	_, err := t.targetOf(ctx, id)
	return err
}

func (t *Transport) targetOf(ctx context.Context, id transport.TabID) (string, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if known := t.tabs[id]; known != nil {
		return known.target, nil
	}
	return "", t.unlessEnded(ctx, noTab(id))
}

func (t *Transport) attach(ctx context.Context, target string) (session string, err error) {
	var attached struct {
		SessionID string `json:"sessionId"`
	}
	err = t.Call(ctx, cdptarget.AttachToTarget.Method, cdptarget.AttachToTargetParams{TargetID: cdptarget.ID(target), Flatten: new(true)}, &attached)
	return attached.SessionID, err
}

func (t *Transport) detach(ctx context.Context, session string) error {
	err := t.Call(ctx, cdptarget.DetachFromTarget.Method, cdptarget.DetachFromTargetParams{SessionID: cdptarget.SessionID(session)}, nil)
	if _, refused := errors.AsType[*transport.Error](err); refused {
		return nil // the session had ended already
	}
	return err
}

// replaceSession makes session, which may be empty, the tab's own, and ends the one before.
func (t *Transport) replaceSession(ctx context.Context, id transport.TabID, session string) error {
	var old string
	t.mu.Lock()
	known := t.tabs[id]
	if known != nil {
		old, known.session = known.session, session
		delete(t.bySession, old)
		if session != "" {
			t.bySession[session] = known
		}
		t.link.EndSession(link.Session{Tab: id})
	}
	t.mu.Unlock()
	switch {
	case known == nil && session != "":
		return noTab(id)
	case old == "":
		return t.unlessEnded(ctx, nil)
	}
	return t.detach(ctx, old)
}

// callOnce runs a command in a session of its own, so that the tab need not be attached.
func (t *Transport) callOnce(ctx context.Context, target, method string, params any) error {
	session, err := t.attach(ctx, target)
	if err != nil {
		return err
	}
	// Sent even if ctx has ended, and not awaited.
	defer t.call(context.WithoutCancel(ctx), link.Session{}, "", cdptarget.DetachFromTarget.Method, cdptarget.DetachFromTargetParams{SessionID: cdptarget.SessionID(session)})
	return t.CallIn(ctx, session, method, params, nil)
}

// until waits for a condition on the tabs, which it tests with the lock held.
func (t *Transport) until(ctx context.Context, holds func() bool) error {
	for {
		t.mu.Lock()
		done, changed := holds(), t.changed
		t.mu.Unlock()
		if done {
			return nil
		}
		select {
		case <-changed:
		case <-t.link.Done():
			return t.link.Err()
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// WaitForTab waits until the browser has a tab, which one that has just started may not.
func (t *Transport) WaitForTab(ctx context.Context) error {
	return t.until(ctx, func() bool { return len(t.tabs) > 0 })
}
