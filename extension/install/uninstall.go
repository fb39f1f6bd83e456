package install

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/espai/espai/nativemsg"
)

// Uninstall removes what [Install] wrote for the same Prefix and Identity, and
// nothing else. A running host lives until its extension is removed or its
// browser quits. It is no error if nothing is installed. opts may be nil.
func Uninstall(opts *Options) (*Uninstalled, error) {
	opts = cmp.Or(opts, &Options{})
	at, err := locate(opts)
	if err != nil {
		return nil, err
	}
	result := &Uninstalled{Dir: at.dir}
	rec, err := readRecord(at.record)
	if errors.Is(err, fs.ErrNotExist) {
		return result, nil
	}
	if err != nil {
		return nil, err
	}

	found, err := at.browsers(opts.UserDataDirs)
	if err != nil {
		return nil, err
	}
	for _, location := range found {
		// A profile that was copied or moved has a manifest that no install wrote.
		if manifest, err := location.Lookup(at.hostName); err == nil && manifest.Path == at.host {
			rec.Locations = appendNew(rec.Locations, location)
		}
	}

	var failures []error
	for _, location := range slices.DeleteFunc(rec.Locations, at.takenOver) {
		failures = append(failures, location.Unregister(at.hostName))
		result.Browsers = appendNew(result.Browsers, location.Browser)
	}
	for _, name := range rec.ExtensionFiles {
		failures = append(failures, remove(filepath.Join(at.extension, name)))
	}
	for _, path := range at.programs() {
		failures = append(failures, removeExecutable(path))
	}
	if err = errors.Join(failures...); err == nil {
		err = remove(at.record) // last, so that another try finds what is left
	}
	if err != nil {
		return nil, fmt.Errorf("some of %s is left; uninstall again once this is mended: %w", at.dir, err)
	}
	slices.Sort(rec.Folders)
	for _, dir := range slices.Backward(rec.Folders) {
		_ = os.Remove(dir) // a folder that holds someone else's files stays
	}
	result.Found = true
	return result, nil
}

// takenOver reports whether the browser now starts a host of this name from another folder.
func (at layout) takenOver(location nativemsg.Location) bool {
	manifest, err := location.Lookup(at.hostName)
	theirs := filepath.Dir(manifest.Path)
	return err == nil && isDir(theirs) && !sameFile(theirs, at.dir)
}
