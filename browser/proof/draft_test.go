package proof

import (
	"fmt"
	"testing"
)

func TestWhatARecordingAsserts(t *testing.T) {
	const start = "https://shop.example/new"
	for _, c := range []struct{ name, address, first, last, now, want string }{
		{"a new echo", start, "", "", "Saved Blue Tea", "last [Saved {{item}}]"},
		{"an echo in other letters", start, "", "", "Saved BLUE TEA", "last [Saved {{item}}]"},
		{"one more of a row", start, "Blue Tea", "Blue Tea", "Blue Tea\nBlue Tea", "last [{{item}}]"},
		{"a value that was there already", start, "Blue Tea 1", "Blue Tea 1", "Blue Tea 2", " []"},
		{"what an earlier step showed", start, "", "Blue Tea", "Blue Tea", "first [{{item}}]"},
		{"a mail address", start, "", "", "Sent to ann@example.org", "last [Sent to]"},
		{"a slug of a value", "https://shop.example/teas/blue-tea", "", "", "", "first [^https?://[^/]+/teas/[^/?#]+([?#]|$)]"},
	} {
		d := &draft{Spec: &Spec{Target: Site{URL: start}}, hidden: &secrets{}, echoes: []echo{{value: "Blue Tea", placeholder: "{{item}}"}}}
		caveat := d.assert(c.address, c.now, c.first, c.last)
		var asserted []string
		for _, a := range d.Assert {
			asserted = append(asserted, a.Value+a.Pattern)
		}
		if got := fmt.Sprint(d.NewSince, " ", asserted); got != c.want || (caveat == "") != (d.NewSince == lastStep) {
			t.Errorf("%s: %s (%s), want %s", c.name, got, caveat, c.want)
		}
	}
}
