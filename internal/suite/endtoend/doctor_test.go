package endtoend

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/espai/espai/extension"
	"github.com/espai/espai/internal/protocol"
	"github.com/espai/espai/internal/testkit/installed"
	"github.com/espai/espai/internal/testkit/must"
	"github.com/espai/espai/internal/testkit/testbrowser"
	"github.com/espai/espai/registry"
)

// startInstalled starts a browser on a HOME that has a host installed, and waits for that host.
func startInstalled(t *testing.T, home installed.Home) *testbrowser.Browser {
	t.Helper()
	chrome := testbrowser.New(t, testbrowser.Options{InstalledHome: string(home)})
	_, err := home.Await(testbrowser.Context(t), func(registry.Instance) bool { return true })
	must.Do(t, err)
	return chrome
}

func wantBroken(t *testing.T, home installed.Home, host, link, says string) {
	t.Helper()
	cmd := home.Command(t.Context(), host, "doctor")
	out, _ := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != 1 || !regexp.MustCompile(`(?s)BROKEN +`+link+` .*\nFix: `).Match(out) || !strings.Contains(string(out), says) {
		t.Fatalf("want status 1, the link %q broken and %q; got %v:\n%s", link, says, cmd.ProcessState, out)
	}
}

// awaitDoctor waits for what the browser does in its own time to show in the diagnosis.
func awaitDoctor(t *testing.T, home installed.Home, says string) {
	t.Helper()
	var out []byte
	if err := installed.Until(testbrowser.Context(t), fmt.Sprintf("doctor to say %q", says), func() bool {
		out, _ = home.Command(t.Context(), program, "doctor").CombinedOutput()
		return strings.Contains(string(out), says)
	}); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
}

func TestDoctorFollowsARealInstall(t *testing.T) {
	t.Parallel()
	home := installed.Home(t.TempDir())
	wantBroken(t, home, program, "browser", "Start Chrome")
	must.Do(t, os.MkdirAll(testbrowser.ProfileDir(string(home)), 0o700))
	wantBroken(t, home, program, "manifest", "espai-host install")
	must.Do(t, home.Install(t.Context(), program))
	wantBroken(t, home, program, "extension", "Load unpacked")
	chrome := startInstalled(t, home)
	output(t, home, []string{program, "doctor"}, "Every link holds")

	settings := filepath.Join(string(home), "espai", "settings.toml")
	must.Do(t, os.WriteFile(settings, []byte("[fetch]\nmax_byte = 1\n"), 0o600))
	wantBroken(t, home, program, "settings", "settings.toml line 2")
	must.Do(t, os.Remove(settings))

	// As if a newer build of the same version had been installed.
	stamp := filepath.Join(testbrowser.ExtensionDir(string(home)), extension.StampFile)
	must.Do(t, os.WriteFile(stamp, []byte("newer"), 0o600))
	wantBroken(t, home, program, "version", "old worker")
	must.Do(t, home.Install(t.Context(), program))
	output(t, home, []string{program, "doctor"}, "Every link holds")

	first, err := home.Await(testbrowser.Context(t), func(registry.Instance) bool { return true })
	must.Do(t, err)
	must.Do(t, chrome.Restart()) // which saves the preferences
	must.Do(t, installed.Until(testbrowser.Context(t), "a new host to be the only one", func() bool {
		hosts, _ := home.Registry().List(t.Context())
		return len(hosts) == 1 && hosts[0].PID != first.PID
	}))
	must.Do(t, os.Remove(string(home.Registry())))
	wantBroken(t, home, program, "extension", "which is running")
	must.Do(t, chrome.Close())
	awaitDoctor(t, home, "that browser is not running")

	chrome = startInstalled(t, home)
	switchOff(t, chrome)
	must.Do(t, installed.Until(testbrowser.Context(t), "the host to go", func() bool {
		hosts, err := home.Registry().List(t.Context())
		return err == nil && len(hosts) == 0
	}))
	must.Do(t, chrome.Close())
	wantBroken(t, home, program, "extension", "switched off in Chromium (profile Default)")
}

// switchOff does what the switch at chrome://extensions does.
func switchOff(t *testing.T, chrome *testbrowser.Browser) {
	t.Helper()
	ctx := testbrowser.Context(t)
	var page struct {
		Target  string `json:"targetId"`
		Session string `json:"sessionId"`
	}
	must.Do(t, chrome.CDP.Call(ctx, "Target.createTarget", protocol.Params{"url": "chrome://extensions"}, &page))
	must.Do(t, chrome.CDP.Call(ctx, "Target.attachToTarget", protocol.Params{"targetId": page.Target, "flatten": true}, &page))
	must.Do(t, installed.Until(ctx, "chrome://extensions to load", func() bool {
		var reply struct {
			Result struct {
				Value any `json:"value"`
			} `json:"result"`
		}
		err := chrome.CDP.CallIn(ctx, page.Session, "Runtime.evaluate", protocol.Params{
			"expression": fmt.Sprintf("chrome.management.setEnabled(%q, false).then(() => true)", extension.ID), "awaitPromise": true,
		}, &reply)
		return err == nil && reply.Result.Value == true
	}))
}
