//go:build unix

package safefile_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/espai/espai/internal/safefile"
)

func TestOnlyNewFoldersAreMadePrivate(t *testing.T) {
	shared := t.TempDir()
	dir := filepath.Join(shared, "a", "b")
	file := filepath.Join(dir, "file")
	err := errors.Join(os.Chmod(shared, 0o755), safefile.MkdirPrivate(dir), safefile.MkdirPrivate(shared),
		safefile.Write(file, strings.NewReader("secret"), 0o600))
	if err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]fs.FileMode{shared: 0o755, filepath.Dir(dir): 0o700, dir: 0o700, file: 0o600} {
		if info, err := os.Stat(path); err != nil || info.Mode().Perm() != want {
			t.Errorf("%s: got %v, %v; want %v", path, info, err, want)
		}
	}
	if safefile.MkdirPrivate(file) == nil {
		t.Error("took a file for a folder")
	}
}
