package registry_test

import (
	"errors"
	"testing"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/registry"
)

func TestChooseDoesNotGuess(t *testing.T) {
	work := registry.Instance{Port: 1, Kind: registry.Extension, Profile: "Work"}
	older := registry.Instance{Port: 2, Kind: registry.Extension}
	custom := registry.Instance{Port: 3, Kind: registry.Extension, Origin: "chrome-extension://other/", Profile: "mine"}
	all := []registry.Instance{work, older, custom}
	for _, c := range []struct {
		hosts []registry.Instance
		name  string
		port  int
		err   error
	}{
		{all, "", 0, fault.Ambiguous},
		{all, " work", 1, nil},
		{all, "2", 2, nil},
		{all, "mine", 3, nil},
		{all[1:], "", 2, nil},
		{all[:1], "home", 0, fault.NotFound},
		{[]registry.Instance{work, {Port: 4, Profile: "work"}}, "Work", 0, fault.Ambiguous},
		{nil, "", 0, fault.NotFound},
	} {
		if got, err := registry.Choose(c.hosts, c.name); got.Port != c.port || !errors.Is(err, c.err) {
			t.Errorf("%q of %v: got port %d, %v", c.name, c.hosts, got.Port, err)
		}
	}
}
