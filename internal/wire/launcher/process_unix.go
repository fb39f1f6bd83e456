//go:build !windows

package launcher

import (
	"os"
	"os/exec"
	"syscall"
)

// passPipes gives the browser descriptors 3 and 4, and a process group of its
// own, so that Ctrl-C reaches only this program and kill reaches the children.
func passPipes(cmd *exec.Cmd, commands, replies *os.File) error {
	cmd.ExtraFiles = []*os.File{commands, replies}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return nil
}

func kill(browser *os.Process) {
	// Once the process has been waited for, its id may be another's.
	if browser.Signal(syscall.Signal(0)) == nil {
		_ = syscall.Kill(-browser.Pid, syscall.SIGKILL) // fails only if it has just gone
	}
}
