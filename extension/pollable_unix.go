//go:build unix

package extension

import (
	"io"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// pollable replaces stdin, if that is a pipe, with a file that Go's poller waits for. After each read that
// blocks a thread instead, the runtime's monitor wakes some seventy times, which was half the work of a call.
func pollable(in io.Reader) io.Reader {
	if info, err := os.Stdin.Stat(); in != io.Reader(os.Stdin) || err != nil || info.Mode()&fs.ModeNamedPipe == 0 {
		return in
	}
	fd, err := unix.FcntlInt(os.Stdin.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return in
	}
	_ = unix.SetNonblock(fd, true) // a file that blocks is only slower
	return os.NewFile(uintptr(fd), os.Stdin.Name())
}
