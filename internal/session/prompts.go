package session

import (
	"context"

	"github.com/chromedp/cdproto/runtime"

	"github.com/espai/espai/internal/feed"
	"github.com/espai/espai/internal/prompt"
	"github.com/espai/espai/internal/protocol"
)

// followPrompts takes each of the tab's events.
func (t *Tab) followPrompts(s *Session, method string, params []byte) {
	status := t.State.Status()
	switch p := t.Prompts.Observe(s.ID, status.MainFrame, method, params); {
	case p == nil:
	case p.Held && !status.Driven: // the user's own doing
		t.AnswerPrompt(t.Host.Tasks.Context(), p, true)
	default:
		t.Host.Events.Add(feed.Event{Type: "dialog", Tab: t.ID, Dialog: p.Dialog()})
		if p.Page && method == runtime.BindingCalled.Method {
			t.Interrupt(NeedsPage, p.Err())
		}
	}
}

// WatchPrompts makes the tab's pages tell of the prompts that they raise in the next seconds.
func (t *Tab) WatchPrompts() {
	for _, s := range t.Sessions() {
		if s.HasPage() {
			protocol.StartAll(t.Host.Tasks.Context(), s, t.Prompts.Watch(s.ID)...)
		}
	}
}

// AnswerPrompt lets the page's call go on to the browser, or fails it.
func (t *Tab) AnswerPrompt(ctx context.Context, p *prompt.Prompt, proceed bool) (wait func() error) {
	t.Prompts.Forget(func(other *prompt.Prompt) bool { return other == p })
	id, command := p.Answer(proceed)
	if s := t.Session(id); s != nil {
		return protocol.StartAll(ctx, s, command)
	}
	return func() error { return nil } // its frame has gone
}

// ShowHeldPrompts leaves the prompts that espai holds to the user.
func (t *Tab) ShowHeldPrompts(ctx context.Context) {
	held := func(p *prompt.Prompt) bool { return p.Held && p.Type == prompt.Permission }
	for p := t.Prompts.Find(held); p != nil; p = t.Prompts.Find(held) {
		t.AnswerPrompt(ctx, p, true)
	}
}

// promptRefusal returns the error for a call that needs the page, if a prompt of this type stands in its place.
func (t *Tab) promptRefusal(need Need, kind string) error {
	if p := t.Prompts.Find(func(p *prompt.Prompt) bool { return p.Page && p.Type == kind }); p != nil && need == NeedsPage {
		return p.Err()
	}
	return nil
}
