//go:build unix

// On Windows these tests would change the user's real registry keys.

package install_test

import (
	"bufio"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/espai/espai/extension"
	"github.com/espai/espai/extension/install"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/nativemsg"
)

const echoVariable = "ESPAI_TEST_ECHO"

var custom = extension.Identity{HostName: "com.example.reader", Key: base64.StdEncoding.EncodeToString([]byte("a key"))}

func TestMain(m *testing.M) {
	if os.Getenv(echoVariable) != "" {
		_, _ = io.Copy(os.Stdout, os.Stdin)
		return
	}
	m.Run()
}

type machine struct {
	*testing.T
	home      string
	program   string
	locations []nativemsg.Location
}

// newMachine makes a scratch home in which the named browsers have run.
func newMachine(t *testing.T, browsers ...string) *machine {
	m := &machine{T: t, home: filepath.Join(t.TempDir(), `Zoë's "home"`), program: filepath.Join(t.TempDir(), "built")}
	t.Setenv("HOME", m.home)
	t.Setenv("XDG_CONFIG_HOME", "")
	m.write(m.program, "version 1")
	m.write(filepath.Join(m.home, "notes.txt"), "mine")
	m.locations = nativemsg.System{GOOS: runtime.GOOS, Home: m.home}.Locations()
	for _, location := range m.locations {
		if slices.Contains(browsers, location.Browser) {
			m.write(filepath.Join(location.UserDataDir, "Local State"), "{}")
		}
	}
	return m
}

func (m *machine) must(err error) {
	m.Helper()
	if err != nil {
		m.Fatal(err)
	}
}

func (m *machine) write(path, content string) {
	m.Helper()
	m.must(os.MkdirAll(filepath.Dir(path), 0o755))
	m.must(os.WriteFile(path, []byte(content), 0o644))
}

func (m *machine) install(opts install.Options) *install.Installed {
	m.Helper()
	opts.Executable = m.program
	result, err := install.Install(&opts)
	m.must(err)
	return result
}

func (m *machine) uninstall(opts install.Options) *install.Uninstalled {
	m.Helper()
	result, err := install.Uninstall(&opts)
	m.must(err)
	return result
}

// tree maps each path in the home folder to its content.
func (m *machine) tree() map[string]string {
	tree := map[string]string{}
	m.must(filepath.WalkDir(m.home, func(path string, _ fs.DirEntry, err error) error {
		content, _ := os.ReadFile(path)
		tree[path] = string(content)
		return err
	}))
	return tree
}

func (m *machine) wantTree(want map[string]string) {
	m.Helper()
	if diff := cmp.Diff(want, m.tree()); diff != "" {
		m.Errorf("(-want +got):\n%s", diff)
	}
}

func (m *machine) manifest(browser, hostName string) nativemsg.Manifest {
	m.Helper()
	i := slices.IndexFunc(m.locations, func(l nativemsg.Location) bool { return l.Browser == browser })
	manifest, err := m.locations[i].Lookup(hostName)
	m.must(err)
	return manifest
}

func TestInstallThenUninstall(t *testing.T) {
	browsers := []string{"Chrome", "Chromium", "Edge", "Brave", "Vivaldi", "Opera"}
	m := newMachine(t, browsers...)
	before := m.tree()
	result := m.install(install.Options{})
	want := &install.Installed{Host: m.home + "/espai/espai-host", CommandLine: m.home + "/espai/espai", Extension: m.home + "/espai/extension", Browsers: browsers}
	if !cmp.Equal(want, result) {
		t.Errorf("got %#v", result)
	}
	if text := result.String(); !strings.Contains(text, "Load unpacked") || !strings.HasSuffix(text, want.Extension) {
		t.Errorf("the message lacks the manual step:\n%s", text)
	}
	for _, browser := range browsers {
		got := m.manifest(browser, extension.HostName)
		if got.Path != want.Host || !slices.Equal(got.Origins, []string{extension.Origin(extension.ID)}) {
			t.Errorf("%s has %+v", browser, got)
		}
	}
	files, err := extension.Files(extension.Identity{})
	m.must(err)
	tree := m.tree()
	for name, content := range files {
		if tree[filepath.Join(want.Extension, name)] != string(content) {
			t.Errorf("%s differs", name)
		}
	}

	m.install(install.Options{})
	m.wantTree(tree)
	if got := m.uninstall(install.Options{}); !got.Found || !slices.Equal(got.Browsers, browsers) {
		t.Errorf("got %#v", got)
	}
	m.wantTree(before)
	if got := m.uninstall(install.Options{}); got.Found || !strings.Contains(got.String(), "Nothing is installed") {
		t.Errorf("the second time: %v", got)
	}
}

func TestNoBrowser(t *testing.T) {
	m := newMachine(t)
	if got := m.install(install.Options{}); len(got.Browsers) > 0 || !strings.Contains(got.String(), "found no browser") {
		t.Errorf("got %v", got)
	}
	if entries, _ := os.ReadDir(m.home); len(entries) != 2 {
		t.Errorf("want only notes.txt and espai, got %v", entries)
	}
}

func TestUserDataDirsAreRemembered(t *testing.T) {
	m := newMachine(t)
	before := m.tree()
	t.Chdir(m.home)
	m.install(install.Options{UserDataDirs: []string{"relative", "~/profiles/work"}})
	t.Chdir("/")
	got := m.install(install.Options{}).Browsers
	if len(got) != 2 || !strings.HasSuffix(got[0], "/relative") || got[1] != m.home+"/profiles/work" {
		t.Errorf("a later install registers with %v", got)
	}
	if m.tree()[m.home+"/relative/NativeMessagingHosts/"+extension.HostName+".json"] == "" {
		t.Error("no manifest in the user data dir")
	}
	m.uninstall(install.Options{})
	m.wantTree(before)
}

func TestUninstallFromAProfileThatWasCopied(t *testing.T) {
	m := newMachine(t)
	m.install(install.Options{UserDataDirs: []string{"~/work"}})
	if err := os.CopyFS(m.home+"/copy", os.DirFS(m.home+"/work")); err != nil {
		t.Fatal(err)
	}
	m.uninstall(install.Options{UserDataDirs: []string{"~/copy"}})
	if left := m.tree()[m.home+"/copy/NativeMessagingHosts/"+extension.HostName+".json"]; left != "" {
		t.Errorf("the copy still has %s", left)
	}
}

func TestCustomHostSharesNoFile(t *testing.T) {
	m := newMachine(t, "Chromium")
	m.install(install.Options{})
	stock := m.tree()
	m.write(m.program, "custom")
	result := m.install(install.Options{Identity: custom})
	id, err := extension.IDOf(custom.Key)
	m.must(err)
	got, both := m.manifest("Chromium", custom.HostName), m.tree()
	if both[got.Path] != "custom" || got.Origins[0] != extension.Origin(id) || !strings.Contains(both[result.Extension+"/manifest.json"], custom.Key) {
		t.Errorf("the custom host has %+v", got)
	}
	m.uninstall(install.Options{Identity: custom})
	m.wantTree(stock)

	m.install(install.Options{Identity: custom})
	m.uninstall(install.Options{})
	if m.tree()[m.manifest("Chromium", custom.HostName).Path] != "custom" {
		t.Error("the custom host went with the stock one")
	}
}

func TestUninstallLeavesWhatIsNotItsOwn(t *testing.T) {
	m := newMachine(t, "Chromium")
	m.install(install.Options{})
	notes := m.home + "/espai/extension/notes.txt"
	m.write(notes, "mine")
	moved := m.install(install.Options{Prefix: m.home + "/elsewhere"})
	m.uninstall(install.Options{})
	if got := m.manifest("Chromium", extension.HostName).Path; got != moved.Host {
		t.Errorf("the browser starts %s, want %s", got, moved.Host)
	}
	if left, _ := filepath.Glob(m.home + "/espai/*/*"); !slices.Equal(left, []string{notes}) {
		t.Errorf("left: %v", left)
	}
}

func TestInstallOverARunningHost(t *testing.T) {
	m := newMachine(t, "Chromium")
	result, err := install.Install(nil) // this test's own program
	m.must(err)
	host := exec.CommandContext(t.Context(), result.Host)
	host.Env = append(os.Environ(), echoVariable+"=1")
	stdin, err := host.StdinPipe()
	m.must(err)
	stdout, err := host.StdoutPipe()
	m.must(err)
	m.must(host.Start())
	t.Cleanup(func() { _ = host.Wait() })

	m.install(install.Options{})
	if m.tree()[result.Host] != "version 1" {
		t.Error("the host was not replaced")
	}
	fmt.Fprintln(stdin, "alive")
	if line, err := bufio.NewReader(stdout).ReadString('\n'); line != "alive\n" {
		t.Errorf("the running host said %q, %v", line, err)
	}
}

func TestUpgradeRemovesAnOlderVersionsFiles(t *testing.T) {
	m := newMachine(t)
	stale := m.home + "/espai/extension/old.js"
	m.write(stale, "old")
	m.write(m.home+"/espai/espai-install.json", `{"ExtensionFiles":["old.js"]}`)
	m.install(install.Options{})
	if _, left := m.tree()[stale]; left {
		t.Error("old.js is still there")
	}
}

func TestDamagedRecord(t *testing.T) {
	for _, damage := range []string{`{"Ext`, `{"ExtensionFiles":["../../notes.txt"]}`} {
		m := newMachine(t, "Chromium")
		host := m.install(install.Options{}).Host
		m.write(m.home+"/espai/espai-install.json", damage)
		before := m.tree()
		if _, err := install.Uninstall(nil); err == nil || !strings.Contains(err.Error(), "install again") {
			t.Errorf("got %v", err)
		}
		m.wantTree(before)
		m.install(install.Options{})
		m.uninstall(install.Options{})
		if tree := m.tree(); tree[host] != "" || tree[m.home+"/notes.txt"] != "mine" {
			t.Errorf("after mending and uninstalling: %v", tree)
		}
	}
}

func TestBadOptionsChangeNothing(t *testing.T) {
	m := newMachine(t, "Chromium")
	m.write(m.home+"/project/extension/manifest.json", "mine")
	before := m.tree()
	for mentions, opts := range map[string]install.Options{
		"../up":           {Identity: extension.Identity{HostName: "../up", Key: custom.Key}},
		"base64":          {Identity: extension.Identity{HostName: custom.HostName, Key: "?"}},
		"Key of its own":  {Identity: extension.Identity{HostName: custom.HostName}},
		"both a HostName": {Identity: extension.Identity{Key: custom.Key}},
		"not a folder":    {UserDataDirs: []string{m.home + "/notes.txt"}},
		"did not install": {Prefix: m.home + "/project"},
	} {
		opts.Executable = m.program
		if _, err := install.Install(&opts); !errors.Is(err, fault.BadValue) || !strings.Contains(err.Error(), mentions) {
			t.Errorf("got %v, want an ErrInvalid that mentions %q", err, mentions)
		}
		m.wantTree(before)
	}
}
