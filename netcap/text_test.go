package netcap

import (
	"errors"
	"math"
	"testing"

	"github.com/espai/espai/internal/fault"
)

func TestParseWindow(t *testing.T) {
	for text, want := range map[string]Window{"0:400": {0, 400}, ":5": {0, 5}, "7:": {7, math.MaxInt}, "1 : 2": {1, 2}} {
		if got, err := ParseWindow(text); err != nil || got != want {
			t.Errorf("ParseWindow(%q) = %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "400", "5:1", "-1:4", "a:b", "1:2:3", "0:99999999999999999999"} {
		if _, err := ParseWindow(text); !errors.Is(err, fault.BadRequest) {
			t.Errorf("ParseWindow(%q): %v", text, err)
		}
	}
}

func FuzzWindow(f *testing.F) {
	f.Add("1:3", "a🍋語b")
	f.Add("9:", "short")
	f.Fuzz(func(t *testing.T, spec, text string) {
		w, err := ParseWindow(spec)
		if err != nil {
			return
		}
		runes := []rune(text)
		want := string(runes[min(w.From, len(runes)):min(w.To, len(runes))])
		if got, length := w.of(string(runes)); got != want || got != string(runes) && length != len(runes) {
			t.Fatalf("%v of %q is %q of %d, want %q", w, text, got, length, want)
		}
	})
}
