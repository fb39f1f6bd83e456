// Package vault gets the value of a secret that the user has named, and says where it may go.
package vault

import (
	"bytes"
	"context"
	"errors"
	"os/exec"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/sitelist"
)

const (
	// commandLimit leaves time to unlock a password manager, within a call's default deadline.
	commandLimit = 20 * time.Second
	maxValue     = 2048
)

// Entry is a secret as the user has described it.
type Entry struct {
	Name    string
	Sites   []string
	Value   string
	Command []string
}

// Secret is an [Entry] with its value.
type Secret struct {
	Entry
	sites *sitelist.List
}

// Open checks the entry, and runs its command if it has one. No error holds any of the command's arguments or output.
func Open(ctx context.Context, entry Entry) (*Secret, error) {
	bad := func(why string) error {
		return fault.BadValue.Errorf("nothing was entered, because the secret %q %s; the user must mend [secrets.%[1]s] in the settings", entry.Name, why)
	}
	sites, err := sitelist.New(entry.Sites, nil)
	switch {
	case len(entry.Sites) == 0 || err != nil:
		return nil, bad("needs a list of sites")
	case (entry.Value == "") == (len(entry.Command) == 0):
		return nil, bad("needs either a value or a command")
	case entry.Value == "":
		if entry.Value, err = run(ctx, entry.Command); err != nil {
			return nil, bad("has a command that " + err.Error())
		}
	}
	if len(entry.Value) > maxValue || !utf8.ValidString(entry.Value) {
		return nil, bad("is not UTF-8 text of at most 2,048 bytes")
	}
	return &Secret{entry, sites}, nil
}

// Check refuses an origin that is none of the secret's sites. One that is no web site, as a sandboxed frame's, never is.
func (s *Secret) Check(origin string) error {
	if (strings.HasPrefix(origin, "https://") || strings.HasPrefix(origin, "http://")) && s.sites.Allows(origin) {
		return nil
	}
	return fault.NotAllowed.Errorf("the secret %q goes only into a field on %s, and this field is on %.100s; nothing was entered. "+
		"Only the user can change that, with sites under [secrets.%[1]s] in the settings", s.Name, strings.Join(s.Sites, " or "), origin)
}

// run returns the first line of a command's output: password managers put notes on the others.
func run(ctx context.Context, command []string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, commandLimit)
	defer cancel()
	var out head
	cmd := exec.CommandContext(ctx, command[0], command[1:]...) //nolint:gosec // the user's own setting
	cmd.Stdout, cmd.WaitDelay = &out, 200*time.Millisecond      // an agent that it starts may keep the pipe
	err := cmd.Run()
	line, _, _ := bytes.Cut(out.kept, []byte("\n"))
	value := strings.TrimPrefix(strings.TrimSuffix(string(line), "\r"), "\ufeff")
	exit, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case ctx.Err() != nil:
		return "", errors.New("did not end in time, and may be waiting to be unlocked")
	case exited:
		return "", errors.New("failed with " + exit.String())
	case err != nil && !errors.Is(err, exec.ErrWaitDelay):
		return "", errors.New("could not be started (a browser's PATH may lack it: give its full path)")
	case strings.TrimSpace(value) == "":
		return "", errors.New("printed nothing on its first line")
	}
	return value, nil
}

// head keeps the start of what is written to it.
type head struct{ kept []byte }

func (h *head) Write(p []byte) (int, error) {
	h.kept = append(h.kept, p[:min(len(p), 2*maxValue-len(h.kept))]...)
	return len(p), nil
}
