// Package testbrowser gives tests a real Chromium, with a scratch HOME and no
// network but loopback, and a site for it to visit.
//
// For one test, call [New]. To share a browser among a package's tests, call
// [Start] and [Browser.Close] in TestMain, and give each test a tab.
package testbrowser

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/wire/launcher"
)

// Timeout bounds each wait in this package. Only a failing test reaches it.
const Timeout = time.Minute

// Via is the way that a test reaches the browser.
type Via string

// The ways in.
const (
	// Extension is the real extension over real native messaging. It is the default.
	Extension Via = "extension"
	// Pipe is the DevTools pipe, with no extension loaded.
	Pipe Via = "pipe"
)

// Options configure a browser. The zero value is headless, through the extension.
type Options struct {
	Via          Via
	Headed       bool     // on an Xvfb display of its own
	Managed      bool     // and under a window manager, without which no window can be minimised
	NoFileAccess bool     // turn off the extension's "Allow access to file URLs"
	DebugPort    bool     // also listen on a port: see [Browser.Endpoint]
	Extensions   []string // folders of other extensions to load beside espai's
	Flags        []string // more flags for Chromium
	// InstalledHome is a HOME where `espai-host install` has run, with its
	// profile in [ProfileDir]. Chromium loads that extension, which starts that
	// host, and Browser.Transport is nil. Close leaves the folder.
	InstalledHome string
}

// Browser is a running Chromium.
type Browser struct {
	// Transport is the way in that Options.Via chose.
	Transport transport.Transport
	// CDP is the browser-level pipe and the process, for injecting faults from
	// outside. Via Pipe it is Transport too; otherwise its tab ids are its own.
	CDP *launcher.Browser
	// Home is the browser's HOME. Downloads go beneath it.
	Home string

	opts    Options
	display string
	hosts   *hostListener
	cleanup []func() error

	mu       sync.Mutex
	sessions map[sessionKey]*Session
}

// ProfileDir returns Chromium's user data directory under a HOME.
func ProfileDir(home string) string { return filepath.Join(home, ".config", "chromium") }

// ExtensionDir returns the extension's folder under a HOME.
func ExtensionDir(home string) string { return filepath.Join(home, "espai", "extension") }

// Env returns the variables that confine a process to a HOME.
func Env(home string) []string {
	return []string{"HOME=" + home, "XDG_CONFIG_HOME=" + filepath.Join(home, ".config"), "XDG_CACHE_HOME=" + filepath.Join(home, ".cache")}
}

// QuietFlags returns the flags that keep Chromium on loopback.
func QuietFlags() []string {
	return []string{
		"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
		"--no-proxy-server", "--disable-quic", "--disable-sync",
		"--disable-background-networking", "--disable-component-update",
		// Preloading the address bar's pages is two thirds of what a start costs.
		"--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,PreloadTopChromeWebUI,InitialWebUI,WebUIReloadButton",
	}
}

// Context returns a context that ends with the test, or after [Timeout].
func Context(t testing.TB) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), Timeout)
	t.Cleanup(cancel)
	return ctx
}

// New starts a browser that ends with the test.
func New(t testing.TB, opts Options) *Browser {
	t.Helper()
	Need(t)
	b, err := Start(opts)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := b.Close(); err != nil {
			t.Error(err)
		}
	})
	return b
}

// Start starts a browser, which the caller must close.
func Start(opts Options) (*Browser, error) {
	b := &Browser{opts: opts, Home: opts.InstalledHome}
	err := b.prepare()
	if err == nil {
		err = b.launch()
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("start the test browser: %w", err), b.Close())
	}
	return b, nil
}

// Endpoint returns the http:// address of a browser that was started with DebugPort.
func (b *Browser) Endpoint(ctx context.Context) (string, error) {
	for {
		// The file is all that tells of the port. Its first line is whole once there is a second.
		text, err := os.ReadFile(filepath.Join(ProfileDir(b.Home), "DevToolsActivePort"))
		if port, _, whole := strings.Cut(string(text), "\n"); whole {
			return "http://127.0.0.1:" + port, nil
		}
		select {
		case <-time.After(10 * time.Millisecond):
		case <-ctx.Done():
			return "", errors.Join(err, context.Cause(ctx))
		}
	}
}

// Restart quits the browser and starts it on the same profile. It replaces Transport and CDP.
func (b *Browser) Restart() error {
	if err := b.quit(); err != nil {
		return err
	}
	return b.launch()
}

// Close ends the browser and removes what was made for it.
func (b *Browser) Close() error {
	err := b.quit()
	for _, undo := range slices.Backward(b.cleanup) {
		err = errors.Join(err, undo())
	}
	b.cleanup = nil
	return err
}

func (b *Browser) prepare() (err error) {
	if b.Home == "" {
		// Not t.TempDir: its path can be too long for a socket.
		if b.Home, err = os.MkdirTemp("", "espai-test-"); err != nil {
			return err
		}
		b.cleanup = append(b.cleanup, func() error { return os.RemoveAll(b.Home) })
	}
	if b.opts.Headed {
		if err := b.startDisplay(); err != nil {
			return err
		}
	}
	if b.opts.Managed {
		if err := b.startWindowManager(); err != nil {
			return err
		}
	}
	if b.opts.Via == Pipe {
		return nil
	}
	if err := b.writePreferences(); err != nil || b.opts.InstalledHome != "" {
		return err
	}
	return b.installShim()
}

func (b *Browser) launch() (err error) {
	ctx, cancel := context.WithTimeout(context.Background(), Timeout)
	defer cancel()
	flags := append(QuietFlags(), "--password-store=basic", "--window-size=1280,860", "--window-position=0,0",
		"--animation-duration-scale=0") // of the browser's own windows, not of pages
	env := Env(b.Home)
	if b.opts.Via != Pipe {
		flags = append(flags, "--load-extension="+strings.Join(append([]string{ExtensionDir(b.Home)}, b.opts.Extensions...), ","))
	}
	if b.opts.DebugPort {
		flags = append(flags, "--remote-debugging-port=0")
	}
	if b.opts.Headed {
		flags = append(flags, "--ozone-platform=x11")
		env = append(env, "DISPLAY="+b.display)
	}
	if b.hosts != nil {
		env = append(env, b.hosts.env()...)
	}
	b.CDP, err = launcher.Launch(ctx, launcher.Options{
		Headed: b.opts.Headed, Profile: ProfileDir(b.Home), Flags: append(flags, b.opts.Flags...), Env: env,
	})
	switch {
	case err != nil:
		return err
	case b.opts.Via == Pipe:
		b.use(b.CDP)
	case b.hosts != nil:
		return b.Reconnect(ctx)
	}
	return nil
}

func (b *Browser) use(t transport.Transport) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.Transport, b.sessions = t, nil
}

// quit ends the browser first, or the extension would start another host.
func (b *Browser) quit() (err error) {
	if b.CDP != nil {
		err = b.CDP.Close()
	}
	if b.Transport != nil {
		err = errors.Join(err, b.Transport.Close())
	}
	return err
}
