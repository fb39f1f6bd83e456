package fault

import (
	"errors"
	"fmt"
	"testing"
)

func TestForAgents(t *testing.T) {
	list := Hint{Go: "Browser.Tabs", Agent: "GET /tabs"}
	closed := Gone.Errorf("the tab %q is closed; %w lists the others", "Browser.Tabs", list)
	for want, err := range map[string]error{
		`the tab "Browser.Tabs" is closed; GET /tabs lists the others`:          closed,
		`step 1: the tab "Browser.Tabs" is closed; GET /tabs lists the others`:  fmt.Errorf("step 1: %w", closed),
		`already: the tab "Browser.Tabs" is closed; GET /tabs lists the others`: fmt.Errorf("already: %w", ForAgents(closed)),
		"no hint in Browser.Tabs": Gone.Errorf("no hint in Browser.Tabs"),
	} {
		if got := ForAgents(err); got.Error() != want || !errors.Is(got, Gone) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if ForAgents(nil) != nil {
		t.Error("nil has become an error")
	}
}
