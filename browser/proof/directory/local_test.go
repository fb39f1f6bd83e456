package directory_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/espai/espai/browser/proof"
	"github.com/espai/espai/browser/proof/directory"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/testkit/must"
)

const apiMap = `{"openapi":"3.1.0","servers":[{"url":"https://example.com"}],"paths":{"/orders":{"get":{"operationId":"all","responses":{}}}}}`

func specText(name, url, fingerprint string) string {
	return fmt.Sprintf(`{"version":"v0","name":%q,"description":"Deletes it.","risk":"low","inputSchema":{"type":"object"},
		"target":{"url":%q,"fingerprint":"sha256:%s","fingerprintStrategy":"espai-controls-v1"},
		"act":[{"op":"click","target":{"role":"button","name":"Delete"}}]}`, name, url, fingerprint)
}

func parse(t *testing.T, text string) *directory.Entry {
	t.Helper()
	e, err := directory.Parse([]byte(text))
	must.Do(t, err)
	return e
}

func save(t *testing.T, local directory.Local, text string) *directory.Entry {
	t.Helper()
	e := parse(t, text)
	_, err := local.Save(e)
	must.Do(t, err)
	return e
}

func list(t *testing.T, local directory.Local, domain string) *directory.Listing {
	t.Helper()
	listing, err := local.List(t.Context(), domain)
	must.Do(t, err)
	return listing
}

func holds(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %s in\n%s", part, text)
		}
	}
}

func fails(t *testing.T, err, kind error, message string) {
	t.Helper()
	if !errors.Is(err, kind) || !strings.Contains(err.Error(), message) {
		t.Errorf("got %v, want %v with %q", err, kind, message)
	}
}

func TestEntriesAreKeptByNameAndURL(t *testing.T) {
	local := directory.Local{Dir: filepath.Join(t.TempDir(), "new", "directory")}
	if got := list(t, local, ""); len(got.Entries) != 0 {
		t.Errorf("before any save: %+v", got)
	}
	first := save(t, local, specText("wipe", "https://example.com/a", "01"))
	save(t, local, specText("wipe", "https://example.com/b", "02"))
	save(t, local, specText("other", "https://example.org/", "03"))
	save(t, local, apiMap)
	if replaced, err := local.Save(parse(t, specText("wipe", "https://example.com/a", "04"))); !replaced || err != nil {
		t.Errorf("saving again: %v, %v", replaced, err)
	}
	listing := list(t, local, "https://EXAMPLE.com:8443/x")
	got, err := listing.Find(first.ID)
	must.Do(t, err)
	if len(listing.Entries) != 3 || got.Fingerprint != "sha256:04" || got.Risk != proof.High || got.Spec.Risk != proof.High {
		t.Errorf("got %d entries, and %+v", len(listing.Entries), got)
	}
	_, err = listing.Find("wipe")
	fails(t, err, fault.Ambiguous, first.ID)
	_, err = listing.Find("apo")
	fails(t, err, fault.NoMatch, `"api"`)
}

func TestNoNameOrDomainLeavesTheFolder(t *testing.T) {
	root := t.TempDir()
	local := directory.Local{Dir: filepath.Join(root, "tier")}
	for _, url := range []string{"https://../x", "https://a%2f..%2fb/", "file:///etc/passwd"} {
		if _, err := directory.Parse([]byte(specText("a", url, "01"))); err == nil {
			t.Errorf("%s was taken", url)
		}
	}
	_, err := directory.Parse([]byte(specText("../../up", "https://example.com", "01")))
	fails(t, err, fault.BadRequest, "name")
	for _, domain := range []string{"..", "../..", `a\..`, "example.com/../x", "/"} {
		_, err := local.List(t.Context(), domain)
		fails(t, err, fault.BadRequest, "no domain")
	}
	urls := []string{"http://[::1]:8/../..", "https://con./", "https://bücher.example/", "https://" + strings.Repeat("a23456789.", 24) + "com"}
	for _, url := range urls {
		e := parse(t, specText(strings.Repeat("con", 21), url, "01"))
		e.ID = "../escaped" // as a Go caller could
		_, err := local.Save(e)
		must.Do(t, err)
		if got := list(t, local, url); len(got.Entries) != 1 {
			t.Errorf("%s: %+v", url, got)
		}
	}
	inRoot, _ := os.ReadDir(root)
	files, _ := os.ReadDir(local.Dir)
	if len(inRoot) != 1 || len(files) != len(urls) {
		t.Errorf("got %v and %v", inRoot, files)
	}
	for _, file := range files {
		if !regexp.MustCompile(`^\w+-[0-9a-f]{8}@[\w.-]+\.json$`).MatchString(file.Name()) {
			t.Errorf("a file is named %s", file.Name())
		}
	}
}

func TestFilesAsPeopleLeaveThem(t *testing.T) {
	local := directory.Local{Dir: t.TempDir()}
	write := func(name, text string) string {
		path := filepath.Join(local.Dir, name)
		must.Do(t, os.WriteFile(path, []byte(text), 0o600))
		return path
	}
	write("by hand.json", "\ufeff"+strings.ReplaceAll(specText("bare", "https://example.com", "01"), "\n", "\r\n"))
	write("README.md", "not an entry")
	write("broken.json", "{\n\"version\": v0}")
	later := parse(t, specText("later", "https://example.com", "01"))
	path := write(later.ID+".json", `{"format":2,"spec":{}}`)
	outside := filepath.Join(t.TempDir(), "private.json")
	must.Do(t, os.WriteFile(outside, []byte(apiMap), 0o600))
	must.Do(t, os.Symlink(outside, filepath.Join(local.Dir, "link.json")))

	listing := list(t, local, "example.com")
	notes := strings.Join(listing.Notes, "\n")
	if len(listing.Entries) != 1 || !regexp.MustCompile(`(?s)broken.json.*line 2.*format 2.*upgrade.*link.json is not a plain file`).MatchString(notes) {
		t.Errorf("got %d entries, and\n%s", len(listing.Entries), notes)
	}
	_, err := local.Save(later)
	fails(t, err, fault.BadValue, "nothing was saved over it")
	if kept, _ := os.ReadFile(path); string(kept) != `{"format":2,"spec":{}}` {
		t.Errorf("the later file is now %s", kept)
	}
}

func TestAReaderNeverSeesHalfASave(t *testing.T) {
	local := directory.Local{Dir: t.TempDir()}
	e := save(t, local, specText("a", "https://example.com", "01"))
	var writers sync.WaitGroup
	for range 4 {
		writers.Go(func() {
			for range 10 {
				if _, err := local.Save(e); err != nil {
					t.Error(err)
				}
			}
		})
	}
	for range 40 {
		if got := list(t, local, ""); len(got.Entries) != 1 || got.Notes != nil {
			t.Errorf("got %+v", got)
		}
	}
	writers.Wait()
}

func TestInRepository(t *testing.T) {
	root := t.TempDir()
	deep := filepath.Join(root, "a", "b")
	must.Do(t, errors.Join(os.MkdirAll(deep, 0o700), os.Mkdir(filepath.Join(root, ".git"), 0o700)))
	if local, err := directory.InRepository(deep); err != nil || local.Dir != filepath.Join(root, ".unsurf", "directory") {
		t.Errorf("got %v, %v", local, err)
	}
	must.Do(t, os.Symlink(t.TempDir(), filepath.Join(root, ".unsurf")))
	_, err := directory.InRepository(deep)
	fails(t, err, fault.BadValue, "is a link")
	_, err = directory.InRepository(filepath.Join(root, "absent"))
	fails(t, err, fault.BadRequest, "no folder")
}

func FuzzParse(f *testing.F) {
	spec := specText("a", "https://example.com", "01")
	for _, seed := range []string{spec, apiMap, `{"format":1,"spec":` + spec + `}`, `{"format":1,"api":null}`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		e, err := directory.Parse([]byte(text))
		if err != nil {
			return
		}
		data, _ := json.Marshal(e)
		if again := parse(t, string(data)); again.Summary != e.Summary || !filepath.IsLocal(e.ID) || strings.ContainsAny(e.ID, `/\`) {
			t.Errorf("%+v was read again as %+v", e.Summary, again.Summary)
		}
	})
}
