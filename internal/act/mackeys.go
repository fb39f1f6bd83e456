package act

import (
	"context"
	"slices"

	"github.com/espai/espai/input"
	"github.com/espai/espai/internal/script"
)

// asMeant returns the chord that does on the system goos what the caller means by this one.
// focused is asked only where that matters, and returns nil if no field has the focus.
func asMeant(goos, text string, focused func() *script.Field) string {
	chord, err := input.ParseChord(text)
	if goos != "darwin" || err != nil || chord.OnMac(true) == chord {
		return text
	}
	f := focused()
	if f == nil {
		return chord.OnMac(false).String()
	}
	if f.Entry.Sort == script.Terminal || mayBeTerminal(f) {
		return text // Control+c interrupts a program on every system
	}
	return chord.OnMac(slices.Contains([]script.Kind{script.Line, script.Lines, script.Rich, script.Code}, f.Kind)).String()
}

// focusedField returns the field that keys sent to e reach, or nil.
func focusedField(ctx context.Context, e *script.Element) *script.Field {
	e, err := e.OrFocused(ctx)
	if err != nil {
		return nil // the press itself will report what is wrong
	}
	f, _ := e.TextField(ctx) // likewise
	return f
}
