package netcap

import (
	"errors"
	"fmt"
	"math"
	"strings"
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

func TestShape(t *testing.T) {
	var table []string
	for i := range 5000 {
		table = append(table, fmt.Sprintf(`"u%d":{"age":%d}`, i, i))
	}
	for value, want := range map[string]string{
		`{"rows":[{"id":1,"tag":"a","in":[]},{"id":2,"tag":null,"in":[1,2]},{"id":3,"in":[1]}],"a b":true}`: `{rows:[3×{id:number,tag?:string|null,in:[0-2×number]}],"a b":boolean}`,
		"{" + strings.Join(table, ",") + "}":                  "{u0,u1,u2,…(5000 keys):{age:number}}",
		strings.Repeat("[", 5000) + strings.Repeat("]", 5000): strings.Repeat("[1×", 10) + "[…]" + strings.Repeat("]", 10),
	} {
		if got, err := shapeOf([]byte(value)); err != nil || got != want {
			t.Errorf("shape = %s, %v; want %s", got, err, want)
		}
	}
}

func TestPath(t *testing.T) {
	value, err := compact(`{ "rows": [{"id": 12345678901234567890123, "a/b": "\u00e9\ud83c"}], "n": 1.10 }`)
	if err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{"/rows/0/id": "12345678901234567890123", "/rows/0/a~1b": "\"é\ufffd\"", "/n": "1.10", "/": string(value)} {
		if got, err := valueAt(value, path); err != nil || string(got) != want {
			t.Errorf("%s = %s, %v", path, got, err)
		}
	}
	for path, want := range map[string]string{"/row": "rows, n", "/rows/1": "array of 1", "/n/x": "number", "rows": "JSON Pointer"} {
		if _, err := valueAt(value, path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v; want an error with %q", path, err, want)
		}
	}
}

func FuzzJSONQuestions(f *testing.F) {
	f.Add(`{"a":[1,{"b":null}],"a":2}`, "/a/1")
	f.Fuzz(func(t *testing.T, text, path string) {
		value, err := compact(text)
		if err != nil {
			return
		}
		if value, err = valueAt(value, path); err != nil {
			if !errors.Is(err, fault.NoMatch) && !errors.Is(err, fault.BadRequest) {
				t.Fatal(err)
			}
			return
		}
		if _, err := shapeOf(value); err != nil {
			t.Fatalf("the value %s has no shape: %v", value, err)
		}
	})
}
