// Package installed runs espai the way a user has it: built, installed into a
// scratch HOME, and started by a real Chromium through the extension.
package installed

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/espai/espai/internal/testkit/testbrowser"
	"github.com/espai/espai/registry"
)

// Build builds one of the module's programs, such as "cmd/espai-host", into dir, and returns its path.
func Build(ctx context.Context, program, dir string) (string, error) {
	path := filepath.Join(dir, filepath.Base(program))
	if out, err := exec.CommandContext(ctx, "go", "build", "-o", path, "github.com/espai/espai/"+program).CombinedOutput(); err != nil {
		return "", fmt.Errorf("building %s: %w\n%s", program, err, out)
	}
	return path, nil
}

// Home is a scratch HOME.
type Home string

// Command returns a command that runs with this HOME.
func (h Home) Command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env = append(os.Environ(), testbrowser.Env(string(h))...)
	return cmd
}

// Install runs a host's install command, for a user who has run Chromium before.
func (h Home) Install(ctx context.Context, program string) error {
	if err := os.MkdirAll(testbrowser.ProfileDir(string(h)), 0o700); err != nil {
		return err
	}
	if out, err := h.Command(ctx, program, "install").CombinedOutput(); err != nil {
		return fmt.Errorf("installing: %w\n%s", err, out)
	}
	return nil
}

// Registry returns the HOME's espai.toml.
func (h Home) Registry() registry.File { return registry.File(filepath.Join(string(h), "espai.toml")) }

// Await returns the first listed host that match accepts, once there is one.
func (h Home) Await(ctx context.Context, match func(registry.Instance) bool) (found registry.Instance, err error) {
	err = Until(ctx, "a host in espai.toml", func() bool {
		hosts, _ := h.Registry().List(ctx) // ctx ends the wait
		for _, found = range hosts {
			if match(found) {
				return true
			}
		}
		return false
	})
	return found, err
}

// Until waits for something that gives no sign of happening, such as another process's exit.
func Until(ctx context.Context, what string, holds func() bool) error {
	for tick := time.Tick(20 * time.Millisecond); !holds(); {
		select {
		case <-tick:
		case <-ctx.Done():
			return fmt.Errorf("waiting for %s: %w", what, ctx.Err())
		}
	}
	return nil
}

// Host is an installed host, and the browser that started it.
type Host struct {
	registry.Instance
	Home   Home
	Chrome *testbrowser.Browser
}

// Start installs program into home, an empty folder, starts Chromium, and waits for the host. The caller must close Chrome.
func Start(ctx context.Context, program string, home Home, options testbrowser.Options) (*Host, error) {
	if err := home.Install(ctx, program); err != nil {
		return nil, err
	}
	options.InstalledHome = string(home)
	chrome, err := testbrowser.Start(options)
	if err != nil {
		return nil, err
	}
	instance, err := home.Await(ctx, func(registry.Instance) bool { return true })
	if err != nil {
		return nil, errors.Join(err, chrome.Close())
	}
	return &Host{instance, home, chrome}, nil
}
