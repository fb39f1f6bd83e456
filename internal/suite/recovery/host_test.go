package recovery

import (
	"bytes"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/espai/espai/extension"
	"github.com/espai/espai/internal/protocol"
	"github.com/espai/espai/internal/testkit/installed"
	"github.com/espai/espai/internal/testkit/must"
	"github.com/espai/espai/internal/testkit/testbrowser"
	"github.com/espai/espai/internal/testkit/testhost"
	"github.com/espai/espai/internal/version"
	"github.com/espai/espai/registry"
)

// user has espai installed, and a browser running.
type user struct {
	*installed.Host
	program string
	site    *testbrowser.Site
}

func TestInstalledHost(t *testing.T) {
	testbrowser.Need(t)
	program, err := installed.Build(t.Context(), "cmd/espai-host", t.TempDir())
	must.Do(t, err)
	h, err := installed.Start(testbrowser.Context(t), program, installed.Home(t.TempDir()), testbrowser.Options{})
	must.Do(t, err)
	t.Cleanup(func() { h.Chrome.Close() })
	u := &user{h, program, testbrowser.NewSite(t)}
	// One installation lives through them all.
	survives := func(name string, fault func(*testing.T, *user)) {
		if !t.Run(name, func(t *testing.T) { fault(t, u) }) {
			t.FailNow()
		}
	}
	survives("host killed", hostKilled)
	survives("worker stopped", workerStopped)
	survives("browser killed", browserKilled)
	survives("upgrade", upgrade)
	survives("two profiles", twoProfiles)
}

func (u *user) client() testhost.Client { return testhost.Client{URL: u.URL()} }

// open opens the counter in a tab that outlives the host, and returns its path.
func open(t *testing.T, c testhost.Client, url string) string {
	t.Helper()
	var opened struct{ ID int }
	c.Do(t, http.MethodPost, "/tabs", args{"url": url}).Decode(&opened)
	return fmt.Sprint("/tabs/", opened.ID)
}

// busy returns a tab that has been clicked once, and a call that is in progress on it.
func (u *user) busy(t *testing.T) (tab string, call pending) {
	t.Helper()
	tab = open(t, u.client(), u.site.Page(counter))
	u.client().Do(t, http.MethodPost, tab+"/click", add).OK()
	running := newCue(u.site)
	call = begin(testbrowser.Context(t), u.URL()+tab+"/eval", fmt.Sprintf(`{"js":"await %s"}`, running.fetch()))
	running.await(t)
	return tab, call
}

// follow reads the registry again, as an error tells its caller to, until it names another host.
func (u *user) follow(t *testing.T) {
	t.Helper()
	next, err := u.Home.Await(testbrowser.Context(t), func(in registry.Instance) bool { return in.PID != u.PID })
	must.Do(t, err)
	u.Instance = next
}

// goesOn requires that the tab from busy is as it was left, and that only one host is listed.
func (u *user) goesOn(t *testing.T, tab string) {
	t.Helper()
	u.client().Do(t, http.MethodPost, tab+"/click", add).OK()
	u.client().Do(t, http.MethodPost, tab+"/eval", args{"js": "return output.value"}).OK(`"2"`)
	if n := u.entries(t); n != 1 {
		t.Errorf("the registry has %d entries", n)
	}
}

// entries counts what the file itself holds, dead or alive.
func (u *user) entries(t *testing.T) int {
	t.Helper()
	text, err := os.ReadFile(string(u.Home.Registry()))
	must.Do(t, err)
	return bytes.Count(text, []byte("\n[[instances]]"))
}

func kill(t *testing.T, pid int) {
	t.Helper()
	process, err := os.FindProcess(pid)
	must.Do(t, err)
	must.Do(t, process.Kill())
}

func hostKilled(t *testing.T, u *user) {
	tab, call := u.busy(t)
	kill(t, u.PID)
	killed := time.Now()
	u.follow(t)
	t.Logf("a new host was listed after %v", time.Since(killed))
	call.gives(t, "no reply")
	u.goesOn(t, tab)
}

func browserKilled(t *testing.T, u *user) {
	_, call := u.busy(t)
	kill(t, u.Chrome.CDP.PID())
	call.gives(t, "503", "browser_gone", "espai.toml")
	must.Do(t, installed.Until(testbrowser.Context(t), "the host to leave the registry", func() bool { return u.entries(t) == 0 }))
	must.Do(t, u.Chrome.Restart())
	u.follow(t)
	u.busy(t)
}

func workerStopped(t *testing.T, u *user) {
	ctx := testbrowser.Context(t)
	tab, call := u.busy(t)
	must.Do(t, u.Chrome.StopWorker(ctx))
	call.gives(t, "503", "browser_gone", "espai.toml")
	// Any change to the tabs starts the worker again, sooner than its alarm would.
	must.Do(t, u.Chrome.CDP.Call(ctx, "Target.createTarget", protocol.Params{"url": "about:blank"}, nil))
	u.follow(t)
	u.goesOn(t, tab)
}

func upgrade(t *testing.T, u *user) {
	files, err := extension.Files(extension.Identity{})
	must.Do(t, err)
	stamp := bytes.TrimSpace(files[extension.StampFile])
	for _, name := range []string{"build.js", extension.StampFile} {
		old := bytes.ReplaceAll(bytes.ReplaceAll(files[name], stamp, []byte("old")), []byte(version.Number), []byte("0.0.0"))
		must.Do(t, os.WriteFile(filepath.Join(testbrowser.ExtensionDir(string(u.Home)), name), old, 0o600))
	}
	kill(t, u.PID)
	u.follow(t)
	u.client().Do(t, http.MethodGet, "/health", nil).OK(`"extension":"0.0.0"`)
	tab, _ := u.busy(t)

	must.Do(t, u.Home.Install(testbrowser.Context(t), u.program))
	u.client().Do(t, http.MethodGet, tab+"/title", nil).OK("counter")
	kill(t, u.PID)
	u.follow(t)
	u.client().Do(t, http.MethodGet, "/health", nil).OK(`"extension":"` + version.Number + `"`)
	u.goesOn(t, tab)
}

func twoProfiles(t *testing.T, u *user) {
	ctx := testbrowser.Context(t)
	profile := filepath.Join(string(u.Home), "work")
	must.Do(t, os.Mkdir(profile, 0o700))
	must.Do(t, u.Home.Command(ctx, u.program, "install", "--user-data-dir", profile).Run())
	chrome := testbrowser.New(t, testbrowser.Options{InstalledHome: string(u.Home), Flags: []string{"--user-data-dir=" + profile}})
	second := &user{&installed.Host{Instance: u.Instance, Home: u.Home, Chrome: chrome}, u.program, u.site}
	second.follow(t)
	if n := u.entries(t); n != 2 {
		t.Fatalf("the registry has %d entries", n)
	}

	tab, _ := u.busy(t)
	u.client().Do(t, http.MethodPost, tab+"/eval", args{"js": "document.cookie = 'who=first'; document.title = 'first'"}).OK()
	other, call := second.busy(t)
	second.client().Do(t, http.MethodPost, other+"/eval", args{"js": "return document.cookie"}).OK(`"value":""`)
	second.client().Do(t, http.MethodGet, "/tabs", nil).OK("counter").Lacks("first")

	kill(t, chrome.CDP.PID())
	call.gives(t, "503")
	must.Do(t, installed.Until(ctx, "one host to leave the registry", func() bool { return u.entries(t) == 1 }))
	u.goesOn(t, tab)
}
