package fault

import (
	"errors"
	"fmt"
	"io/fs"
	"syscall"
)

// DiskAdvice says why the system goos refused a program the use of a file, and what the
// user can do about it. It is empty for any other error.
func DiskAdvice(goos, program string, err error) string {
	switch {
	case errors.Is(err, syscall.EROFS):
		return "That file system is read-only: make it writable, or give " + program + " a home folder that is"
	case goos == "darwin" && errors.Is(err, syscall.EPERM): // a file's own mode gives EACCES
		return "macOS keeps " + program + " out of that folder: allow it in System Settings, Privacy & Security, " +
			"under Files & Folders or Full Disk Access"
	case errors.Is(err, fs.ErrPermission):
		return "This user is denied access there: check the owner and the permissions"
	}
	return ""
}

// WithDiskAdvice adds the [DiskAdvice] to an error that has any.
func WithDiskAdvice(goos, program string, err error) error {
	if advice := DiskAdvice(goos, program, err); advice != "" {
		return fmt.Errorf("%w. %s", err, advice)
	}
	return err
}
