package registry

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/espai/espai/internal/fault"
)

// Name returns what picks the host in [Choose]: its profile, or else its port.
func (in Instance) Name() string { return cmp.Or(in.Profile, strconv.Itoa(in.Port)) }

// Choose returns the host with this profile, in any letter case, or with this port. With no name it returns the only one.
// It does not guess among several, which may be signed in as different people: that is a browser.ErrAmbiguous, whose message lists them.
// A custom extension's host counts only if no other fits. If none fits, the error is a browser.ErrNotFound.
func Choose(hosts []Instance, name string) (Instance, error) {
	name = strings.TrimSpace(name)
	fits := slices.DeleteFunc(slices.Clone(hosts), func(in Instance) bool {
		return name != "" && !strings.EqualFold(in.Profile, name) && strconv.Itoa(in.Port) != name
	})
	if stock := slices.DeleteFunc(slices.Clone(fits), Instance.Custom); len(stock) > 0 {
		fits = stock
	}
	switch {
	case len(fits) == 1:
		return fits[0], nil
	case len(fits) > 1:
		return Instance{}, fault.Ambiguous.Errorf("several browsers are running, and nothing was done; name one by its profile or port: %s", describe(fits))
	case len(hosts) > 0:
		return Instance{}, fault.NotFound.Errorf("no running browser has the profile or port %q; these are running: %s", name, describe(hosts))
	}
	return Instance{}, fault.NotFound.Errorf("no host is running: open the browser that has espai's extension, or run `espai-host launch`")
}

func describe(hosts []Instance) string {
	texts := make([]string, len(hosts))
	for i, in := range hosts {
		texts[i] = fmt.Sprintf("%q (%s, port %d)", in.Name(), cmp.Or(in.Kind, "custom"), in.Port)
	}
	return strings.Join(texts, ", ")
}
