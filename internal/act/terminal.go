package act

import (
	"context"
	"strings"
	"time"

	"github.com/espai/espai/internal/async"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/script"
)

// A terminal's program answers over a socket, and onto a canvas, so no settling notices it.
const (
	outputStart = 500 * time.Millisecond // how long output may take to begin
	outputPause = 100 * time.Millisecond // a pause that counts as its end
)

// typeCommand sends exactly the keys of a text, once, to what is or may be a terminal.
func (r *run) typeCommand(ctx context.Context, f *script.Field, text string, opts TypeOptions, attempt int) error {
	if opts.Clear {
		return fault.BadValue.Errorf("%s is a terminal, which only its program can clear, as a shell does at Control+u; nothing was typed", f.Description)
	}
	typing, err := r.focus(ctx, f, script.AtEnd, attempt)
	if err != nil {
		return err
	}
	text = strings.ReplaceAll(text, "\r\n", "\n")
	if opts.Submit {
		text += "\n"
	}
	// A terminal knows control characters only as their keys.
	named := map[byte]string{'\n': "Enter", '\r': "Enter", '\t': "Tab", '\x1b': "Escape"}
	for text != "" && err == nil {
		if key, ok := named[text[0]]; ok {
			text, err = text[1:], r.keysTo(ctx, f, key)
			continue
		}
		end := strings.IndexAny(text+"\n", "\n\r\t\x1b")
		text, err = text[end:], r.sendText(ctx, f, typing, text[:end])
	}
	if err != nil {
		return err
	}
	typed, err := r.readBack(ctx, typing)
	switch {
	case err != nil:
		return r.unlessLeft(err)
	case typed.Problem != "":
		return fault.NotApplied.Errorf("typing stopped: %s", typed.Problem)
	}
	return r.awaitOutput(ctx, f, typing.Before)
}

// awaitOutput waits for a terminal's text to change, and then to pause. One that does not echo, as for a password, has still had the keys.
func (r *run) awaitOutput(ctx context.Context, f *script.Field, before string) error {
	shown, began := before, time.Now()
	for quiet := began.Add(outputStart); !r.quick && time.Now().Before(quiet) && time.Since(began) < reactionLimit; {
		state, err := f.State(ctx, false)
		if err == nil {
			err = async.Sleep(ctx, outputPause/4)
		}
		if err != nil {
			return context.Cause(ctx) // a terminal that has closed has had the keys
		}
		if state.Value != shown {
			shown, quiet = state.Value, time.Now().Add(outputPause)
		}
	}
	if shown == before && !r.quick {
		r.note("the keys arrived, but nothing that can be read has changed")
	}
	return nil
}
