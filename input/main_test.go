package input_test

import (
	"log"
	"testing"

	"github.com/espai/espai/input"
	"github.com/espai/espai/internal/testkit/must"
	"github.com/espai/espai/internal/testkit/testbrowser"
)

var (
	chromium *testbrowser.Browser
	site     *testbrowser.Site
)

func TestMain(m *testing.M) {
	if err := testbrowser.Main(m, func(b *testbrowser.Browser, s *testbrowser.Site) { chromium, site = b, s }); err != nil {
		log.Fatal(err)
	}
}

// open loads a page that has an array named seen, for its listeners to fill.
func open(t testing.TB, html string) *testbrowser.Session {
	t.Helper()
	return chromium.NewSession(t, site.Page("<meta charset=utf-8><script>seen = []</script>"+html))
}

func expect(t testing.TB, s *testbrowser.Session, expression, want string) {
	t.Helper()
	var got string
	if s.Eval("Promise.resolve("+expression+").then(String)", &got); got != want {
		t.Errorf("%s\n got %q\nwant %q", expression, got, want)
	}
}

func chord(t testing.TB, text string) input.Chord {
	t.Helper()
	chord, err := input.ParseChord(text)
	must.Do(t, err)
	return chord
}
