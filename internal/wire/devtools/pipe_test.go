package devtools_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/espai/espai/internal/wire/devtools"
)

// The transport itself is tested by transporttest, in browser/transport.

func ExamplePipe() {
	fromBrowser := io.NopCloser(strings.NewReader(`{"id":1,"result":{}}` + "\x00"))
	message, err := devtools.Pipe(fromBrowser, nil).Read()
	fmt.Println(string(message), err)
	// Output: {"id":1,"result":{}} <nil>
}

func FuzzPipe(f *testing.F) {
	f.Add([]byte("{}\x00\x00unfinished"))
	f.Add([]byte(strings.Repeat("x", 64<<10) + "\x00"))
	f.Fuzz(func(t *testing.T, input []byte) {
		conn := devtools.Pipe(io.NopCloser(bytes.NewReader(input)), nil)
		messages := bytes.Split(input, []byte{0})
		for _, want := range messages[:len(messages)-1] {
			if got, err := conn.Read(); err != nil || !bytes.Equal(got, want) {
				t.Fatalf("got %q, %v; want %q", got, err, want)
			}
		}
		if _, err := conn.Read(); !errors.Is(err, io.EOF) {
			t.Errorf("got %v, want EOF", err)
		}
	})
}
