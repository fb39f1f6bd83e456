package settings

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/espai/espai/internal/fault"
)

const sample = "# réglages\n[fetch]\nmax_bytes = 1_000\npublic_only = true\n\n[search.brave]\napi_key = \"hush\"\n"

func TestFilesAsPeopleSaveThem(t *testing.T) {
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(sample)
	for name, content := range map[string]string{
		"clean": sample, "BOM": "\ufeff" + sample, "CRLF": strings.ReplaceAll(sample, "\n", "\r\n"), "UTF-16": wide,
		"Latin-1 comment": strings.Replace(sample, "é", "\xe9", 1),
		"dotted":          "fetch = {max_bytes=1000, public_only=true}\nsearch.brave.api_key = ' hush '",
	} {
		s := Parse([]byte(content), nil)
		if s.values.Fetch != (Fetch{MaxBytes: 1000, PublicOnly: true}) || s.values.Search.Brave.APIKey != "hush" || len(s.Mistakes) > 0 {
			t.Errorf("%s: %+v", name, s)
		}
	}
}

func TestMistakes(t *testing.T) {
	for _, c := range []struct {
		content, want string
		fetchWorks    bool
	}{
		{"[fetch]\npublik_only = true", "line 2: unknown key; the nearest is public_only, under [fetch]", false},
		{"[search]\n\npublic_only = true", "line 3: unknown key; the nearest is public_only, under [fetch]", false},
		{"[search.brave]\napikey = 'hush'", "line 2: unknown key; the nearest is api_key, under [search.brave]", false},
		{"hush = 1", "line 1: unknown key", false},
		{"\n[Fetch]", "line 2: unknown section; the nearest is [fetch]", false},
		{"\n[serch.brave]\napi_key = 'hush'", "line 2: unknown section; the nearest is [search]", false},
		{"\n[[fetch]]", "line 2: fetch must be a section", false},
		{`"fetch.public_only" = true`, "line 1: unknown key", false},
		{"[fetch]\nmax_bytes = 0", "line 2: fetch.max_bytes must be a whole number from 1", false},
		{"[fetch]\npublic_only = 'hush'", "line 2: fetch.public_only must be true or false", false},
		{"[search]\nprovider = 'hush'", "line 2: search.provider must be one of", true},
		{"[search.brave]\napi_key = 'hush hush'", "line 2: search.brave.api_key must be ASCII", true},
		{"[search.brave]\nbase_url = 'hush'", "line 2: search.brave.base_url must be an http", true},
		{"[search.brave]\napi_key = hush", "line 2: not valid TOML", false},
		{"[search.brave]\napi_key = \"hush\n\n", "line 2: not valid TOML", false},
		{"[fetch\n\n", "line 1: not valid TOML", false},
		{"[fetch]\r\nmax_bytes =\r\n\r\n", "line 2: not valid TOML", false},
		{"[search.brave]\napi_key = “hush”", "line 2: not valid TOML: it has curly quotes", false},
		{"[fetch]\nmax_bytes = 1\nmax_bytes = 2\n", "line 3: not valid TOML: this key or section is given twice", false},
	} {
		s := Parse([]byte(c.content), nil)
		if got := fmt.Sprint(s.Mistakes); len(s.Mistakes) != 1 || !strings.Contains(got, c.want) || strings.Contains(got, "hush") {
			t.Errorf("%q: got %s, want %s", c.content, got, c.want)
		}
		if _, err := s.Fetch(); (err == nil) != c.fetchWorks {
			t.Errorf("%q: [fetch] has the error %v", c.content, err)
		}
	}
}

func TestVariablesGoOnTop(t *testing.T) {
	s := Parse([]byte(sample), []string{
		"ESPAI_FETCH_MAX_BYTES=7", "ESPAI_FETCH_PUBLIC_ONLY=", "BRAVE_SEARCH_API_KEY=usual", "ESPAI_PREFIX=elsewhere",
		"ESPAI_SEARCH_NATIVE_API_KEY=own", "OPENAI_API_KEY=usual", "ESPAI_SEARCH_NATIVE_ENABLED=1",
	})
	search, err := s.Search()
	if err != nil || s.values.Fetch != (Fetch{MaxBytes: 7, PublicOnly: true}) || search.Brave.APIKey != "usual" || search.Native.APIKey != "own" || !search.Native.Enabled {
		t.Errorf("%+v, %v", s.values, err)
	}
	for variable, want := range map[string]string{
		"ESPAI_FETCH_PUBLIC_ONLY=hush": "ESPAI_FETCH_PUBLIC_ONLY: must be true or false",
		"ESPAI_FETCH_PUBLICONLY=1":     "the nearest is ESPAI_FETCH_PUBLIC_ONLY",
	} {
		if _, err := Parse(nil, []string{variable}).Fetch(); !errors.Is(err, fault.BadValue) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", variable, err)
		}
	}
}

func TestLists(t *testing.T) {
	var layout struct {
		Sites struct {
			Allow []string `toml:"allow" form:"word"`
			Deny  []string `toml:"deny"`
		} `toml:"sites"`
	}
	mistakes := fill(&layout, []byte("[sites]\nallow = []"), []string{"ESPAI_SITES_DENY=a, b"})
	if len(mistakes) > 0 || layout.Sites.Allow == nil || !slices.Equal(layout.Sites.Deny, []string{"a", "b"}) {
		t.Errorf("%+v, %v", layout, mistakes)
	}
	if got := fmt.Sprint(fill(&layout, []byte("[sites]\nallow = ['a', 'b c']"), nil)); !strings.Contains(got, "line 2: sites.allow item 2") {
		t.Error(got)
	}
}

func TestSecretsAreMasked(t *testing.T) {
	search, _ := Parse([]byte(sample), nil).Search()
	encoded, _ := json.Marshal(search)
	if shown := fmt.Sprintf("%+v %#v %s", search, search, encoded); strings.Contains(shown, "hush") {
		t.Error(shown)
	}
}

func TestFileFollowsChanges(t *testing.T) {
	var log bytes.Buffer
	file := &File{Dir: t.TempDir(), Logger: slog.New(slog.NewTextHandler(&log, nil))}
	for _, c := range []struct {
		content, health string
		maxBytes        int
	}{
		{"", `{"ok":true,"found":false}`, 0},
		{"fetch.max_bytes = 1", `{"ok":true,"found":true}`, 1},
		{"fetch.max_bytes = 2", `{"ok":true,"found":true}`, 2},
		{"fetch.max_bytes = x", `{"ok":false,"found":true,"mistakes":[{"source":"settings.toml","line":1,`, 0},
		{"fetch.max_bytes = 3", `{"ok":true,"found":true}`, 3},
	} {
		if c.content != "" {
			if err := os.WriteFile(filepath.Join(file.Dir, FileName), []byte(c.content), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		fetch, _ := file.Load().Fetch()
		if health, _ := json.Marshal(file.Health()); fetch.MaxBytes != c.maxBytes || !strings.Contains(string(health), c.health) {
			t.Errorf("%q: %+v, %s", c.content, fetch, health)
		}
	}
	if strings.Count(log.String(), "settings.toml line 1") != 1 {
		t.Errorf("the log: %s", &log)
	}
}

func TestAFileThatCannotBeReadIsNotAnAbsentOne(t *testing.T) {
	for name, create := range map[string]func(path string) error{
		"folder":      func(path string) error { return os.Mkdir(path, 0o700) },
		"broken link": func(path string) error { return os.Symlink(path+".moved", path) },
		"huge":        func(path string) error { return os.WriteFile(path, bytes.Repeat([]byte("#"), maxSize+1), 0o600) },
		"misnamed":    func(path string) error { return os.WriteFile(path+".txt", nil, 0o600) },
	} {
		file := &File{Dir: t.TempDir()}
		if err := create(filepath.Join(file.Dir, FileName)); err != nil {
			t.Fatal(err)
		}
		if _, err := file.Load().Fetch(); !errors.Is(err, fault.BadValue) || !file.Load().Found || strings.Contains(err.Error(), file.Dir) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestDir(t *testing.T) {
	home := t.TempDir()
	t.Setenv("USERPROFILE", home)
	t.Setenv("HOME", home)
	for prefix, want := range map[string]string{"": filepath.Join(home, "espai"), "~/other": filepath.Join(home, "other"), home: home} {
		t.Setenv("ESPAI_PREFIX", prefix)
		if got, err := Dir(); got != want || err != nil {
			t.Errorf("%q: %s, %v", prefix, got, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(sample))
	f.Add([]byte("[a.b]\n[[fetch.c]]\nsearch = {x.y = [1, {}]}"))
	f.Fuzz(func(t *testing.T, content []byte) {
		s := Parse(content, nil)
		_, fetchErr := s.Fetch()
		_, searchErr := s.Search()
		if (fetchErr == nil && searchErr == nil) != (len(s.Mistakes) == 0) {
			t.Errorf("mistakes %v, but errors %v and %v", s.Mistakes, fetchErr, searchErr)
		}
	})
}
