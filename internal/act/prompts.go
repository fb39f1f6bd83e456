package act

import (
	"context"
	"errors"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"github.com/espai/espai/browser/emulation"
	"github.com/espai/espai/input"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/prompt"
	"github.com/espai/espai/internal/protocol"
	"github.com/espai/espai/snapshot"
)

// despitePrompts runs an action's work, and tells a prompt of the browser's from an obstacle in the page.
// Under most prompts the browser acknowledges input and drops it, and says nothing when they close.
func (r *run) despitePrompts(ctx context.Context, work func(context.Context) error) error {
	conn := r.tab.conn
	if r.navigation || r.pastQueue {
		return work(ctx)
	}
	if p := conn.Prompts.Find((*prompt.Prompt).Modal); p != nil {
		if p.Page || r.inputIsDropped(ctx) {
			return p.Err()
		}
		conn.Prompts.Forget((*prompt.Prompt).Modal)
	}
	conn.WatchPrompts()
	err := work(ctx)
	_, pointed := r.tab.mouse.Position()
	if suspect := errors.Is(err, fault.NotApplied) || errors.Is(err, fault.NotActionable) && pointed; !suspect || !r.inputIsDropped(ctx) {
		return err
	}
	// Not a prompt.Error, which after input has gone out would count as the action's result.
	return fault.DialogOpen.Errorf("%s", conn.Prompts.InputDropped(len(conn.Network.Pending()) > 0).Err().Error())
}

// inputIsDropped moves the pointer to where it is, and reports whether no frame has heard of that.
func (r *run) inputIsDropped(ctx context.Context) bool {
	mouse := r.tab.mouse
	at, known := mouse.Position()
	if mouse.Pressed() {
		return false // a drag has events of its own
	} else if !known {
		at = input.Point{X: 1, Y: 1}
	}
	unheard := func(p input.Point) bool {
		_, err := r.tab.page.Confirm(ctx, "pointermove pointerrawupdate mousemove", func() error { return mouse.Move(ctx, p, 0) })
		return errors.Is(err, fault.NotApplied)
	}
	if dropped := unheard(at); !dropped || len(r.tab.conn.Frames(ctx).List) == 0 {
		return dropped
	}
	// The pointer may be over a frame that espai cannot listen in, such as a blocked site's.
	defer func() { _ = mouse.Move(ctx, at, 0) }() // the next input tells of a failure
	return unheard(input.Point{})
}

// reportPrompt makes a prompt that the action has raised a part of its result.
func (r *run) reportPrompt(err error) error {
	p := r.tab.conn.Prompts.Since(r.promptMark)
	if blocked, ok := errors.AsType[prompt.Error](err); ok && r.sent {
		p, err = blocked.Prompt, nil
	}
	if r.marked && p != nil {
		r.result.Dialog = p.Dialog()
	}
	return err
}

// answerPrompt is [Tab.AnswerDialog] for a prompt of the browser's.
func (t *Tab) answerPrompt(ctx context.Context, p *prompt.Prompt, accept bool, options Options) (*Result, error) {
	forget := func() { t.conn.Prompts.Forget(func(other *prompt.Prompt) bool { return other == p }) }
	switch {
	case p.Type == prompt.Resubmit && p.Held:
		if forget(); !accept {
			return &Result{Note: "the page stays as it is"}, nil
		}
		return t.navigate(ctx, "dialog", "", func(ctx context.Context, _ *run) error {
			return protocol.Do(ctx, t.conn.Root, page.Reload, page.ReloadParams{}) // which does not ask
		})
	case p.Held, !accept && (p.Type == prompt.Passkey || p.Type == prompt.Auth && !p.Page):
	default:
		return nil, fault.Unsupported.Errorf("espai cannot give that answer, so nothing was done. %s", p.Dialog().Message)
	}
	r := newRun(t, actionInfo{verb: "dialog"}, options)
	r.pastQueue = true
	return r.perform(ctx, func(ctx context.Context) error {
		if _, err := r.resolve(ctx, snapshot.Target{}); err != nil {
			return err
		}
		if accept {
			if err := r.grant(ctx, p.Permissions); err != nil {
				return err
			}
		}
		if r.sent = true; p.Type == prompt.Auth {
			forget()
			return protocol.Do(ctx, t.conn.Root, page.StopLoading, cdp.Empty{}) // the prompt closes with its request
		}
		return t.conn.AnswerPrompt(ctx, p, accept)()
	})
}

// grant gives the tab's site permissions for as long as the tab has its overrides.
func (r *run) grant(ctx context.Context, names []string) error {
	site, err := r.tab.conn.Origin(ctx, "")
	if err != nil {
		return err
	}
	_, _, err = r.tab.overrides.Emulate(ctx, func(s *emulation.Settings) {
		if s.Origin != site || s.Permissions == nil {
			s.Origin, s.Permissions = site, map[string]string{}
		}
		for _, name := range names {
			s.Permissions[name] = "granted"
		}
	})
	r.note("the permission holds in every tab of " + site + " until this one is released or closed")
	return err
}
