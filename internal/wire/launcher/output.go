package launcher

import (
	"bytes"

	"github.com/espai/espai/internal/fault"
)

// refusals are what a browser prints when it will not be driven. After the first two it runs on, and never answers.
var refusals = []struct {
	text string
	err  error
}{
	{"remote debugging is disallowed by the system admin", fault.NotAllowed.Errorf(
		"is managed, and its policy RemoteDebuggingAllowed forbids a launch: ask its administrator")},
	{"remote debugging requires a non-default data directory", fault.BadValue.Errorf(
		"refuses a launch on its default profile: give another folder, or run espai-host install to use that profile through the extension")},
	{"Missing X server or $DISPLAY", fault.BrowserGone.Errorf(
		"has no display for its window: launch it headless, or set DISPLAY, which an MCP client passes on only if its configuration names it")},
}

func refusalIn(output []byte) error {
	for _, refusal := range refusals {
		if bytes.Contains(output, []byte(refusal.text)) {
			return refusal.err
		}
	}
	return nil
}

// tail keeps the end of a browser's stderr, or the part with a refusal.
type tail struct {
	text    []byte
	refuse  func(error) // ends the start
	refused bool
}

func (t *tail) Write(p []byte) (int, error) {
	if t.refused {
		return len(p), nil
	}
	t.text = append(t.text, p...)
	if err := refusalIn(t.text); err != nil {
		t.refused = true
		t.refuse(err)
	} else {
		t.text = t.text[max(0, len(t.text)-tailSize):]
	}
	return len(p), nil
}
