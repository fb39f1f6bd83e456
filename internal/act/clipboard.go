package act

import (
	"context"
	"slices"
	"time"

	"github.com/espai/espai/input"
	"github.com/espai/espai/internal/clipboard"
	"github.com/espai/espai/internal/session"
	"github.com/espai/espai/internal/tabstate"
)

// useOwnClipboard keeps an action's keys, and the page's scripts, from the user's clipboard until done is called.
func (r *run) useOwnClipboard(ctx context.Context) (done func()) {
	t := r.tab
	if !r.pastQueue {
		t.keyboard.SetClipboard(r.edit)
	}
	for _, s := range t.conn.Sessions() {
		if s.HasPage() && !r.navigation {
			r.guardClipboard(ctx, session.Realm{Session: s})
		}
	}
	return func() {
		for _, f := range r.guarded {
			clipboard.Finish(t.conn.Host.Tasks.Context(), f, tabstate.ActivationSpan)
		}
		r.guarded = nil
	}
}

func (r *run) guardClipboard(ctx context.Context, in session.Realm) clipboard.Frame {
	tasks, f := r.tab.conn.Host.Tasks, clipboard.Frame{Session: in.Session, Context: in.Context}
	if !slices.Contains(r.guarded, f) {
		deadline, _ := ctx.Deadline()
		r.guarded = append(r.guarded, f)
		tasks.Go(r.tab.shared.Clipboard.Guard(tasks.Context(), f, time.Until(deadline)))
	}
	return f
}

// guardFrame guards a frame that its parent's guard may not reach: one of another origin in the same process.
func (r *run) guardFrame(ctx context.Context, frameID string) {
	if in, ok := r.tab.conn.NearRealm(ctx, frameID); ok {
		r.guardClipboard(ctx, in)
	}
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
	in, ok := t.conn.NearRealm(ctx, frameID)
	if !ok {
		if in, err = t.conn.Realm(ctx, frameID); err != nil {
			return err
		}
	}
	if (edit == input.Paste || edit == input.PasteText) && t.shared.Clipboard.Empty() {
		r.note("nothing was pasted: espai has a clipboard of its own, and no action has copied to it")
	}
	return t.shared.Clipboard.Edit(ctx, r.guardClipboard(ctx, in), edit, press)
}
