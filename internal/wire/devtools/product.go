package devtools

import (
	"slices"
	"strings"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/version"
)

// checkProduct refuses a browser that is too old. Only these products count their versions as Chromium does.
func checkProduct(product string) error {
	name, number, _ := strings.Cut(product, "/")
	if slices.Contains([]string{"Chrome", "HeadlessChrome", "Edg"}, name) && version.TooOld(number) {
		return fault.Unsupported.Errorf("the browser is too old: it is %.40s, and espai needs version %d or later; update it", product, version.OldestChromium)
	}
	return nil
}
