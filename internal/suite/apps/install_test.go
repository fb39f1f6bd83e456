//go:build linux

package apps

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/espai/espai/internal/testkit/must"
)

// checkout is the module's root, as seen from a test.
const checkout = "../../.."

// cached returns a folder of the cache, which install fills on first use.
func cached(t *testing.T, name string, install func(dir string)) string {
	t.Helper()
	dir, err := filepath.Abs(filepath.Join(cmp.Or(os.Getenv("ESPAI_APPS_CACHE"), checkout+"/.tools/apps"), name))
	must.Do(t, err, os.MkdirAll(filepath.Dir(dir), 0o755))
	lock, err := os.Create(dir + ".lock") // checkouts may share the cache
	must.Do(t, err)
	defer lock.Close()
	must.Do(t, syscall.Flock(int(lock.Fd()), syscall.LOCK_EX))

	done := filepath.Join(dir, ".installed")
	if _, err := os.Stat(done); err != nil {
		t.Logf("installing into %s", dir)
		must.Do(t, os.RemoveAll(dir))
		install(dir)
		must.Do(t, os.WriteFile(done, nil, 0o644))
	}
	return dir
}

// fromConda returns the folder with the programs of a conda-forge package, such as "gitea=1.25".
func fromConda(t *testing.T, spec string) string {
	t.Helper()
	return cached(t, strings.ReplaceAll(spec, "=", "-"), func(dir string) {
		output(t, exec.Command("micromamba", "create", "-q", "-y", "-p", dir, "--override-channels", "-c", "conda-forge", spec))
	}) + "/bin"
}

// fromNPM returns the folder with the programs of an npm package, such as "node-red@4.1".
func fromNPM(t *testing.T, spec string) string {
	t.Helper()
	return cached(t, strings.ReplaceAll(spec, "@", "-"), func(dir string) {
		output(t, exec.Command("npm", "install", "--prefix", dir, "--ignore-scripts", "--no-audit", "--no-fund", spec))
	}) + "/node_modules/.bin"
}

// fromDebian unpacks packages whose installation would bring a web server, and returns the root of their files.
func fromDebian(t *testing.T, packages ...string) string {
	t.Helper()
	return cached(t, packages[0], func(dir string) {
		download := exec.Command("apt-get", append([]string{"download"}, packages...)...)
		download.Dir = t.TempDir()
		output(t, download)
		archives, err := filepath.Glob(download.Dir + "/*.deb")
		must.Do(t, err)
		for _, archive := range archives {
			output(t, exec.Command("dpkg", "-x", archive, dir))
		}
	})
}

// setUp installs what the system lacks of the things that scripts/setup.sh knows.
func setUp(t *testing.T, needs ...string) {
	t.Helper()
	output(t, exec.Command(checkout+"/scripts/setup.sh", needs...))
}

// output runs a command that must succeed, and returns what it printed.
func output(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%.300s: %v\n%s%s", cmd, err, out, &stderr)
	}
	return strings.TrimSuffix(string(out), "\n")
}
