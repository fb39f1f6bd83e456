package policy

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/espai/espai/internal/fault"
)

// listed is a disk with these files, and no links.
type listed []string

func (listed) Resolve(name string) string { return name }
func (listed) List(string) []string       { return nil }
func (d listed) Exists(name string) bool  { return slices.Contains(d, name) }

func platform(goos, home string, env map[string]string) Platform {
	disk := listed{"/srv/chrome/Local State", "/srv/chrome/Default", "/srv/fox/prefs.js", "/srv/fox/key4.db", "/opt/e/espai-install.json", "/srv/inbox/Local State"}
	return Platform{GOOS: goos, Home: home, Getenv: func(name string) string { return env[name] }, Disk: disk}
}

func TestPrivatePlaces(t *testing.T) {
	for _, c := range []struct {
		files             Files
		private, ordinary []string
	}{
		{
			Files{Platform: platform("linux", "/home/ann", map[string]string{"XDG_CONFIG_HOME": "/conf", "XDG_DATA_HOME": "/home/ann"})},
			[]string{
				"/home/ann/.ssh/id_rsa", "/home/ann/.netrc", "/home//ann/docs/../.aws", "/home/ann/espai.toml", "/home/ann/espai/settings.toml", "/conf/a",
				"/home/ann/snap/firefox/common/a", "/proc/1/environ", "/srv/chrome/Default/Cookies", "/srv/fox/logins.json", "/opt/e/settings.toml",
				"file:///home/ann/%2Essh/a?b#c", " FILE://localhost/home/ann/.s\tsh", `file:\\\home\ann\.ssh`, "file:home/ann/.ssh", "file:///a/%2e%2e/home/ann/.ssh/%",
				"view-source:file:///home/ann/.ssh",
			},
			[]string{
				"/home/ann", "/home/ann/Downloads/a.pdf", "/home/ann/code/.github/a", "/home/anna/.x", "/home/ann/snap/chromium/7/Downloads/a", "/config",
				"/srv/inbox/a", "/home/ann/Library/a", "file:///home/ann/a.html#/../.ssh", "https://a.test/home/ann/.ssh",
			},
		},
		{
			Files{Platform: platform("linux", "/home/ann", nil), Allow: []string{"~/.config/reports/"}, Private: []string{"/vault"}},
			[]string{"/home/ann/.config/reports2", "/home/ann/.config/reports/../gh", "/vault/a"},
			[]string{"/home/ann/.config/reports/a/b.csv", "file:///home/ann/.config/reports"},
		},
		{
			Files{Platform: platform("darwin", "/Users/ann", nil)},
			[]string{"/users/ANN/.SSH/a", "/Users/ann/library/Keychains/a", "/System/Volumes/Data/Users/ann/.ssh", "/.vol/1/2"},
			[]string{"/Users/ann/Desktop/a", "/Users/ann/Library/Mobile Documents/a", "/Users/ann/Library/CloudStorage/a"},
		},
		{
			Files{Platform: platform("windows", `C:\Users\ann`, map[string]string{"APPDATA": `D:\Roaming`}), Allow: []string{`~\.reports`}},
			[]string{
				`c:\users\ANN\.ssh\a`, `C:\Users\ann\AppData. \Local\a`, `\\?\C:\Users\ann\NTUSER.DAT`, `C:\Users\ann\AppData::$INDEX_ALLOCATION\a`, `D:\Roaming\a`,
				`C:\..\Users\ann\.ssh`, `\\pc\C$\Users\ann\.ssh`, "file:///C:/Users/ann/.ssh/a", "file://localhost/c|/Users/ann/espai.toml",
			},
			[]string{`C:\Users\ann\Downloads\a`, `C:\Users\ann\AppData\Local\Temp\a`, `\\nas\share\a`, `C:\Users\ann\.reports\a`, "file:///D:/a.html"},
		},
	} {
		for _, name := range slices.Concat(c.private, c.ordinary) {
			err := c.files.CheckURL(name)
			if c.files.isAbs(name) {
				err = c.files.Check(name)
			}
			if want := slices.Contains(c.private, name); errors.Is(err, fault.NotAllowed) != want || !want && err != nil {
				t.Errorf("%s, %q: private is %t, and got %v", c.files.GOOS, name, want, err)
			}
		}
	}
}

func TestLinksAndFolders(t *testing.T) {
	root := t.TempDir()
	for _, dir := range []string{"home/.ssh/deep", "home/.open", "home/docs", "home/dotfiles/aws", "plain"} {
		if err := os.MkdirAll(filepath.Join(root, dir), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	for link, target := range map[string]string{
		"home/docs/keys": "../.ssh", "home/docs/deep": "../.ssh/deep", "home/docs/new": "../.ssh/absent", "home/.aws": "dotfiles/aws",
		"home/.open/out": "../.ssh", "home/.up": "..", "loop": "loop", "alias": "home",
	} {
		if err := os.Symlink(target, filepath.Join(root, link)); err != nil {
			t.Fatal(err)
		}
	}
	files := Files{Platform: Local(), Allow: []string{"~/.open"}}
	files.Home, files.Getenv = root+"/alias", func(string) string { return "" }
	for name, private := range map[string]bool{
		"home/docs/keys/a": true, "home/docs/deep/../a": true, "home/docs/new": true, "home/dotfiles/aws/a": true, "home/.open/out/a": true,
		"home/.ssh/a": true, "home/docs/a": false, "home/.open/a": false, "loop/a": false, "plain/a/b": false,
	} {
		if err := files.Check(root + "/" + name); (err != nil) != private {
			t.Errorf("%s: private is %t, and got %v", name, private, err)
		}
	}
	for name, private := range map[string]bool{"home": true, "home/docs": true, "plain": false} {
		if err := files.CheckTree(root + "/" + name); errors.Is(err, fault.NotAllowed) != private {
			t.Errorf("all of %s: private is %t, and got %v", name, private, err)
		}
	}
	if err := files.Check(".ssh/a"); !errors.Is(err, fault.BadValue) {
		t.Errorf("a relative path: %v", err)
	}
}

func TestCheckPlace(t *testing.T) {
	for place, ok := range map[string]bool{"~": true, "~/.a": true, "/a": true, `C:\a`: true, "": false, ".a": false, "~ann/a": false, "~/.a/*": false} {
		if err := CheckPlace(place); (err == nil) != ok {
			t.Errorf("%q: %v", place, err)
		}
	}
}

func FuzzNothingAfterAPrivatePlaceOpensIt(f *testing.F) {
	f.Add("id_rsa?a#b")
	f.Fuzz(func(t *testing.T, rest string) {
		_ = Files{Platform: platform("windows", `C:\a`, nil)}.CheckURL("file:" + rest)
		err := Files{Platform: platform("linux", "/h", nil)}.CheckURL("file:///h/.ssh/" + rest)
		if err == nil && !strings.ContainsAny(rest, ".%") {
			t.Errorf("%q passed", rest)
		}
	})
}
