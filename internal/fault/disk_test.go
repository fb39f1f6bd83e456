package fault_test

import (
	"errors"
	"io/fs"
	"strings"
	"syscall"
	"testing"

	"github.com/espai/espai/internal/fault"
)

func TestDiskAdvice(t *testing.T) {
	for _, test := range []struct {
		goos  string
		cause error
		ends  string
	}{
		{"darwin", syscall.EPERM, "Full Disk Access"},
		{"darwin", syscall.EACCES, "the permissions"},
		{"linux", syscall.EPERM, "the permissions"},
		{"windows", fs.ErrPermission, "the permissions"},
		{"linux", syscall.EROFS, "give espai-host a home folder that is"},
		{"darwin", fs.ErrNotExist, "file does not exist"},
	} {
		err := fault.WithDiskAdvice(test.goos, "espai-host", &fs.PathError{Op: "open", Path: "a.pdf", Err: test.cause})
		if !errors.Is(err, test.cause) || !strings.HasSuffix(err.Error(), test.ends) {
			t.Errorf("%v on %s: got %q, want it to end in %q", test.cause, test.goos, err, test.ends)
		}
	}
}
