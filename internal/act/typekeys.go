package act

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/espai/espai/input"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/script"
)

const (
	// maxPaced is how many characters are typed a frame at a time, into a field that needs it. Masks are shorter.
	maxPaced = 64
	// A batch of keys cannot be called back, so it is sized to take about batchTime.
	batchTime = 200 * time.Millisecond
	maxBatch  = 256
)

// expectKeys announces chords to a field's guard, which would otherwise take them for a person's.
func (r *run) expectKeys(ctx context.Context, f *script.Field, chords ...string) error {
	names := make([]string, len(chords))
	for i, text := range chords {
		chord, err := input.ParseChord(text)
		if err != nil {
			return err
		}
		names[i] = r.tab.keyboard.KeyName(chord)
	}
	_, err := f.ExpectKeys(ctx, names)
	return err
}

// keysTo presses chords in a field that this action may have focused.
func (r *run) keysTo(ctx context.Context, f *script.Field, chords ...string) error {
	if err := r.expectKeys(ctx, f, chords...); err != nil {
		return err
	}
	return r.keys(ctx, chords...)
}

// sendText types text, until the field loses the focus. If it is cut off, it says how far it came.
func (r *run) sendText(ctx context.Context, f *script.Field, typing *script.Typing, text string) error {
	return r.sendKeys(ctx, f, typing, text, f.CodeBox || typing.Blanks || f.Kind == script.Rich && blockShortcut.MatchString(text))
}

// sendKeys is sendText. With paced, the page gets a moment after each key from the start.
func (r *run) sendKeys(ctx context.Context, f *script.Field, typing *script.Typing, text string, paced bool) error {
	defer typing.GuardFrames(ctx)()
	sending := ctx
	if deadline, ok := ctx.Deadline(); ok { // leave time to ask the page
		var cancel context.CancelFunc
		sending, cancel = context.WithDeadline(ctx, deadline.Add(-min(time.Second, time.Until(deadline)/4)))
		defer cancel()
	}
	s := keySender{run: r, field: f, typing: typing, parts: input.Split(text), names: r.tab.keyboard.KeyNames(text)}
	err := s.sendAll(sending, paced)
	if err == nil {
		return nil
	}
	done, bound := s.sent, "at least "
	if arrived, stopErr := typing.Stop(ctx); stopErr == nil {
		done, bound = min(s.sent+max(arrived-s.arrived, 0), len(s.parts)), ""
	}
	progress := fmt.Sprintf("%s%d of %d characters had been typed into %s", bound,
		utf8.RuneCountInString(strings.Join(s.parts[:done], "")), utf8.RuneCountInString(text), f.Description)
	switch {
	case errors.Is(context.Cause(sending), context.DeadlineExceeded):
		return fault.Timeout.Errorf("the time ran out when %s, and they stay there. Type only the rest, or use fill, which enters it all at once", progress)
	case ctx.Err() == nil && errors.Is(err, script.ErrLeft):
		return fault.NotApplied.Errorf("typing stopped: the page navigated when %s", progress)
	}
	r.note(progress) // for a dialog, which makes a result
	return err
}

// keySender types one text in batches.
type keySender struct {
	run          *run
	field        *script.Field
	typing       *script.Typing
	parts, names []string // of the text, and of their keys
	sent         int      // parts that the browser has acknowledged
	arrived      int      // the guard's count when those had been sent
}

// sendAll types at full speed, unless the page works on each key: a mask, a field that is
// written back from a store, or the boxes of a code may need a frame before the next.
func (s *keySender) sendAll(ctx context.Context, paced bool) error {
	// Most masks show themselves by the first character, or at their first separator.
	const probed = 5
	for size := 1; s.sent < len(s.parts); {
		if paced && s.sent < maxPaced {
			size = 1
			if err := s.typing.KeepPace(ctx); err != nil {
				return err
			}
		}
		began := time.Now()
		if stopped, err := s.send(ctx, min(s.sent+size, len(s.parts))); stopped || err != nil {
			return err // the read-back reports why it stopped
		}
		size = nextBatch(size, time.Since(began))
		if !paced && s.field.Kind == script.Line && s.sent <= probed && s.sent < len(s.parts) {
			paced, _ = s.typing.Rewritten(ctx) // a page that has left is found out later
		}
		if s.sent < probed {
			size = min(size, probed-s.sent)
		}
	}
	return nil
}

func (s *keySender) send(ctx context.Context, end int) (stopped bool, err error) {
	progress, err := s.field.ExpectKeys(ctx, s.names[s.sent:end])
	if err != nil || progress.Problem != "" {
		return true, err
	}
	s.arrived = progress.Arrived
	if err := s.run.tab.keyboard.Type(ctx, strings.Join(s.parts[s.sent:end], "")); err != nil {
		return true, err
	}
	s.sent, s.arrived = end, s.arrived+end-s.sent
	return false, nil
}

// nextBatch returns how many keys to send next, after size of them took so long.
func nextBatch(size int, took time.Duration) int {
	fitting := int(time.Duration(size) * batchTime / max(took, 1))
	return max(1, min(fitting, 8*size, maxBatch))
}
