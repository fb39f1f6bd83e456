package input_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/espai/espai/input"
	"github.com/espai/espai/internal/fault"
)

func TestParseChord(t *testing.T) {
	for text, want := range map[string]string{
		"Enter": "Enter", "return": "Enter", "ESC": "Escape", "arrowdown": "ArrowDown", "f5": "F5", "\n": "Enter",
		"a": "a", "A": "A", "KeyA": "a", "é": "é", "🍋": "🍋", " ": "Space", "space": "Space", "Numpad1": "Numpad1",
		"+": "+", "Ctrl++": "Control++", "Shift+ ": "Shift+Space", "Control+,": "Control+,", "Shift": "Shift",
		"cmd+shift+z": "Shift+Meta+z", " Ctrl + Tab ": "Control+Tab", "Ctrl + +": "Control++",
	} {
		if chord, err := input.ParseChord(text); err != nil || chord.String() != want {
			t.Errorf("ParseChord(%q) = %q, %v; want %q", text, chord, err, want)
		}
	}
}

func TestBadInputNamesTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"Entr": `"Enter"`, "Control+Bakspace": `"Backspace"`, "Contrl+a": `"Control"`, "a+b": "unknown modifier",
		"": "no key", "Control+": `"Control"`, "hello world": "use type", "\x00": "unknown key",
	} {
		if _, err := input.ParseChord(text); !errors.Is(err, fault.BadRequest) || !strings.Contains(err.Error(), want) {
			t.Errorf("ParseChord(%q): %v; want a bad request with %s", text, err, want)
		}
	}
	if _, err := input.ParseButton("centre"); !errors.Is(err, fault.BadRequest) {
		t.Errorf("ParseButton: %v", err)
	}
}

func FuzzParseChord(f *testing.F) {
	for _, seed := range []string{"Control+a", "++", "Shift+ ", "ControlOrMeta+Numpad5", "\xff", "\u00a0", "\u212a"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		chord, err := input.ParseChord(text)
		if err != nil {
			if !errors.Is(err, fault.BadRequest) {
				t.Fatalf("%q: %v is no bad request", text, err)
			}
			return
		}
		if again, err := input.ParseChord(chord.String()); err != nil || again != chord {
			t.Fatalf("%q is written %q, which reads as %q, %v", text, chord, again, err)
		}
	})
}
