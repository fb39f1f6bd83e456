package main

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/registry/settings"
)

func TestFetchFollowsTheSiteLists(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/away" {
			http.Redirect(w, r, "http://"+strings.Replace(r.Host, "127.0.0.1", "localhost", 1), http.StatusFound)
		}
		w.Header().Set("Content-Type", "text/plain")
	}))
	defer server.Close()
	file := &settings.File{Dir: t.TempDir()}
	for _, c := range []struct {
		sites, path string
		want        error
	}{
		{`deny = ["localhost"]`, "/", nil},
		{`deny = ["localhost"]`, "/away", browser.ErrSiteBlocked},
		{`allow = []`, "/", browser.ErrSiteBlocked},
		{`allow = ["127.0.0.1"]`, "/", nil},
		{`deny = ["*.example.com"]`, "/", browser.ErrBadValue},
		{`denny = ["example.com"]`, "/", browser.ErrBadValue},
	} {
		if err := os.WriteFile(filepath.Join(file.Dir, settings.FileName), []byte("[sites]\n"+c.sites), 0o600); err != nil {
			t.Fatal(err)
		}
		client, err := webOptions(file).Fetch()
		if err == nil {
			_, err = client.Get(t.Context(), server.URL+c.path)
		}
		if !errors.Is(err, c.want) {
			t.Errorf("%s with %s: got %v, want %v", c.path, c.sites, err, c.want)
		}
	}
}

func TestFilesFollowTheSettings(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("ESPAI_PREFIX", dir)
	options := browserOptions(nil)
	for allow, want := range map[string]error{`["~/.config/reports"]`: nil, `[".config"]`: browser.ErrBadValue} {
		if err := os.WriteFile(filepath.Join(dir, settings.FileName), []byte("[files]\nallow = "+allow), 0o600); err != nil {
			t.Fatal(err)
		}
		if files, err := options.Files(); !errors.Is(err, want) || err == nil && len(files.Allow) != 1 {
			t.Errorf("%s: got %v and %v, want %v", allow, files, err, want)
		}
	}
}
