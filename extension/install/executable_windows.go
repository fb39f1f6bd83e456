package install

import (
	"bytes"
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/espai/espai/internal/safefile"
)

const executableSuffix = ".exe"

// Windows lets a running program be renamed, but neither replaced nor deleted.
const retiredSuffix = ".retired-"

func writeExecutable(path string, program []byte) error {
	defer removeRetired(path)
	write := func() error { return safefile.Write(path, bytes.NewReader(program), 0o755) }
	if !exists(path) {
		return write()
	}
	retired := path + retiredSuffix + rand.Text()
	if err := os.Rename(path, retired); err != nil {
		return err
	}
	if err := write(); err != nil {
		return errors.Join(err, os.Rename(retired, path))
	}
	return nil
}

// removeExecutable moves a running host, which may be this very program, to the temporary folder.
func removeExecutable(path string) error {
	removeRetired(path)
	if remove(path) == nil {
		return nil
	}
	return os.Rename(path, filepath.Join(os.TempDir(), filepath.Base(path)+retiredSuffix+rand.Text()))
}

// removeRetired deletes the older hosts that have exited by now.
func removeRetired(path string) {
	dir, name := filepath.Split(path)
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), name+retiredSuffix) {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}

// mayExecute has nothing to ask: Windows has no such mode bit.
func mayExecute(string) error { return nil }
