package browser

import (
	"context"
	"slices"
	"time"

	"github.com/espai/espai/input"
	"github.com/espai/espai/internal/clipboard"
)

// Clipboard returns the text that was last copied in any tab by an action: with a key, or by the page in
// answer to it. Paste keys paste it. It is espai's own, and the user's clipboard is neither read nor written.
func (t *Tab) Clipboard() string { return t.browser.clipboard.Text() }

// useOwnClipboard keeps an action's keys, and the page's scripts, from the user's clipboard until done is called.
func (r *run) useOwnClipboard(ctx context.Context) (done func()) {
	t := r.tab
	if !r.pastQueue {
		t.keyboard.SetClipboard(r.edit)
	}
	for _, s := range get(t, t.sessions) {
		if s.hasPage() && !r.navigation {
			r.guardClipboard(ctx, realm{session: s})
		}
	}
	return func() {
		for _, f := range r.guarded {
			clipboard.Finish(t.browser.life, f, activationSpan)
		}
		r.guarded = nil
	}
}

func (r *run) guardClipboard(ctx context.Context, in realm) clipboard.Frame {
	b, f := r.tab.browser, clipboard.Frame{Session: in.session, Context: in.context}
	if !slices.Contains(r.guarded, f) {
		deadline, _ := ctx.Deadline()
		r.guarded = append(r.guarded, f)
		b.tasks.Go(b.clipboard.Guard(b.life, f, time.Until(deadline)))
	}
	return f
}

// guardFrame guards a frame that its parent's guard may not reach: one of another origin in the same process.
func (r *run) guardFrame(ctx context.Context, frameID string) {
	if in, ok := r.tab.nearRealm(ctx, frameID); ok {
		r.guardClipboard(ctx, in)
	}
}

// nearRealm is realmOf for the frames that can be found without asking other processes, which may be stuck.
func (t *Tab) nearRealm(ctx context.Context, frameID string) (realm, bool) {
	if frameID == get(t, func() string { return t.mainFrame }) {
		return realm{session: t.root}, true
	}
	for _, s := range get(t, t.sessions) {
		if s.frame == frameID {
			return realm{session: s}, true
		}
	}
	id, err := t.root.contextOf(ctx, frameID)
	return realm{t.root, id}, err == nil
}

// edit is the action's [input.ClipboardFunc].
func (r *run) edit(ctx context.Context, edit input.Edit, press func() error) error {
	t := r.tab
	focused, err := t.page.Document(ctx)
	if err == nil {
		focused, err = focused.OrFocused(ctx)
	}
	if err != nil {
		return err
	}
	frameID := focused.FrameID()
	in, ok := t.nearRealm(ctx, frameID)
	if !ok {
		if in, err = t.realmOf(ctx, frameID); err != nil {
			return err
		}
	}
	if (edit == input.Paste || edit == input.PasteText) && t.browser.clipboard.Empty() {
		r.note("nothing was pasted: espai has a clipboard of its own, and no action has copied to it")
	}
	return t.browser.clipboard.Edit(ctx, r.guardClipboard(ctx, in), edit, press)
}
