package endtoend

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/espai/espai/internal/testkit/installed"
	"github.com/espai/espai/internal/testkit/must"
	"github.com/espai/espai/internal/testkit/testbrowser"
	"github.com/espai/espai/internal/testkit/testhost"
	"github.com/espai/espai/registry"
)

const installer = "../../../scripts/install.sh"

func archiveName(version string) string {
	return fmt.Sprintf("espai_%s_%s_%s", version, runtime.GOOS, runtime.GOARCH)
}

func archivePath(version string) string {
	return "/v" + version + "/" + archiveName(version) + ".tar.gz"
}

func installedHost(home installed.Home) string {
	return filepath.Join(string(home), "espai", "espai-host")
}

// releases maps a server's paths to their content.
type releases map[string]string

// add publishes a host as the latest version, as make dist lays it out.
func (r releases) add(t *testing.T, version, host string) releases {
	var archive bytes.Buffer
	zipped, _ := gzip.NewWriterLevel(&archive, gzip.NoCompression)
	files := tar.NewWriter(zipped)
	must.Do(t, files.WriteHeader(&tar.Header{Name: archiveName(version) + "/espai-host", Mode: 0o755, Size: int64(len(host))}))
	_, err := files.Write([]byte(host))
	must.Do(t, errors.Join(err, files.Close(), zipped.Close()))
	r["/latest.txt"], r[archivePath(version)] = version+"\n", archive.String()
	r["/v"+version+"/checksums.txt"] = fmt.Sprintf("%064d  other.zip\n%x  %s.tar.gz\n", 0, sha256.Sum256(archive.Bytes()), archiveName(version))
	return r
}

// serve returns the variable that points the installer at r. The key "cut" names a path whose download breaks off.
func (r releases) serve(t *testing.T) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		content, found := r[request.URL.Path]
		if !found {
			http.NotFound(w, request)
			return
		}
		w.Header().Set("Content-Length", fmt.Sprint(len(content)))
		if r["cut"] == request.URL.Path {
			content = content[:len(content)/2]
		}
		fmt.Fprint(w, content)
	}))
	t.Cleanup(server.Close)
	return "ESPAI_BASE_URL=" + server.URL + "/"
}

// runInstaller runs install.sh for a user who has run Chromium, and checks that it clears up.
func runInstaller(t *testing.T, home installed.Home, env ...string) (string, error) {
	t.Helper()
	must.Do(t, os.MkdirAll(testbrowser.ProfileDir(string(home)), 0o700))
	temporary := t.TempDir()
	cmd := home.Command(t.Context(), "sh", installer)
	cmd.Env = append(append(cmd.Env, "TMPDIR="+temporary, "no_proxy=*", "ESPAI_BASE_URL=", "ESPAI_VERSION=", "ESPAI_PREFIX="), env...)
	out, err := cmd.CombinedOutput()
	if left, _ := os.ReadDir(temporary); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
	return string(out), err
}

// echoHost stands in for the host, and says how it was run.
func echoHost(name string) string {
	return "#!/bin/sh\necho \"ran " + name + " $* in $ESPAI_PREFIX\"\n"
}

func TestTheInstallerChoosesTheVersion(t *testing.T) {
	t.Parallel()
	r := releases{}.add(t, "1.0", echoHost("old")).add(t, "1.1", echoHost("new"))
	for _, path := range []string{"/latest.txt", "/v1.1/checksums.txt"} {
		r[path] = "\ufeff" + strings.ReplaceAll(r[path], "\n", "\r\n")
	}
	base := r.serve(t)
	for version, want := range map[string]string{"": "new", "latest": "new", "1.0": "old", "v1.0": "old"} {
		out, err := runInstaller(t, installed.Home(t.TempDir()), base, "ESPAI_VERSION="+version)
		if err != nil || !strings.Contains(out, "ran "+want+" install") {
			t.Errorf("version %q: %v\n%s", version, err, out)
		}
	}
}

func TestTheInstallerRunsNothingThatItCannotVerify(t *testing.T) {
	t.Parallel()
	archive, checksums := archivePath("1.0"), "/v1.0/checksums.txt"
	for name, test := range map[string]struct {
		harm      func(releases)
		env, says string
	}{
		"changed archive": {harm: func(r releases) { r[archive] = releases{}.add(t, "1.0", echoHost("other"))[archive] }, says: "does not match its checksum"},
		"short archive":   {harm: func(r releases) { r[archive] = r[archive][:100] }, says: "does not match its checksum"},
		"cut download":    {harm: func(r releases) { r["cut"] = archive }, says: "Could not fetch v1.0/espai_"},
		"no checksums":    {harm: func(r releases) { delete(r, checksums) }, says: "Could not fetch v1.0/checksums.txt"},
		"not listed":      {harm: func(r releases) { r[checksums] = "" }, says: "does not list"},
		"a login page":    {harm: func(r releases) { r["/latest.txt"] = "<html>" }, says: "not of the form"},
		"no such version": {env: "ESPAI_VERSION=2.0", says: "Could not fetch v2.0/"},
		"not a version":   {env: "ESPAI_VERSION=1.0/../$(id)", says: "not of the form"},
		"no address":      {env: "ESPAI_BASE_URL=", says: "Set ESPAI_BASE_URL"},
		"no scheme":       {env: "ESPAI_BASE_URL=/srv/espai", says: "must start with https://"},
	} {
		r := releases{}.add(t, "1.0", echoHost("it"))
		if test.harm != nil {
			test.harm(r)
		}
		out, err := runInstaller(t, installed.Home(t.TempDir()), append([]string{r.serve(t)}, strings.Fields(test.env)...)...)
		if err == nil || strings.Contains(out, "ran ") || !strings.Contains(out, test.says) || !strings.Contains(out, "Nothing was installed") {
			t.Errorf("%s: %v\n%s", name, err, out)
		}
	}
}

func TestACutInstallerRunsNothing(t *testing.T) {
	t.Parallel()
	script, err := os.ReadFile(installer)
	must.Do(t, err)
	base := releases{}.add(t, "1.0", echoHost("it")).serve(t)
	for lost := range 20 {
		cmd := installed.Home(t.TempDir()).Command(t.Context(), "sh", "-s", "--", "--user-data-dir", "x")
		cmd.Env, cmd.Stdin = append(cmd.Env, base, "no_proxy=*"), bytes.NewReader(script[:len(script)-1-lost])
		out, _ := cmd.CombinedOutput()
		if whole := lost == 0; bytes.Contains(out, []byte("ran it")) != whole || whole && !bytes.Contains(out, []byte("install --user-data-dir x")) {
			t.Errorf("without its last %d bytes:\n%s", lost, out)
		}
	}
}

func realRelease(t *testing.T, trailer string) string {
	host, err := os.ReadFile(program)
	must.Do(t, err)
	return releases{}.add(t, "1.0", string(host)+trailer).serve(t)
}

func TestTheInstallerHonoursThePrefix(t *testing.T) {
	t.Parallel()
	home, prefix := installed.Home(t.TempDir()), filepath.Join(t.TempDir(), "Zoë's $apps")
	if out, err := runInstaller(t, home, realRelease(t, ""), "ESPAI_PREFIX="+prefix); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	// The installed host knows its own prefix.
	host := filepath.Join(prefix, "espai-host")
	wantBroken(t, home, host, "extension", filepath.Join(prefix, "extension"))
	output(t, home, []string{host, "uninstall"}, "Uninstalled")
	if _, err := os.Stat(prefix); err == nil {
		t.Error("uninstall left the prefix")
	}
}

func TestInstallingOverARunningHost(t *testing.T) {
	t.Parallel()
	h, api := start(t, testbrowser.Options{})
	page := testbrowser.NewSite(t).Page(`<button onclick="this.textContent++">0</button>`)
	var tab struct{ ID int }
	api.Do(t, "POST", "/tabs", map[string]any{"url": page}).Decode(&tab) // not Open: the tab outlives this host
	click := fmt.Sprintf("/tabs/%d/click", tab.ID)
	api.Do(t, "POST", click, `{"name":"0"}`).OK(`button \"1\"`)

	const trailer = "a newer build"
	if out, err := runInstaller(t, h.Home, realRelease(t, trailer)); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	if host, _ := os.ReadFile(installedHost(h.Home)); !bytes.HasSuffix(host, []byte(trailer)) {
		t.Error("the host was not replaced")
	}
	api.Do(t, "POST", click, `{"name":"1"}`).OK(`button \"2\"`)

	ctx := testbrowser.Context(t)
	must.Do(t, h.Chrome.InWorker(ctx, `void setTimeout(() => chrome.runtime.reload(), 100)`, nil))
	next, err := h.Home.Await(ctx, func(in registry.Instance) bool { return in.PID != h.PID })
	must.Do(t, err)
	testhost.Client{URL: next.URL()}.Open(t, page).Post("click", `{"name":"0"}`).OK(`button \"1\"`)
	awaitDoctor(t, h.Home, "Every link holds")
}
