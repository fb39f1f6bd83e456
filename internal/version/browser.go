package version

import (
	"strconv"
	"strings"
)

// OldestChromium is the first whose DevTools protocol has all that espai relies on: the start of a
// navigation (134), a download's path (139), and whether a navigation became a download (140).
// The extension's manifest repeats it.
const OldestChromium = 140

// TooOld reports whether a version of Chromium, such as "139.0.7258.5", is before [OldestChromium].
func TooOld(chromium string) bool {
	major, _, _ := strings.Cut(strings.TrimSpace(chromium), ".")
	n, err := strconv.Atoi(major)
	return err == nil && n < OldestChromium
}
