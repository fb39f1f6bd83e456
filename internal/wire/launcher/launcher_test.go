//go:build unix

package launcher_test

import (
	"context"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"go.uber.org/goleak"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/browser/transport/transporttest"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/protocol"
	"github.com/espai/espai/internal/testkit/must"
	"github.com/espai/espai/internal/testkit/testbrowser"
	"github.com/espai/espai/internal/wire/launcher"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// scratchTemp makes throwaway profiles go to a new folder, and returns a check that none is left there.
func scratchTemp(t *testing.T) (wantNoProfile func()) {
	t.Helper()
	dir, err := os.MkdirTemp("", "espai-") //nolint:usetesting // t.TempDir is too long for Chromium's socket
	must.Do(t, err)
	t.Cleanup(func() { must.Do(t, os.RemoveAll(dir)) })
	t.Setenv("TMPDIR", dir)
	return func() {
		t.Helper()
		if left, _ := filepath.Glob(filepath.Join(dir, "espai-profile-*")); len(left) > 0 {
			t.Errorf("left behind: %v", left)
		}
	}
}

func quiet(t *testing.T) launcher.Options {
	t.Helper()
	testbrowser.Need(t)
	return launcher.Options{Flags: testbrowser.QuietFlags(), Env: testbrowser.Env(t.TempDir())}
}

func launch(t *testing.T, opts launcher.Options) *launcher.Browser {
	t.Helper()
	b, err := launcher.Launch(testbrowser.Context(t), opts)
	must.Do(t, err)
	t.Cleanup(func() { must.Do(t, b.Close()) })
	return b
}

func TestCloseRemovesTheProfileAndKeepsDownloads(t *testing.T) {
	opts := quiet(t)
	wantNoProfile := scratchTemp(t)
	b := launch(t, opts)
	url := testbrowser.NewSite(t).HandleFunc("/report.txt", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Disposition", "attachment")
		_, _ = w.Write([]byte("report"))
	})
	events := transporttest.Record(b)
	must.Do(t, b.Call(testbrowser.Context(t), "Target.createTarget", protocol.Params{"url": url}, nil))
	download := transporttest.Next(t, events, func(transport.Downloaded) bool { return true })

	must.Do(t, b.Close())
	if err := syscall.Kill(b.PID(), 0); !errors.Is(err, syscall.ESRCH) {
		t.Errorf("the browser's process: got %v, want it gone", err)
	}
	wantNoProfile()
	if body, err := os.ReadFile(download.Path); string(body) != "report" {
		t.Errorf("%+v holds %q, %v", download, body, err)
	}
}

func TestGivenProfileIsKeptAndNotShared(t *testing.T) {
	opts := quiet(t)
	opts.Profile = t.TempDir()
	b := launch(t, opts)
	if _, err := launcher.Launch(testbrowser.Context(t), opts); err == nil || !strings.Contains(err.Error(), "another browser has "+opts.Profile) {
		t.Errorf("a second browser on the profile: got %v", err)
	}
	must.Do(t, b.Close())
	_, err := os.Stat(filepath.Join(opts.Profile, "Default", "Preferences"))
	must.Do(t, err)
}

func TestKilledBrowserEndsTheTransport(t *testing.T) {
	b := launch(t, quiet(t))
	events := transporttest.Record(b)
	must.Do(t, syscall.Kill(b.PID(), syscall.SIGKILL))
	transporttest.Want(t, events, transport.Ended{})
	if _, err := b.Tabs(t.Context()); !errors.Is(err, fault.BrowserGone) {
		t.Errorf("got %v, want ErrBrowserGone", err)
	}
}

func script(t *testing.T, body string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "browser")
	must.Do(t, os.WriteFile(path, []byte("#!/bin/sh\n"+body), 0o700)) //nolint:gosec // it must be executable
	return path
}

func TestDeathAtStartShowsTheEndOfStderr(t *testing.T) {
	t.Setenv("ESPAI_BROWSER", script(t, "seq 100000 >&2; echo 'no libnss3.so' >&2; exit 127"))
	wantNoProfile := scratchTemp(t)
	_, err := launcher.Launch(t.Context(), launcher.Options{})
	if !errors.Is(err, fault.BrowserGone) || !strings.Contains(err.Error(), "status 127") ||
		!strings.HasSuffix(err.Error(), "no libnss3.so") || len(err.Error()) > 4<<10 {
		t.Errorf("got %v", err)
	}
	wantNoProfile()
}

func TestCancelEndsASilentBrowser(t *testing.T) {
	silent := script(t, "sleep 600")
	wantNoProfile := scratchTemp(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := launcher.Launch(ctx, launcher.Options{Path: silent}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the cancellation", err)
	}
	wantNoProfile()
}

func TestWrongSettingIsNamed(t *testing.T) {
	t.Setenv("ESPAI_BROWSER", filepath.Join(t.TempDir(), "absent"))
	if _, err := launcher.Find(); !errors.Is(err, fault.NotFound) || !strings.Contains(err.Error(), "ESPAI_BROWSER") {
		t.Errorf("got %v", err)
	}
}

func TestARefusalEndsTheStart(t *testing.T) {
	for line, want := range map[string]string{
		"DevTools remote debugging is disallowed by the system admin.":                                         "RemoteDebuggingAllowed",
		"DevTools remote debugging requires a non-default data directory. Specify this using --user-data-dir.": "default profile",
		"[1:1:ERROR:ozone_platform_x11.cc(240)] Missing X server or $DISPLAY":                                  "set DISPLAY",
	} {
		path := script(t, "echo '"+line+"' >&2; sleep 600")
		if _, err := launcher.Launch(t.Context(), launcher.Options{Path: path}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", line, err)
		}
	}
}
