package main

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/espai/espai/internal/testkit/must"
	"github.com/espai/espai/internal/version"
)

func TestTheArchiveIsFitForAStore(t *testing.T) {
	data, err := archive()
	must.Do(t, err)
	files, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	must.Do(t, err)
	text, err := fs.ReadFile(files, "manifest.json")
	must.Do(t, err)
	var manifest struct {
		Key, Version, Description string
		Icons                     map[string]string
		Permissions               []string
		Hosts                     []string `json:"host_permissions"`
	}
	must.Do(t, json.Unmarshal(text, &manifest))
	if manifest.Key != "" || manifest.Version != version.Number || len(manifest.Description) > 132 {
		t.Errorf("a store would refuse %s", text)
	}
	_, err = fs.Stat(files, manifest.Icons["128"])
	must.Do(t, err)

	reasons, err := os.ReadFile("../../docs/publishing.md")
	must.Do(t, err)
	for _, permission := range append(manifest.Permissions, manifest.Hosts...) {
		if !strings.Contains(string(reasons), "| `"+permission+"` | ") {
			t.Errorf("docs/publishing.md gives no reason for %s", permission)
		}
	}
}
