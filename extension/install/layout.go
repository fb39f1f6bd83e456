package install

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/espai/espai/extension"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/nativemsg"
)

// layout is where one host's files go.
type layout struct {
	system                       nativemsg.System
	hostName                     string
	dir, host, extension, record string
	commandLine                  string // the stock host's other name; empty for a custom one
}

func locate(opts *Options) (layout, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return layout{}, fmt.Errorf("find the home folder: %w", err)
	}
	at := layout{
		system:   nativemsg.System{GOOS: runtime.GOOS, Home: home, Getenv: os.Getenv},
		hostName: cmp.Or(opts.Identity.HostName, extension.HostName),
	}
	if err := nativemsg.ValidateName(at.hostName); err != nil {
		return layout{}, err
	}
	if at.dir, err = at.absolute(cmp.Or(opts.Prefix, "~/espai")); err != nil {
		return layout{}, err
	}
	if at.hostName != extension.HostName {
		at.dir = filepath.Join(at.dir, "hosts", at.hostName)
	} else {
		at.commandLine = filepath.Join(at.dir, "espai"+executableSuffix)
	}
	at.host = filepath.Join(at.dir, "espai-host"+executableSuffix)
	at.extension = filepath.Join(at.dir, "extension")
	at.record = filepath.Join(at.dir, "espai-install.json")
	return at, nil
}

// absolute expands "~/", which a shell leaves alone in --flag=~/folder.
func (at layout) absolute(path string) (string, error) {
	if rest, ok := strings.CutPrefix(filepath.ToSlash(path), "~/"); ok {
		path = filepath.Join(at.system.Home, rest)
	}
	return filepath.Abs(path)
}

func (at layout) manifest(opts *Options) (nativemsg.Manifest, error) {
	identity := opts.Identity
	id, err := extension.IDOf(cmp.Or(identity.Key, extension.Key))
	if err != nil {
		return nativemsg.Manifest{}, err
	}
	if (id == extension.ID) != (at.hostName == extension.HostName) {
		return nativemsg.Manifest{}, fault.BadValue.Errorf(
			"a custom host needs both a HostName and a Key of its own, or it would displace the stock one")
	}
	manifest := nativemsg.Manifest{
		Name:        at.hostName,
		Description: cmp.Or(identity.Name, "espai"),
		Path:        at.host,
		Origins:     []string{extension.Origin(id)},
	}
	if opts.StoreID != "" {
		manifest.Origins = appendNew(manifest.Origins, extension.Origin(opts.StoreID))
	}
	return manifest, manifest.Validate()
}

func (at layout) browsers(userDataDirs []string) ([]nativemsg.Location, error) {
	found := slices.DeleteFunc(at.system.Locations(), func(l nativemsg.Location) bool {
		// macOS may refuse even a look at a browser's folder, and still let a manifest in.
		_, err := os.Stat(l.UserDataDir)
		return !isDir(l.UserDataDir) && !errors.Is(err, fs.ErrPermission)
	})
	for _, given := range userDataDirs {
		dir, err := at.absolute(given)
		if err != nil {
			return nil, err
		}
		if given == "" || exists(dir) && !isDir(dir) {
			return nil, fault.BadValue.Errorf("the user data dir %q is not a folder: give the one that the browser's --user-data-dir names", given)
		}
		found = appendNew(found, at.system.LocationsFor(dir)...)
	}
	return found, nil
}

// programs returns the paths that the executable goes to.
func (at layout) programs() []string {
	if at.commandLine == "" {
		return []string{at.host}
	}
	return []string{at.host, at.commandLine}
}
