//go:build unix

package install_test

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/espai/espai/extension"
	"github.com/espai/espai/extension/install"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/nativemsg"
	"github.com/espai/espai/registry"
)

type object = map[string]any

// patient is a machine with Chromium and a sound install, on which no host runs yet.
type patient struct {
	*machine
	*install.Installed
	options  install.Options
	chromium nativemsg.Location
	id       string
}

func newPatient(t *testing.T, options install.Options) *patient {
	p := &patient{machine: newMachine(t, "Chromium"), options: options}
	p.write(p.program, "#!/bin/sh\n")
	p.Installed = p.install(options)
	p.id, _ = extension.IDOf(cmp.Or(options.Identity.Key, extension.Key))
	for _, location := range p.locations {
		if location.Browser == "Chromium" {
			p.chromium = location
		}
	}
	return p
}

func (p *patient) manifestFile() string { return p.chromium.File(extension.HostName) }

func (p *patient) edit(path string, changes object) {
	text, err := os.ReadFile(path)
	p.must(err)
	var fields object
	p.must(json.Unmarshal(text, &fields))
	maps.Copy(fields, changes)
	text, _ = json.Marshal(fields)
	p.write(path, string(text))
}

// load saves the extension in a preferences file, as a browser does.
func (p *patient) load(userDataDir, file string, changes object) {
	saved := object{"path": p.Extension, "location": 4}
	maps.Copy(saved, changes)
	text, _ := json.Marshal(object{"extensions": object{"settings": object{p.id: saved}}})
	p.write(filepath.Join(userDataDir, file), string(text))
}

func (p *patient) lock(pid int) {
	p.must(os.Symlink(fmt.Sprint("my-machine-", pid), filepath.Join(p.chromium.UserDataDir, "SingletonLock")))
}

// run lists a host whose /health is sound but for changes.
func (p *patient) run(changes object) {
	stamp, err := os.ReadFile(filepath.Join(p.Extension, extension.StampFile))
	p.must(err)
	health := object{"espai": true, "pid": os.Getpid(), "version": "0.1.0", "extension": "0.1.0", "extension_stamp": string(stamp)}
	maps.Copy(health, changes)
	p.serve(time.Now(), func(w http.ResponseWriter, _ *http.Request) { _ = json.NewEncoder(w).Encode(health) })
}

func (p *patient) serve(started time.Time, handler http.HandlerFunc) {
	server := httptest.NewServer(handler)
	p.Cleanup(server.Close)
	p.must(registry.File(filepath.Join(p.home, "espai.toml")).Register(p.Context(), registry.Instance{
		PID: os.Getpid(), Port: server.Listener.Addr().(*net.TCPAddr).Port, StartedAt: started.Unix(),
		Origin: extension.Origin(p.id), Kind: registry.Extension, Token: "SECRET",
	}))
}

// want checks the name of the broken link, which is empty for none, and what the message says.
func (p *patient) want(broken string, parts ...string) {
	p.Helper()
	before := p.tree()
	diagnosis, err := install.Doctor(p.Context(), &p.options)
	p.must(err)
	p.wantTree(before)
	text := diagnosis.String()
	if diagnosis.OK() != (broken == "") || broken != "" && diagnosis.Links[len(diagnosis.Links)-1].Name != broken {
		p.Errorf("want the broken link to be %q:\n%s", broken, text)
	}
	for _, part := range parts {
		if !strings.Contains(text, part) {
			p.Errorf("the message lacks %q:\n%s", part, text)
		}
	}
	if strings.Contains(text, "SECRET") || strings.Contains(text, "\x1b") {
		p.Errorf("the message has the token or an escape: %q", text)
	}
}

func TestInstallingAgainMendsWhatDoctorSaysItWill(t *testing.T) {
	manifest := func(changes object) func(*patient) { return func(p *patient) { p.edit(p.manifestFile(), changes) } }
	other := strings.Repeat("a", 32)
	for name, test := range map[string]struct {
		harm       func(*patient)
		link, says string
	}{
		"no manifest":    {func(p *patient) { p.must(os.Remove(p.manifestFile())) }, "manifest", "Chromium has no manifest"},
		"cut manifest":   {func(p *patient) { p.write(p.manifestFile(), `{"name":`) }, "manifest", "not a host manifest"},
		"wrong path":     {manifest(object{"path": "/gone/\x1b[2Jhost"}), "manifest", "has the path /gone/"},
		"relative path":  {manifest(object{"path": "espai-host"}), "manifest", "absolute"},
		"wrong id":       {manifest(object{"allowed_origins": []string{extension.Origin(other)}}), "manifest", other + "/, but the extension's id is " + extension.ID},
		"wrong name":     {manifest(object{"name": "com.other"}), "manifest", "com.other"},
		"wrong type":     {manifest(object{"type": "pipe"}), "manifest", "stdio"},
		"no host":        {func(p *patient) { p.must(os.Remove(p.Host)) }, "host", "is missing"},
		"not executable": {func(p *patient) { p.must(os.Chmod(p.Host, 0o644)) }, "host", "is not executable"},
		"not a program":  {func(p *patient) { p.write(p.Host, "\x7fELF") }, "host", "does not run"},
		"no extension":   {func(p *patient) { p.must(os.RemoveAll(p.Extension)) }, "files", "is damaged"},
		"file lost":      {func(p *patient) { p.must(os.Remove(filepath.Join(p.Extension, "main.js"))) }, "files", "main.js is missing"},
		"wrong key":      {func(p *patient) { p.edit(filepath.Join(p.Extension, "manifest.json"), object{"key": custom.Key}) }, "files", "does not give the id"},
	} {
		t.Run(name, func(t *testing.T) {
			p := newPatient(t, install.Options{})
			test.harm(p)
			p.want(test.link, test.says, "espai-host install")
			p.install(p.options)
			p.run(nil)
			p.want("", "Every link holds")
		})
	}
}

func TestDoctorSaysWhyNoHostRuns(t *testing.T) {
	const file = "Default/Preferences"
	for name, test := range map[string]struct {
		file      string
		saved     object
		lock      int
		says, fix string
	}{
		"not loaded":        {"Default/Other", nil, 0, "not loaded in any profile of Chromium", "Load unpacked"},
		"removed":           {file, object{"path": ""}, 0, "not loaded", "Load unpacked"},
		"folder moved":      {file, object{"path": "/gone"}, 0, "/gone, which is gone", "Remove it"},
		"off":               {file, object{"disable_reasons": []int{1}}, 0, "switched off in Chromium (profile Default)", "switch the extension on"},
		"off, as a mask":    {"Profile 2/Secure Preferences", object{"disable_reasons": 1}, 0, "switched off in Chromium (profile Profile 2)", "Developer mode"},
		"off, as a state":   {file, object{"state": 0}, 0, "switched off", "switch the extension on"},
		"browser closed":    {file, object{"disable_reasons": []int{}}, 0, "not running", "Start Chromium"},
		"browser crashed":   {file, nil, math.MaxInt32, "not running", "Start Chromium"},
		"host fails to run": {file, object{"state": 1}, os.Getpid(), "lists no host", "espai.log"},
	} {
		t.Run(name, func(t *testing.T) {
			p := newPatient(t, install.Options{})
			p.load(p.chromium.UserDataDir, test.file, test.saved)
			if test.lock != 0 {
				p.lock(test.lock)
			}
			p.want("extension", test.says, test.fix)
		})
	}
}

func TestDoctorAsksEveryRunningHost(t *testing.T) {
	mistake := func(m object) object { return object{"settings": object{"mistakes": []object{m}}} }
	for name, test := range map[string]struct {
		health          object
		link, says, fix string
	}{
		"port taken":   {object{"espai": false}, "health", "another program", "reload"},
		"another host": {object{"pid": 1}, "health", "another program", "reload"},
		"old worker":   {object{"extension_stamp": "0123"}, "version", `old worker: version 0.1.0, build "0123"`, "reload"},
		"paused":       {object{"paused": true}, "pause", "the user has paused", "icon"},
		"settings":     {mistake(object{"source": "settings.toml", "line": 3, "message": "unknown key"}), "settings", "line 3: unknown key", "espai/settings.toml"},
		"variable":     {mistake(object{"source": "ESPAI_X", "message": "no number"}), "settings", "ESPAI_X: no number", "restart the browser"},
	} {
		t.Run(name, func(t *testing.T) {
			p := newPatient(t, install.Options{})
			p.run(test.health)
			p.run(nil)
			p.want(test.link, test.says, test.fix)
		})
	}
}

func TestDoctorEndsWithItsContext(t *testing.T) {
	p := newPatient(t, install.Options{})
	ctx, cancel := context.WithCancel(t.Context())
	p.serve(time.Now(), func(_ http.ResponseWriter, r *http.Request) {
		cancel()
		<-r.Context().Done()
	})
	if _, err := install.Doctor(ctx, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestOnlyAnotherProgramMakesARunningHostOld(t *testing.T) {
	p := newPatient(t, install.Options{})
	stamp, _ := os.ReadFile(filepath.Join(p.Extension, extension.StampFile))
	p.must(os.Chtimes(p.Host, time.Time{}, time.Now().Add(-2*time.Hour)))
	p.serve(time.Now().Add(-time.Hour), func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"espai":true,"pid":%d,"extension_stamp":%q}`, os.Getpid(), stamp)
	})
	p.install(p.options)
	p.want("")
	p.write(p.program, "#!/bin/sh\n# newer\n")
	p.install(p.options)
	p.want("version", "old host", "reload")
}

func TestSandboxedBrowsers(t *testing.T) {
	for name, dir := range map[string]string{
		"Chromium (Snap)":  "snap/chromium/common/chromium",
		"Chrome (Flatpak)": ".var/app/com.google.Chrome/config/google-chrome",
	} {
		t.Run(name, func(t *testing.T) {
			p := newPatient(t, install.Options{})
			dir := filepath.Join(p.home, dir)
			p.write(filepath.Join(dir, "Local State"), "{}")
			p.want("extension", "not loaded", "another browser than "+name)
			p.load(dir, "Default/Preferences", nil)
			p.want("extension", "sandbox keeps "+name, ".deb")
			p.run(nil)
			p.want("")

			p.must(os.RemoveAll(p.chromium.UserDataDir))
			p.want("browser", "sandbox keeps "+name, ".deb")
			if message := p.install(install.Options{UserDataDirs: []string{dir}}).String(); !strings.Contains(message, "sandbox keeps "+name) {
				t.Errorf("install said:\n%s", message)
			}
			p.want("browser", "sandbox keeps "+name)
		})
	}
}

func TestDoctorFollowsTheOptions(t *testing.T) {
	p := newPatient(t, install.Options{Identity: custom, Prefix: "~/apps"})
	p.write(p.Host, "#!/bin/sh\nexit 2\n") // it has no command "version"
	p.run(nil)
	p.want("", custom.HostName, p.id)

	work := filepath.Join(p.home, "work")
	p.options.UserDataDirs = []string{work}
	p.want("manifest", "this host's install command with --user-data-dir "+work)
	p.options = install.Options{Identity: custom}
	p.want("manifest", "To check the install in "+filepath.Dir(p.Host))
	p.options = install.Options{}
	p.want("manifest", "no manifest")
	p.install(p.options)
	p.want("extension", "not loaded") // the custom host's entry does not count
	p.must(os.RemoveAll(p.chromium.UserDataDir))
	p.want("browser", "no browser", "--user-data-dir")

	if _, err := install.Doctor(t.Context(), &install.Options{Identity: extension.Identity{HostName: custom.HostName}}); !errors.Is(err, fault.BadValue) {
		t.Errorf("a name without a key: got %v", err)
	}
}

func TestDoctorNamesAnOldBrowser(t *testing.T) {
	p := newPatient(t, install.Options{})
	file := filepath.Join(p.chromium.UserDataDir, "Last Version")
	p.write(file, "139.0.7258.5")
	p.want("extension", "too old", "Chromium 139.0.7258.5", "Update the browser")
	p.write(file, "140.0.7339.80")
	p.want("extension", "not loaded")
}

func TestDoctorNamesAPolicy(t *testing.T) {
	p := newPatient(t, install.Options{})
	p.run(object{"policy": "Host access is restricted by policy."})
	p.want("policy", "Host access is restricted", "administrator")
}

func TestDoctorNamesADeniedFolder(t *testing.T) {
	if os.Geteuid() == 0 {
		t.Skip("no folder is denied to root")
	}
	p := newPatient(t, install.Options{})
	for _, test := range []struct {
		dir  string
		mode os.FileMode
		says string
	}{
		{p.home, 0o500, "cannot write in " + p.home},
		{p.chromium.UserDataDir, 0o300, "the profiles of Chromium cannot be read"},
		{p.chromium.ManifestDir, 0, "permission denied"},
	} {
		p.must(os.Chmod(test.dir, test.mode))
		diagnosis, err := install.Doctor(t.Context(), nil)
		p.must(errors.Join(err, os.Chmod(test.dir, 0o700))) //nolint:gosec // a folder
		if text := diagnosis.String(); !strings.Contains(text, test.says) || !strings.Contains(text, "Fix: This user is denied") {
			t.Errorf("with %s denied:\n%s", test.dir, text)
		}
	}
}
