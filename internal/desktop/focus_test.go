package desktop

import (
	"testing"
	"time"
)

func TestFocus(t *testing.T) {
	editor, terminal, main, popup, none := &window{id: 1}, &window{id: 2}, &window{3, true}, &window{4, true}, &window{}
	type step struct {
		ms   int
		to   *window // nil is a hold
		want uint32
	}
	for name, steps := range map[string][]step{
		"news, then the raise":          {{0, editor, 0}, {5000, nil, 0}, {5050, none, 0}, {5060, main, 1}},
		"the raise, then news":          {{0, editor, 0}, {5000, main, 0}, {5020, popup, 0}, {5050, nil, 1}},
		"a popup over the browser":      {{0, main, 0}, {10, nil, 0}, {50, popup, 3}, {60, main, 0}},
		"the user went to the browser":  {{0, editor, 0}, {1000, main, 0}, {5000, nil, 0}},
		"the user goes there later":     {{0, editor, 0}, {1000, nil, 0}, {5000, main, 0}},
		"the user changes programs":     {{0, editor, 0}, {1000, nil, 0}, {1010, terminal, 0}, {1050, main, 2}},
		"the user cleared their screen": {{0, editor, 0}, {1000, none, 0}, {5000, nil, 0}, {5050, main, 0}},
	} {
		var f focus
		start := time.Now()
		for i, s := range steps {
			now := start.Add(time.Duration(s.ms) * time.Millisecond)
			var got uint32
			if s.to == nil {
				got = f.hold(now)
			} else {
				got = f.moved(*s.to, now)
			}
			if got != s.want {
				t.Errorf("%s: step %d activates %d, want %d", name, i, got, s.want)
			}
		}
	}
}

func TestARequestIsUndoneOnlyEarlyInAWatch(t *testing.T) {
	now := time.Now()
	for _, c := range []struct {
		watchers int
		left     time.Duration
		want     uint32
	}{{1, time.Second, 1}, {0, time.Second, 0}, {1, -time.Second, 0}} {
		f := focus{watchers: c.watchers, watchedUntil: now.Add(c.left)}
		f.moved(window{id: 1}, now)
		if got := f.requested(3, now); got != c.want {
			t.Errorf("%+v: activates %d", c, got)
		}
	}
}
