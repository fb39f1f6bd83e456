// Package launcher starts a browser and drives it over the DevTools pipe, which opens no port.
package launcher

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/browser"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/wire/devtools"
)

const (
	startTimeout = time.Minute
	// exitGrace is how long a browser has to save its profile before it is killed.
	exitGrace = 5 * time.Second
	// childGrace is how long to wait for the browser's children, which share its stderr.
	childGrace = 2 * time.Second
	tailSize   = 2 << 10
)

// Options say which browser to start, and how. The zero value is a headless
// browser with a throwaway profile.
type Options struct {
	Path    string   // the executable; empty means Find
	Headed  bool     // show a window
	Profile string   // a user data directory, which is kept
	Flags   []string // these come last, so they override the launcher's own
	Env     []string // KEY=value, added to this process's environment
}

// Browser is a running browser, and a transport.Transport to it.
type Browser struct {
	*devtools.Transport

	cmd       *exec.Cmd
	stderr    tail
	exited    chan struct{}
	throwaway string // the profile to remove
	downloads string // the folder to remove if it is still empty
	stop      func() error
}

// Launch starts a browser with one blank tab. ctx bounds only the start.
// The browser exits when this process does, since its pipe then closes.
func Launch(ctx context.Context, opts Options) (_ *Browser, err error) {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	if opts.Path == "" {
		if opts.Path, err = Find(); err != nil {
			return nil, err
		}
	}
	ctx, refuse := context.WithCancelCause(ctx)
	defer refuse(nil)
	b := &Browser{exited: make(chan struct{}), stderr: tail{refuse: refuse}}
	b.stop = sync.OnceValue(b.end)
	if opts.Profile == "" {
		if b.throwaway, err = os.MkdirTemp("", "espai-profile-"); err != nil {
			return nil, fmt.Errorf("make a profile for the browser: %w", err)
		}
	}
	profile, err := filepath.Abs(cmp.Or(opts.Profile, b.throwaway))
	var conn devtools.Conn
	if err == nil {
		conn, err = b.start(opts, profile)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("start %s: %w", opts.Path, err), os.RemoveAll(b.throwaway))
	}
	if b.Transport, err = devtools.New(ctx, conn); err == nil {
		err = b.WaitForTab(ctx)
	}
	if err != nil {
		if ctx.Err() != nil {
			kill(b.cmd.Process)
		}
		stopErr := b.stop()
		return nil, errors.Join(b.startError(opts, err), stopErr)
	}
	return b, nil
}

// SaveDownloadsIn has the browser save downloads in a folder, which is made if need be. "" is a new temporary one.
func (b *Browser) SaveDownloadsIn(ctx context.Context, folder string) (err error) {
	if folder == "" {
		folder, err = os.MkdirTemp("", "espai-downloads-")
		b.downloads = folder
	} else if folder, err = filepath.Abs(folder); err == nil {
		err = os.MkdirAll(folder, 0o700)
	}
	if err != nil {
		return fmt.Errorf("make the folder for downloads: %w", err)
	}
	return b.Transport.SaveDownloadsIn(ctx, folder)
}

// PID returns the id of the browser's main process.
func (b *Browser) PID() int { return b.cmd.Process.Pid }

// Exited is closed once the browser's process has ended.
func (b *Browser) Exited() <-chan struct{} { return b.exited }

// Close ends the browser and the transport, and removes a throwaway profile.
// Downloads stay.
func (b *Browser) Close() error { return b.stop() }

func (b *Browser) start(opts Options, profile string) (devtools.Conn, error) {
	commands, toBrowser, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer commands.Close() // the browser has its own copy
	fromBrowser, replies, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, toBrowser.Close())
	}
	defer replies.Close() // the browser has its own copy
	conn := devtools.Pipe(fromBrowser, toBrowser)

	b.cmd = exec.Command(opts.Path, flags(opts, profile, runtime.GOOS, os.Geteuid() == 0)...) //nolint:gosec,noctx // the caller chooses the browser, and Close ends it
	b.cmd.Env = append(os.Environ(), opts.Env...)
	b.cmd.Stderr = &b.stderr
	b.cmd.WaitDelay = childGrace
	if err = passPipes(b.cmd, commands, replies); err == nil {
		err = b.cmd.Start()
	}
	if err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	go func() {
		defer close(b.exited)
		_ = b.cmd.Wait() // ProcessState has the outcome
	}()
	return conn, nil
}

func flags(opts Options, profile, goos string, root bool) []string {
	all := []string{"--remote-debugging-pipe", "--user-data-dir=" + profile, "--no-first-run", "--no-default-browser-check"}
	if opts.Profile == "" {
		// A profile that is thrown away needs no updates, and must not ask for the keyring.
		all = append(all, "--disable-background-networking", "--disable-component-update", "--disable-sync",
			"--password-store=basic", "--use-mock-keychain")
	}
	if goos == "windows" {
		// Chrome that an administrator starts, and Edge under a compatibility layer, would start anew without
		// the pipes. Edge would also sign a new profile in to the user's Windows account.
		all = append(all, "--do-not-de-elevate", "--edge-skip-compat-layer-relaunch", "--disable-features=msImplicitSignin")
	}
	if !opts.Headed {
		all = append(all, "--headless", "--window-size=1280,860")
	}
	if root {
		all = append(all, "--no-sandbox") // Chromium does not start as root without it
	}
	return append(append(all, opts.Flags...), "about:blank")
}

func (b *Browser) end() error {
	ctx, cancel := context.WithTimeout(context.Background(), exitGrace)
	defer cancel()
	var err error
	if b.Transport != nil {
		_ = b.Call(ctx, browser.Close.Method, nil, nil) // it may exit before it answers
		err = b.Transport.Close()
	}
	select {
	case <-b.exited:
	case <-ctx.Done():
		kill(b.cmd.Process)
		<-b.exited
	}
	if b.downloads != "" {
		_ = os.Remove(b.downloads) // it stays if it holds anything
	}
	return errors.Join(err, os.RemoveAll(b.throwaway))
}

// startError explains a failed start, once the process has ended.
func (b *Browser) startError(opts Options, cause error) error {
	output := ""
	if text := strings.TrimSpace(strings.ToValidUTF8(string(b.stderr.text), "")); text != "" {
		output = "; its last output:\n" + text
	}
	if refusal := refusalIn(b.stderr.text); refusal != nil {
		return fmt.Errorf("%s %w", opts.Path, refusal)
	}
	if !errors.Is(cause, fault.BrowserGone) {
		return fmt.Errorf("%s did not get ready: %w%s", opts.Path, cause, output)
	}
	hint := ""
	if opts.Profile != "" {
		hint = "; if another browser has " + opts.Profile + " open, close that one"
	}
	return fault.BrowserGone.Errorf("%s ended as it started (%s)%s%s", opts.Path, b.cmd.ProcessState, hint, output)
}
