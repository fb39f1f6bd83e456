package install

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/espai/espai/internal/safefile"
	"github.com/espai/espai/nativemsg"
)

var errDamaged = errors.New("the record of the install is damaged")

// record lists what all installs of a host have written, besides the host and the record.
type record struct {
	ExtensionFiles []string
	Locations      []nativemsg.Location
	Folders        []string // those that were not there before
}

func readRecord(path string) (record, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return record{}, err
	}
	var rec record
	err = json.Unmarshal(text, &rec)
	if err != nil || slices.ContainsFunc(rec.ExtensionFiles, func(name string) bool { return !filepath.IsLocal(name) }) {
		return record{}, fmt.Errorf("%w: install again to mend %s", errDamaged, path)
	}
	return rec, nil
}

// browsers returns the locations whose browser still has its folder.
func (r *record) browsers() []nativemsg.Location {
	return slices.DeleteFunc(slices.Clone(r.Locations), func(l nativemsg.Location) bool { return !isDir(l.UserDataDir) })
}

// add notes what is about to be written.
func (r *record) add(extensionDir string, files []string, locations []nativemsg.Location) {
	r.ExtensionFiles = appendNew(r.ExtensionFiles, files...)
	r.Locations = appendNew(r.Locations, locations...)
	r.addMissing(extensionDir)
	for _, location := range locations {
		r.addMissing(location.ManifestDir)
	}
}

func (r *record) addMissing(dir string) {
	for ; !exists(dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		r.Folders = appendNew(r.Folders, dir)
	}
}

func (r *record) write(path string) error {
	text, err := json.MarshalIndent(r, "", "  ")
	if err != nil {
		return err
	}
	return safefile.Write(path, bytes.NewReader(text), 0o644)
}

func appendNew[T comparable](list []T, items ...T) []T {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
