package nativemsg_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/nativemsg"
)

func TestLocations(t *testing.T) {
	env := func(name, value string) func(string) string {
		return func(asked string) string { return map[string]string{name: value}[asked] }
	}
	type at = nativemsg.Location
	const support = "/Users/u/Library/Application Support/"
	for _, test := range []struct {
		system nativemsg.System
		want   at
	}{
		{nativemsg.System{GOOS: "linux", Home: "/home/u/"}, at{"Chromium", "/home/u/.config/chromium", "/home/u/.config/chromium/NativeMessagingHosts", ""}},
		{nativemsg.System{GOOS: "linux", Home: "/h", Getenv: env("XDG_CONFIG_HOME", "/c")}, at{"Opera", "/c/opera", "/c/google-chrome/NativeMessagingHosts", ""}},
		{nativemsg.System{GOOS: "linux", Home: "/h", Getenv: env("XDG_CONFIG_HOME", "relative")}, at{"Vivaldi", "/h/.config/vivaldi", "/h/.config/vivaldi/NativeMessagingHosts", ""}},
		{nativemsg.System{GOOS: "darwin", Home: "/Users/u"}, at{"Brave", support + "BraveSoftware/Brave-Browser", support + "Google/Chrome/NativeMessagingHosts", ""}},
		{nativemsg.System{GOOS: "darwin", Home: "/Users/u"}, at{"Arc", support + "Arc/User Data", support + "Arc/User Data/NativeMessagingHosts", ""}},
		{
			nativemsg.System{GOOS: "windows", Home: `C:\u`, Getenv: env("LOCALAPPDATA", `D:\L`)},
			at{"Edge", `D:\L\Microsoft\Edge\User Data`, `D:\L\NativeMessagingHosts`, `Software\Microsoft\Edge\NativeMessagingHosts`},
		},
		{
			nativemsg.System{GOOS: "windows", Home: `C:\u`},
			at{"Opera", `C:\u\AppData\Roaming\Opera Software\Opera Stable`, `C:\u\AppData\Local\NativeMessagingHosts`, `Software\Google\Chrome\NativeMessagingHosts`},
		},
	} {
		if got := test.system.Locations(); !slices.Contains(got, test.want) {
			t.Errorf("%+v is not among %+v", test.want, got)
		}
	}
}

func manifest(t *testing.T) (nativemsg.Location, nativemsg.Manifest) {
	t.Helper()
	dir := t.TempDir()
	return nativemsg.Location{ManifestDir: filepath.Join(dir, "hosts"), Key: `Software\espai-test`}, nativemsg.Manifest{
		Name: "com.example.host", Description: "a host", Path: filepath.Join(dir, `my "hôte"`),
		Origins: []string{"chrome-extension://aaaabbbbccccddddeeeeffffgggghhhh/"},
	}
}

func TestRegisterLookupUnregister(t *testing.T) {
	location, want := manifest(t)
	if err := location.Register(want); err != nil {
		t.Fatal(err)
	}
	data, err := os.ReadFile(location.File(want.Name))
	if err := errors.Join(err, os.WriteFile(location.File(want.Name), append([]byte("\ufeff"), data...), 0o600)); err != nil {
		t.Fatal(err)
	}
	got, err := location.Lookup(want.Name)
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Error(diff, err)
	}
	if err := errors.Join(location.Unregister(want.Name), location.Unregister(want.Name)); err != nil {
		t.Fatal(err)
	}
	if _, err := location.Lookup(want.Name); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v, want ErrNotExist", err)
	}
}

func TestInvalidManifestWritesNothing(t *testing.T) {
	for name, spoil := range map[string]func(*nativemsg.Manifest){
		"name":        func(m *nativemsg.Manifest) { m.Name = "../other" },
		"description": func(m *nativemsg.Manifest) { m.Description = "" },
		"path":        func(m *nativemsg.Manifest) { m.Path = "host" },
		"no origin":   func(m *nativemsg.Manifest) { m.Origins = nil },
		"wildcard":    func(m *nativemsg.Manifest) { m.Origins = []string{"chrome-extension://*/"} },
	} {
		location, m := manifest(t)
		spoil(&m)
		err := location.Register(m)
		if _, missing := os.Stat(location.ManifestDir); !errors.Is(err, fault.BadValue) || missing == nil {
			t.Errorf("%s: got %v, and the folder: %v", name, err, missing)
		}
	}
}

func TestOtherChannelsHaveFoldersOfTheirOwn(t *testing.T) {
	const support, local = "~/Library/Application Support/", `~\AppData\Local\`
	for goos, folders := range map[string][]string{
		"linux":  {"~/.config/BraveSoftware/Brave-Browser-Beta", "~/.config/BraveSoftware/Brave-Browser-Nightly"},
		"darwin": {support + "Google/Chrome Dev", support + "Microsoft Edge Canary", support + "com.operasoftware.OperaGX"},
		"windows": {
			local + `Google\Chrome Dev\User Data`, local + `Microsoft\Edge SxS\User Data`,
			local + `BraveSoftware\Brave-Browser-Nightly\User Data`, `~\AppData\Roaming\Opera Software\Opera GX Stable`,
		},
	} {
		locations := nativemsg.System{GOOS: goos, Home: "~"}.Locations()
		for _, folder := range folders {
			if !slices.ContainsFunc(locations, func(l nativemsg.Location) bool { return l.UserDataDir == folder }) {
				t.Errorf("%s lacks %s", goos, folder)
			}
		}
	}
}
