package storage_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/espai/espai/browser/storage"
	"github.com/espai/espai/internal/fault"
)

func TestAStatePastItsLimitsIsRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "state.json")
	if err := errors.Join(os.WriteFile(path, nil, 0o600), os.Truncate(path, storage.MaxStateBytes+1)); err != nil {
		t.Fatal(err)
	}
	if _, err := storage.ReadFile(path); !errors.Is(err, fault.TooLarge) {
		t.Errorf("a large file: %v", err)
	}
	sites := slices.Repeat([]string{"https://a.test"}, storage.MaxSites+1)
	if _, err := storage.Save(t.Context(), nil, nil, sites...); err == nil || !strings.Contains(err.Error(), "50 sites") {
		t.Errorf("many sites: %v", err)
	}
}
