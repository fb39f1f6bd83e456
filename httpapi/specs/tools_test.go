package specs_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/espai/espai/httpapi/specs"
)

func TestFiftySpecsAreTools(t *testing.T) {
	repository := t.TempDir()
	dir := filepath.Join(repository, ".unsurf", "directory")
	err := os.MkdirAll(dir, 0o700)
	for i := 0; i < 51 && err == nil; i++ {
		err = os.WriteFile(filepath.Join(dir, fmt.Sprint(i, ".json")), fmt.Appendf(nil, `{"version":"v0","name":"s%d","target":{"url":"https://example.com/"}}`, i), 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	tools, notes := specs.Tools(t.Context(), repository)
	if len(tools) != 1+50 || !strings.Contains(fmt.Sprint(notes), "only 50 of 51") {
		t.Fatalf("%d tools, and the notes %q", len(tools), notes)
	}
	if step, err := tools[0].Step(nil); err != nil || step.Command != "lookup" {
		t.Errorf("the directory tool with no arguments: %+v, %v", step, err)
	}
}
