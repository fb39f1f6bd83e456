//go:build darwin || linux

package guard

// Only macOS needs this. It builds on Linux so that it is tested there, on the same program.

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/netip"
	"os"
	"os/exec"
	"strconv"
	"time"
)

const lsofTimeout = 10 * time.Second

// lsof is the path of that program.
type lsof string

// sameUser looks for the client's socket among the open files of this user's processes.
func (path lsof) sameUser(client, server netip.AddrPort) (bool, error) {
	ctx, cancel := context.WithTimeout(context.Background(), lsofTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, string(path),
		"-n", "-P", "-w", "-Fn", // numbers, no warnings, one field a line
		"-a", "-u", strconv.Itoa(os.Geteuid()), fmt.Sprintf("-iTCP:%d", client.Port()), "-sTCP:ESTABLISHED")
	cmd.Env = []string{}
	out, err := cmd.Output()
	// The direction matters: the host's own end of the connection is listed too.
	if bytes.Contains(out, fmt.Appendf(nil, "\nn%s->%s\n", client, server)) {
		return true, nil
	}
	exit, exited := errors.AsType[*exec.ExitError](err)
	if err == nil || exited && exit.ExitCode() == 1 && len(exit.Stderr) == 0 { // 1 also means "none found"
		return false, nil
	}
	return false, fmt.Errorf("run %s: %w", path, err)
}
