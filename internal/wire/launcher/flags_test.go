package launcher

import (
	"slices"
	"testing"
)

func TestOnlyRootLosesTheSandbox(t *testing.T) {
	for _, root := range []bool{false, true} {
		if got := flags(Options{}, "/profile", root); slices.Contains(got, "--no-sandbox") != root {
			t.Errorf("root is %v, and the flags are %v", root, got)
		}
	}
}
