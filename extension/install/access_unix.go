//go:build unix

package install

import "golang.org/x/sys/unix"

// mayWrite tells without writing, also of a file system that is mounted read-only.
func mayWrite(dir string) error { return unix.Access(dir, unix.W_OK) }
