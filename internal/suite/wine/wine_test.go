//go:build linux

package wine

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"

	"github.com/espai/espai/extension"
	"github.com/espai/espai/internal/testkit/installed"
	"github.com/espai/espai/internal/testkit/must"
	"github.com/espai/espai/internal/testkit/testbrowser"
	"github.com/espai/espai/nativemsg"
	"github.com/espai/espai/registry"
)

var enabled = flag.Bool("wine", false, "run the Windows build under Wine")

const registryKey = `HKCU\Software\Chromium\NativeMessagingHosts\` + extension.HostName

// A machine is a new Windows, whose user has a name with a space and an accent.
type machine struct {
	*testing.T
	script string   // scripts/wine.sh
	env    []string // of the script
	home   installed.Home
}

func newMachine(t *testing.T) *machine {
	t.Helper()
	script, err := filepath.Abs("../../../scripts/wine.sh")
	must.Do(t, err)
	const user = "Zoë Park"
	dir := t.TempDir()
	t.Cleanup(func() {
		stop := exec.Command("sh", "-c", "wineserver --kill; wineserver --wait") // only this prefix's
		stop.Env = append(os.Environ(), "WINEPREFIX="+dir+"/prefix")
		must.Do(t, stop.Run())
	})
	return &machine{t, script, []string{"ESPAI_WINE_HOME=" + dir, "USER=" + user}, installed.Home(dir + "/prefix/drive_c/users/" + user)}
}

func (m *machine) path(name string) string { return filepath.Join(string(m.home), name) }

// try runs a Windows program. Its output goes to a file, since Wine's own processes would hold a pipe open.
func (m *machine) try(command ...string) (string, error) {
	m.Helper()
	out, err := os.CreateTemp(m.TempDir(), "")
	must.Do(m, err)
	defer out.Close()
	cmd := exec.CommandContext(m.Context(), m.script, command...)
	cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), m.env...), out, out
	failure := cmd.Run()
	text, err := os.ReadFile(out.Name())
	must.Do(m, err)
	return string(text), failure
}

// says runs a Windows program, which must succeed and print want.
func (m *machine) says(want string, command ...string) {
	m.Helper()
	if out, err := m.try(command...); err != nil || !strings.Contains(out, want) {
		m.Fatalf("%q: %v; want %q in:\n%s", command, err, want, out)
	}
}

// build makes espai-host.exe. Each mark gives another file.
func (m *machine) build(mark string) string {
	m.Helper()
	path := filepath.Join(m.TempDir(), "espai-host.exe")
	cmd := exec.Command("go", "build", "-ldflags=-buildid="+mark, "-o", path, "github.com/espai/espai/cmd/espai-host")
	cmd.Env = append(os.Environ(), "GOOS=windows", "GOARCH=amd64", "CGO_ENABLED=0")
	if out, err := cmd.CombinedOutput(); err != nil {
		m.Fatalf("%v\n%s", err, out)
	}
	return path
}

// startBrowser has Chromium load the installed extension, and start the installed host as it would on Windows.
func (m *machine) startBrowser() *testbrowser.Browser {
	m.Helper()
	home := m.TempDir()
	shim := filepath.Join(home, "host.sh")
	must.Do(m, os.Symlink(m.path("espai"), filepath.Join(home, "espai")),
		os.WriteFile(shim, fmt.Appendf(nil, "#!/bin/sh\nexec env '%s' '%s' 'C:\\users\\%s\\espai\\espai-host.exe' \"$@\" --parent-window=0\n",
			strings.Join(m.env, "' '"), m.script, filepath.Base(string(m.home))), 0o700),
		nativemsg.System{}.LocationsFor(testbrowser.ProfileDir(home))[0].Register(nativemsg.Manifest{
			Name: extension.HostName, Description: "espai under Wine", Path: shim, Origins: []string{extension.Origin(extension.ID)},
		}))
	return testbrowser.New(m.T, testbrowser.Options{InstalledHome: home})
}

// hosts reads the registry as it is written, since a pid under Wine means nothing here.
func (m *machine) hosts() []registry.Instance {
	var file struct{ Instances []registry.Instance }
	_, _ = toml.DecodeFile(string(m.home.Registry()), &file) // it may not be there yet
	return file.Instances
}

// host waits for one that is not the old one.
func (m *machine) host(old registry.Instance) registry.Instance {
	m.Helper()
	var hosts []registry.Instance
	must.Do(m, installed.Until(testbrowser.Context(m), "a new host to be the only one", func() bool {
		hosts = m.hosts()
		return len(hosts) == 1 && hosts[0].Token != old.Token
	}))
	return hosts[0]
}

func TestTheMainJobOnWindows(t *testing.T) {
	if !*enabled {
		t.Skip("it needs Wine: run make windows-check")
	}
	m := newMachine(t)
	hostProgram, commandLine := m.path("espai/espai-host.exe"), m.path("espai/espai.exe")
	m.says("Windows", "cmd", "/c", "ver")
	must.Do(t, os.MkdirAll(m.path("AppData/Local/Chromium/User Data"), 0o700))
	m.says("for Chromium", m.build("first"), "install")
	m.says(extension.HostName+".json", "reg", "query", registryKey)

	chrome := m.startBrowser()
	first := m.host(registry.Instance{})
	curl := func(path string, args ...string) string {
		out, err := exec.Command("curl", append(args, "-sS", "--noproxy", "*", "-H", "X-Espai: 1", first.URL()+path)...).CombinedOutput()
		must.Do(t, err)
		return string(out)
	}
	// Wine gives no time for a connection, so the caller's user cannot be told.
	if refusal := curl("/tabs"); !first.TokenRequired || !strings.Contains(refusal, "token") {
		t.Errorf("with no token: %s", refusal)
	}

	page, err := os.ReadFile("../../../examples/curl/chores.html")
	must.Do(t, err)
	url := testbrowser.NewSite(t).Page(string(page))
	m.says("textbox", commandLine, "open", url)
	m.says(`listitem "crème \"brûlée\" 寿司 🐕"`, commandLine, "type", "What needs doing?", `crème "brûlée" 寿司 🐕`, "--submit")
	tabs, err := m.try(commandLine, "info", "--json")
	must.Do(t, err)
	var tab int
	_, err = fmt.Sscanf(tabs, `{"id":%d`, &tab)
	must.Do(t, err)
	typed := curl(fmt.Sprintf("/tabs/%d/type", tab), "-H", "Authorization: Bearer "+first.Token,
		"--json", `{"role":"textbox","text":"Ærø 東京","submit":true}`)
	if !strings.Contains(typed, `listitem \"Ærø 東京\"`) {
		t.Errorf("by curl: %s", typed)
	}
	m.says("Ærø 東京", commandLine, "text")
	m.says("Every link holds", hostProgram, "doctor")

	m.says("for Chromium", m.build("second"), "install")
	m.says("寿司", commandLine, "text")
	if out, err := m.try(hostProgram, "doctor"); err == nil || !strings.Contains(out, "is an old host") {
		t.Errorf("doctor after an upgrade: %v\n%s", err, out)
	}
	must.Do(t, chrome.Restart())
	m.host(first)
	m.says("Every link holds", hostProgram, "doctor")

	m.says("Uninstalled", hostProgram, "uninstall")
	if out, err := m.try("reg", "query", registryKey); err == nil {
		t.Errorf("the key is left: %s", out)
	}
	if left, _ := filepath.Glob(m.path("espai/*.exe*")); len(left) > 0 {
		t.Errorf("left: %q", left)
	}
	must.Do(t, chrome.Close(), installed.Until(testbrowser.Context(t), "the host to unlist itself", func() bool { return len(m.hosts()) == 0 }))
}
