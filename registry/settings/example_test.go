package settings_test

import (
	"fmt"

	"github.com/espai/espai/registry/settings"
)

func Example() {
	// A host calls Load on a settings.File instead, each time it needs a value.
	s := settings.Parse([]byte("[fetch]\nmax_bytes = 1000\n[search]\nprovider = 'bravo'\n"), nil)
	fetch, err := s.Fetch()
	fmt.Println(fetch.MaxBytes, err)
	fmt.Println(s.Mistakes[0])
	// Output:
	// 1000 <nil>
	// settings.toml line 4: search.provider must be one of auto, native, brave, duckduckgo
}
