//go:build unix

package install

import (
	"bytes"

	"golang.org/x/sys/unix"

	"github.com/espai/espai/internal/safefile"
)

const executableSuffix = ""

// writeExecutable leaves a running host its old file, which it keeps until it exits.
func writeExecutable(path string, program []byte) error {
	return safefile.Write(path, bytes.NewReader(program), 0o755)
}

func removeExecutable(path string) error { return remove(path) }

// mayExecute also fails on a file system that is mounted noexec.
func mayExecute(path string) error { return unix.Access(path, unix.X_OK) }
