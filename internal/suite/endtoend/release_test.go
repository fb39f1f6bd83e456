package endtoend

import (
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/espai/espai/internal/testkit/installed"
	"github.com/espai/espai/internal/testkit/must"
	"github.com/espai/espai/internal/testkit/testbrowser"
	"github.com/espai/espai/internal/testkit/testhost"
	"github.com/espai/espai/internal/version"
)

const (
	module       = "github.com/espai/espai"
	firstRelease = "40f1432" // the commit of 0.1.0
)

var releaseFrom = flag.String("release", "", "the git `repository` whose HEAD TestTheRelease builds")

func TestTheRelease(t *testing.T) {
	if *releaseFrom == "" {
		t.Skip("it compiles everything afresh: run make dist-check")
	}
	clone := t.TempDir()
	run := outsider(t, clone)
	run(clone, "git", "clone", "--quiet", *releaseFrom, ".")

	t.Run("archive", func(t *testing.T) {
		run := outsider(t, clone)
		run(clone, "make", "dist", "PLATFORMS="+runtime.GOOS+"/"+runtime.GOARCH)
		listing := run(clone, "tar", "-tzf", filepath.Join("dist", "v"+version.Number, archiveName(version.Number)+".tar.gz"))
		if !strings.Contains(listing, "/LICENSE\n") || !strings.Contains(listing, "/README.md\n") {
			t.Errorf("the archive holds:\n%s", listing)
		}
		server := httptest.NewServer(http.FileServer(http.Dir(filepath.Join(clone, "dist"))))
		defer server.Close()
		home := installed.Home(t.TempDir())
		out, err := runInstaller(t, home, "ESPAI_BASE_URL="+server.URL)
		if err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		if built := run(clone, "go", "version", "-m", installedHost(home)); !strings.Contains(built, "CGO_ENABLED=0") || !strings.Contains(built, "-trimpath=true") {
			t.Errorf("the host was built with:\n%s", built)
		}
		doTheMainJob(t, home)
	})

	t.Run("upgrade", func(t *testing.T) {
		old := t.TempDir()
		run(clone, "git", "worktree", "add", "--quiet", "--detach", old, firstRelease)
		run(old, "go", "build", "-trimpath", "./cmd/espai-host")
		upgrade(t, filepath.Join(old, "espai-host"))
	})

	t.Run("go install", func(t *testing.T) {
		bin, home := t.TempDir(), installed.Home(t.TempDir())
		run := outsider(t, clone, "GOBIN="+bin, "GOFLAGS=-modcacherw -trimpath", "CGO_ENABLED=0")
		run(bin, "go", "install", module+"/cmd/espai-host@latest")
		must.Do(t, home.Install(t.Context(), filepath.Join(bin, "espai-host")))
		doTheMainJob(t, home)
	})

	t.Run("library", func(t *testing.T) {
		dir := t.TempDir()
		run := outsider(t, clone, "GOFLAGS=-modcacherw -trimpath", "CGO_ENABLED=0")
		must.Do(t, os.CopyFS(dir, os.DirFS(filepath.Join(clone, "examples", "library"))))
		run(dir, "go", "mod", "init", "example.com/shopping")
		run(dir, "go", "get", module+"@latest")
		run(dir, "go", "build", "-o", "shopping")
		output(t, installed.Home(t.TempDir()), append([]string{filepath.Join(dir, "shopping")}, testbrowser.QuietFlags()...), `listitem "rye bread"`)
	})
}

// outsider returns a way to run commands for which espai comes from a local repository, and other modules
// from this machine's module cache. They get a cache of their own, so that the real one never holds this espai.
func outsider(t *testing.T, repository string, env ...string) func(dir string, command ...string) string {
	cache, err := exec.CommandContext(t.Context(), "go", "env", "GOMODCACHE").Output()
	must.Do(t, err)
	env = append([]string{
		"GOMODCACHE=" + t.TempDir(), "GOFLAGS=-modcacherw", "GOWORK=off", "GOTOOLCHAIN=local",
		fmt.Sprintf("GOPROXY=file://%s/cache/download", strings.TrimSpace(string(cache))), "GONOPROXY=" + module, "GOSUMDB=off",
		"GIT_ALLOW_PROTOCOL=file", "GIT_CONFIG_COUNT=1",
		"GIT_CONFIG_KEY_0=url.file://" + repository + ".insteadOf", "GIT_CONFIG_VALUE_0=https://" + module,
	}, env...)
	return func(dir string, command ...string) string {
		t.Helper()
		cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
		cmd.Dir = dir
		cmd.Env = append(cmd.Environ(), env...)
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %v\n%s", command, err, out)
		}
		return string(out)
	}
}

func doTheMainJob(t *testing.T, home installed.Home) {
	t.Helper()
	startInstalled(t, home)
	doChores(t, home)
	output(t, home, []string{installedHost(home), "doctor"}, "Every link holds")
}

// upgrade installs over an older release whose host and extension are running.
func upgrade(t *testing.T, older string) {
	t.Helper()
	home := installed.Home(t.TempDir())
	h, err := installed.Start(testbrowser.Context(t), older, home, testbrowser.Options{})
	must.Do(t, err)
	defer h.Chrome.Close()
	must.Do(t, os.WriteFile(filepath.Join(string(home), "espai", "settings.toml"), []byte("[fetch]\npublic_only = true\n"), 0o600))
	must.Do(t, home.Install(t.Context(), program))
	t.Run("the old host works on", func(t *testing.T) { doChores(t, home) })
	wantBroken(t, home, program, "version", "old worker")

	host, err := os.FindProcess(h.PID)
	must.Do(t, err, host.Signal(os.Interrupt))
	awaitDoctor(t, home, "Every link holds")
	t.Run("the new host takes over", func(t *testing.T) { doChores(t, home) })
}

func doChores(t *testing.T, home installed.Home) {
	t.Helper()
	hosts, err := home.Registry().List(t.Context())
	must.Do(t, err)
	page, err := os.ReadFile("../../../examples/curl/chores.html")
	must.Do(t, err)
	tab := testhost.Client{URL: hosts[0].URL()}.Open(t, testbrowser.NewSite(t).Page(string(page)))
	tab.Post("type", `{"role":"textbox","text":"walk the dog","submit":true}`).OK()
	tab.Get("snapshot").OK("walk the dog", "1 left")
	tab.Post("check", `{"role":"checkbox","near":"walk the dog"}`).OK("0 left")
}
