package launcher

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"
)

// passPipes names the pipes by their handles, since Windows has no descriptors 3 and 4.
func passPipes(cmd *exec.Cmd, commands, replies *os.File) error {
	handles := []syscall.Handle{syscall.Handle(commands.Fd()), syscall.Handle(replies.Fd())}
	for _, handle := range handles {
		if err := syscall.SetHandleInformation(handle, syscall.HANDLE_FLAG_INHERIT, syscall.HANDLE_FLAG_INHERIT); err != nil {
			return fmt.Errorf("share a pipe with the browser: %w", err)
		}
	}
	cmd.Args = append(cmd.Args, fmt.Sprintf("--remote-debugging-io-pipes=%d,%d", handles[0], handles[1]))
	cmd.SysProcAttr = &syscall.SysProcAttr{AdditionalInheritedHandles: handles, CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
	return nil
}

// kill ends the main process, and its children follow.
func kill(browser *os.Process) {
	_ = browser.Kill() // fails only if it has just gone
}
