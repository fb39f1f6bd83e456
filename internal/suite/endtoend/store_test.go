package endtoend

import (
	"encoding/base64"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/espai/espai/extension"
	"github.com/espai/espai/internal/testkit/installed"
	"github.com/espai/espai/internal/testkit/must"
	"github.com/espai/espai/internal/testkit/testbrowser"
	"github.com/espai/espai/internal/testkit/testhost"
	"github.com/espai/espai/registry"
)

func TestAStoresExtensionStartsTheHost(t *testing.T) {
	t.Parallel()
	home, folder := installed.Home(t.TempDir()), t.TempDir()
	files, err := extension.Files(extension.Identity{})
	must.Do(t, err)
	files["manifest.json"] = regexp.MustCompile(`"key": ".*",`).ReplaceAll(files["manifest.json"], nil)
	for name, content := range files {
		must.Do(t, os.WriteFile(filepath.Join(folder, name), content, 0o600))
	}
	id, err := extension.IDOf(base64.StdEncoding.EncodeToString([]byte(folder))) // with no key, the path gives the id
	must.Do(t, err, home.Install(t.Context(), program))

	must.Do(t, os.WriteFile(filepath.Join(string(home), "espai", "settings.toml"), []byte("[extension]\nstore_id = '"+id+"'\n"), 0o600))
	wantBroken(t, home, program, "manifest", "does not allow the store's extension")
	must.Do(t, home.Install(t.Context(), program))
	testbrowser.New(t, testbrowser.Options{InstalledHome: string(home), Extensions: []string{folder}})
	host, err := home.Await(testbrowser.Context(t), func(in registry.Instance) bool { return in.Origin == extension.Origin(id) })
	must.Do(t, err)
	if host.Custom() {
		t.Errorf("it counts as a custom host: %+v", host)
	}
	testhost.Client{URL: host.URL()}.Open(t, testbrowser.NewSite(t).Page(`<h1>Hello</h1>`)).Get("snapshot").OK(`heading "Hello"`)
	output(t, home, []string{program, "doctor"}, "Every link holds", host.URL())
}
