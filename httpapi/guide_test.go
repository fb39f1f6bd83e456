package httpapi

import (
	"strings"
	"testing"
)

func TestOnlyWindowsGetsItsShells(t *testing.T) {
	for goos, windows := range map[string]bool{"windows": true, "darwin": false, "linux": false} {
		guide := guideOn(goos)
		if strings.Contains(guide, "function e {") != windows || strings.Contains(guide, "-d @-") != windows {
			t.Errorf("the guide for %s has the wrong shells", goos)
		}
		if strings.Count(guide, "e() {") != 1 || strings.Count(guide, "```")%2 != 0 || !strings.Contains(guide, "e /tabs -d") {
			t.Errorf("the guide for %s is garbled:\n%.1500s", goos, guide)
		}
	}
}
