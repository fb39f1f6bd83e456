package script

import (
	"os/exec"
	"testing"
)

// Telling a clock from an action's effect depends on timing, so it is tested under Node with a fake clock.
func TestTicks(t *testing.T) {
	if output, err := exec.CommandContext(t.Context(), "node", "testdata/ticks.mjs").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}
