//go:build unix

package install

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// inUse reports whether a browser runs on the folder. Its lock is a link to "MACHINE-PID", which outlives a crash.
func inUse(userDataDir string) bool {
	owner, _ := os.Readlink(filepath.Join(userDataDir, "SingletonLock"))
	pid, err := strconv.Atoi(owner[strings.LastIndex(owner, "-")+1:])
	return err == nil && pid > 0 && !errors.Is(unix.Kill(pid, 0), unix.ESRCH)
}
