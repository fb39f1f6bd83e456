package jsonpart

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/espai/espai/internal/fault"
)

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
		if got, err := Read(strings.NewReader(value), "", 0); err != nil || got.Shape != want {
			t.Errorf("shape = %s, %v; want %s", got.Shape, err, want)
		}
	}
}

func TestPath(t *testing.T) {
	const document = `{ "rows": [0, {"id": 12345678901234567890123, "a/b": "\u00e9\ud83c"}], "n" : 1.10 }`
	read := func(path string, most int) (Part, error) {
		return Read(iotest.OneByteReader(strings.NewReader(document)), path, most)
	}
	row := "{\"id\":12345678901234567890123,\"a/b\":\"é\ufffd\"}"
	for path, want := range map[string]string{"/rows/1": row, "/rows/1/a~1b": "\"é\ufffd\"", "/n": "1.10", "/": `{"rows":[0,` + row + `],"n":1.10}`} {
		if got, err := read(path, len(want)); err != nil || string(got.Value) != want {
			t.Errorf("%s = %s, %v", path, got.Value, err)
		}
		if got, err := read(path, len(want)-1); err != nil || got.Value != nil || got.Shape == "" {
			t.Errorf("%s past its budget = %+v, %v", path, got, err)
		}
	}
	for path, want := range map[string]string{"/row": "rows, n", "/rows/2": "array of 2", "/n/x": "number", "rows": "JSON Pointer"} {
		if _, err := read(path, -1); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v; want an error with %q", path, err, want)
		}
	}
	for _, text := range []string{"", "<p>", `{"a":1`, `{"a":1} 2`} {
		if _, err := Read(strings.NewReader(text), "/a", -1); !errors.Is(err, ErrNotJSON) {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestAKeyTellsOfItsSecret(t *testing.T) {
	if got := Masked([]byte(`"hunter2"`), "/user/password"); !json.Valid(got) || strings.Contains(string(got), "hunter2") {
		t.Errorf("got %s", got)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(`{"a":[1,{"b":null}],"a":2}`, "/a/1")
	f.Fuzz(func(t *testing.T, text, path string) {
		part, err := Read(strings.NewReader(text), path, -1)
		if err == nil && (!json.Valid(part.Value) || part.Shape == "") || err != nil && fault.KindOf(err) == "" {
			t.Fatalf("got %+v, %v", part, err)
		}
	})
}
