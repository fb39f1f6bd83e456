package act

import (
	"testing"

	"github.com/espai/espai/internal/script"
)

func TestEditingKeysDoWhatTheCallerMeant(t *testing.T) {
	line, cell := &script.Field{Kind: script.Line}, &script.Field{Kind: script.Cell}
	editor := &script.Field{Kind: script.Code, Entry: script.Entry{Sort: script.Editor}}
	terminal := &script.Field{Kind: script.Code, Entry: script.Entry{Sort: script.Terminal}}
	for _, test := range []struct {
		goos, chord string
		focused     *script.Field
		want        string
	}{
		{"darwin", "Control+a", line, "Meta+a"},
		{"darwin", "ctrl+A", nil, "Meta+a"},
		{"darwin", "Control+c", cell, "Meta+c"},
		{"darwin", "Control+y", editor, "Shift+Meta+z"},
		{"darwin", "Control+Shift+Z", editor, "Shift+Meta+z"},
		{"darwin", "Control+Backspace", line, "Alt+Backspace"},
		{"darwin", "Shift+Control+Left", line, "Alt+Shift+ArrowLeft"},
		{"darwin", "Control+End", editor, "Meta+ArrowDown"},
		{"darwin", "Control+End", cell, "Control+End"},
		{"darwin", "Control+c", terminal, "Control+c"},
		{"darwin", "Control+z", &script.Field{Kind: script.Code}, "Control+z"},
		{"darwin", "Control+Enter", line, "Control+Enter"},
		{"darwin", "Control+Alt+a", line, "Control+Alt+a"},
		{"linux", "Control+a", line, "Control+a"},
		{"windows", "Control+End", line, "Control+End"},
	} {
		if got := asMeant(test.goos, test.chord, func() *script.Field { return test.focused }); got != test.want {
			t.Errorf("%s on %s in %+v: got %s, want %s", test.chord, test.goos, test.focused, got, test.want)
		}
	}
}
