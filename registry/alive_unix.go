//go:build unix

package registry

import (
	"errors"

	"golang.org/x/sys/unix"
)

const errRefused = unix.ECONNREFUSED

func processGone(pid int) bool { return errors.Is(unix.Kill(pid, 0), unix.ESRCH) }
