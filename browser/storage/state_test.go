package storage

import (
	"bytes"
	"errors"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/espai/espai/internal/fault"
)

const sample = `{"cookies":[{"name":"a","value":"é","domain":".a.test","path":"/"}],
"origins":[{"origin":"https://a.test","localStorage":[{"name":"k","value":"v"}]}]}`

// Windows PowerShell saves redirected text as UTF-16.
func TestReadsUTF16(t *testing.T) {
	text, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(sample)
	if state, err := readState(strings.NewReader(text)); err != nil || state.Cookies[0].Value != "é" {
		t.Errorf("got %+v, %v", state, err)
	}
}

func FuzzState(f *testing.F) {
	f.Add([]byte(sample))
	f.Fuzz(func(t *testing.T, data []byte) {
		state, err := readState(bytes.NewReader(data))
		if err != nil {
			if !errors.Is(err, fault.BadValue) {
				t.Fatal(err)
			}
			return
		}
		named, _ := state.only([]string{"https://a.test"})
		for _, c := range named.Cookies {
			if domain := strings.ToLower(c.Domain); domain != "a.test" && domain != ".a.test" && domain != ".test" {
				t.Errorf("a cookie of %q would be loaded", c.Domain)
			}
		}
	})
}
