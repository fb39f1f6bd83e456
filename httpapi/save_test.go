package httpapi_test

import (
	"errors"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestSaveWritesANewFile(t *testing.T) {
	type args = map[string]any
	home := t.TempDir()
	t.Setenv("HOME", home)
	tab := host.Page(t, `<p>Harvest</p>`)
	for command, content := range map[string]string{"screenshot": "PNG", "pdf": "%PDF", "mhtml": "Harvest", "har": `"log"`} {
		path := filepath.Join(home, command)
		tab.Get(command+"?save="+url.QueryEscape(path)).Is(http.StatusMethodNotAllowed, "POST")
		tab.Post(command, args{"save": path}).OK(`"path":`, `"bytes":`)
		if data, err := os.ReadFile(path); err != nil || !strings.Contains(string(data), content) {
			t.Errorf("%s saved %.40q, %v", command, data, err)
		}
		tab.Post(command, args{"save": path}).Is(http.StatusUnprocessableEntity, "overwrite")
		tab.Post(command, args{"save": home + "/.ssh/config"}).Is(http.StatusLocked)
	}
}

func TestAFolderThatLeadsToAPrivateFileIsNotUploaded(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	err := errors.Join(os.Mkdir(home+"/.ssh", 0o700), os.MkdirAll(home+"/docs/inner", 0o700),
		os.WriteFile(home+"/.ssh/key", nil, 0o600), os.Symlink(home+"/.ssh/key", home+"/docs/inner/link"))
	if err != nil {
		t.Fatal(err)
	}
	tab := host.Page(t, `<input type=file id=f webkitdirectory>`)
	tab.Post("upload", map[string]any{"sel": "#f", "files": home + "/docs"}).Is(http.StatusLocked)
	tab.Shows("f.files.length", "0")
}
