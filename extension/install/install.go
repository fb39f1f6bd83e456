// Package install puts a native host and its extension on a user's machine,
// registers the host with their browsers, finds out why it does not work,
// and takes it all away again.
// It needs no administrator's rights.
//
// The stock host goes into ~/espai. A custom host names itself in
// [Options.Identity] and goes into ~/espai/hosts/NAME, sharing no file with it.
//
// Match its errors with errors.Is and browser.ErrBadValue.
package install

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/espai/espai/extension"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/safefile"
)

// Options say what to install and where. The zero value installs the running program as the stock host.
type Options struct {
	// Prefix is the folder to install into, ~/espai by default.
	Prefix string
	// Identity names a custom host, which needs both a HostName and a Key of its own.
	Identity extension.Identity
	// StoreID is the id of the same extension as a store has published it. That one may then start the host too.
	StoreID string
	// Executable is the host to copy, the running program by default.
	Executable string
	// UserDataDirs are the folders of browsers that run with --user-data-dir.
	// They are remembered for later installs, [Doctor] and [Uninstall].
	UserDataDirs []string
}

// Install copies the host and the extension, and registers the host with every
// browser that this user has run. Installing again upgrades, also while a host
// is running. If it fails midway, [Uninstall] removes what it wrote. opts may be nil.
func Install(opts *Options) (*Installed, error) {
	opts = cmp.Or(opts, &Options{})
	at, err := locate(opts)
	if err != nil {
		return nil, err
	}
	manifest, err := at.manifest(opts)
	if err != nil {
		return nil, err
	}
	files, err := extension.Files(opts.Identity)
	if err != nil {
		return nil, err
	}
	program, err := readExecutable(opts.Executable)
	if err != nil {
		return nil, fmt.Errorf("read the host to install: %w", err)
	}
	locations, err := at.browsers(opts.UserDataDirs)
	if err != nil {
		return nil, err
	}

	rec, err := readRecord(at.record)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		if others, _ := os.ReadDir(at.extension); len(others) > 0 {
			return nil, fault.BadValue.Errorf("%s holds files that espai did not install: move them, or install into another folder", at.extension)
		}
	case err != nil && !errors.Is(err, errDamaged):
		return nil, err
	}
	locations = appendNew(locations, rec.browsers()...)
	rec.add(at.extension, slices.Sorted(maps.Keys(files)), locations)

	// The record goes first, so that it never names less than what is there.
	if err := at.write(rec, program, files); err != nil {
		return nil, fmt.Errorf("install into %s: %w", at.dir, fault.WithDiskAdvice(at.system.GOOS, terminal, err))
	}
	result := &Installed{Host: at.host, CommandLine: at.commandLine, Extension: at.extension, Confined: names(at.confined())}
	var failures []error
	for _, location := range locations {
		if err := location.Register(manifest); err != nil {
			failures = append(failures, fmt.Errorf("register with %s: %w", location.Browser, err))
		}
		result.Browsers = appendNew(result.Browsers, location.Browser)
	}
	if err := errors.Join(failures...); err != nil {
		return nil, fmt.Errorf("installed into %s, but not for every browser: %w", at.dir, fault.WithDiskAdvice(at.system.GOOS, terminal, err))
	}
	return result, nil
}

func (at layout) write(rec record, program []byte, files map[string][]byte) error {
	// Private, since the log and the settings' keys will lie here.
	if err := safefile.MkdirPrivate(at.extension); err != nil {
		return err
	}
	if err := rec.write(at.record); err != nil {
		return err
	}
	// The same program is left alone: Doctor tells by the file's time whether a running host is older.
	for _, path := range at.programs() {
		if old, _ := os.ReadFile(path); bytes.Equal(old, program) && mayExecute(path) == nil {
			continue
		}
		if err := writeExecutable(path, program); err != nil {
			return err
		}
	}
	for _, name := range rec.ExtensionFiles {
		path := filepath.Join(at.extension, name)
		var err error
		if content, current := files[name]; current {
			err = safefile.Write(path, bytes.NewReader(content), 0o644)
		} else {
			err = remove(path) // an older version's
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func readExecutable(path string) (program []byte, err error) {
	if path == "" {
		if path, err = os.Executable(); err != nil {
			return nil, err
		}
	}
	return os.ReadFile(path)
}
