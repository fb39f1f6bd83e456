package install

// The links that lie on disk.

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/espai/espai/extension"
	"github.com/espai/espai/nativemsg"
)

const startTimeout = 20 * time.Second

func (e *diagnosis) checkBrowsers(context.Context) Link {
	confined := e.confined()
	// Naming a confined browser's folder with --user-data-dir does not free it.
	e.locations = slices.DeleteFunc(e.locations, func(l nativemsg.Location) bool {
		return slices.ContainsFunc(confined, func(c nativemsg.Location) bool { return sameFile(c.UserDataDir, l.UserDataDir) })
	})
	switch {
	case len(e.locations) > 0:
		return holds("%s", strings.Join(names(e.locations), ", "))
	case len(confined) > 0:
		return broken(confinedFix, "%s", confinedProblem(names(confined)))
	}
	return broken(fmt.Sprintf("Start Chrome, Chromium, Edge, Brave, Opera, Vivaldi or Arc once, then run %s. "+
		"For a browser that keeps its profile elsewhere, name that folder with --user-data-dir.", e.installCommand()),
		"no browser has a profile folder in %s", e.system.Home)
}

func (e *diagnosis) checkManifests(context.Context) Link {
	for _, location := range e.locations {
		if link := e.checkManifest(location); link.Fix != "" {
			return link
		}
	}
	return holds("%s lets the extension %s start the host", e.hostName, e.id)
}

func (e *diagnosis) checkManifest(location nativemsg.Location) Link {
	fix, file := e.reinstall(), location.File(e.hostName)
	if !slices.Contains(e.system.Locations(), location) && !slices.Contains(e.remembered, location) {
		fix = fmt.Sprintf("Run %s with --user-data-dir %s.", e.installCommand(), location.UserDataDir)
	}
	manifest, err := location.Lookup(e.hostName)
	if link := e.refused(err); link.Fix != "" {
		return link
	}
	if errors.Is(err, fs.ErrNotExist) {
		return broken(fix, "%s has no manifest for the host (%v)", location.Browser, err)
	}
	if err == nil {
		err = manifest.Validate()
	}
	if err != nil {
		return broken(fix, "%s cannot use the manifest %s: %v", location.Browser, file, err)
	}
	var channel struct{ Type string }
	switch other := filepath.Dir(manifest.Path); {
	case manifest.Name != e.hostName:
		return broken(fix, "%s has the name %s, not %s", file, manifest.Name, e.hostName)
	case readJSON(file, &channel) == nil && channel.Type != "stdio":
		return broken(fix, "%s has the type %q, not \"stdio\"", file, channel.Type)
	case manifest.Path != e.host && !sameFile(manifest.Path, e.host):
		if exists(filepath.Join(other, filepath.Base(e.record))) {
			fix = fmt.Sprintf("To check the install in %s, give its prefix (ESPAI_PREFIX). To use this one, run %s.", other, e.installCommand())
		}
		return broken(fix, "%s has the path %s, not %s", file, manifest.Path, e.host)
	case !slices.Contains(manifest.Origins, extension.Origin(e.id)):
		return broken(fix, "%s allows %s, but the extension's id is %s", file, strings.Join(manifest.Origins, ", "), e.id)
	case e.storeID != "" && !slices.Contains(manifest.Origins, extension.Origin(e.storeID)):
		return broken(fix, "%s does not allow the store's extension %s", file, e.storeID)
	}
	return Link{}
}

func (e *diagnosis) checkProgram(ctx context.Context) Link {
	if _, err := os.Stat(e.host); err != nil {
		return broken(e.reinstall(), "the host is missing (%v)", err)
	}
	if err := mayExecute(e.host); err != nil {
		return broken(e.reinstall()+" If that folder is mounted noexec, install into another (ESPAI_PREFIX).",
			"%s is not executable (%v)", e.host, err)
	}
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	// A custom host need not know the argument, so any exit of its own will do.
	cmd := exec.CommandContext(ctx, e.host, "version")
	if err := cmd.Run(); err != nil && (cmd.ProcessState == nil || !cmd.ProcessState.Exited() || e.hostName == extension.HostName) {
		return broken(fmt.Sprintf("Get the build for this system and processor, and run %s. Check that no security software blocks it.", e.installCommand()),
			"%s does not run (%v)", e.host, err)
	}
	return holds("%s runs", e.host)
}

func (e *diagnosis) checkFiles(context.Context) Link {
	var manifest struct{ Key, Version string }
	stamp, err := os.ReadFile(filepath.Join(e.extension, extension.StampFile))
	if err == nil {
		err = readJSON(filepath.Join(e.extension, "manifest.json"), &manifest)
	}
	if err != nil {
		return broken(e.reinstall(), "the extension in %s is damaged (%v)", e.extension, err)
	}
	if id, _ := extension.IDOf(manifest.Key); id != e.id {
		return broken(e.reinstall()+" Then remove the extension at chrome://extensions, and load it again.",
			"the key in %s does not give the id %s", filepath.Join(e.extension, "manifest.json"), e.id)
	}
	e.stamp = string(bytes.TrimSpace(stamp))
	if e.stamp != string(e.files[extension.StampFile]) {
		return holds("%s has version %s, of another build than this program", e.extension, manifest.Version)
	}
	for _, name := range slices.Sorted(maps.Keys(e.files)) {
		path := filepath.Join(e.extension, name)
		if content, _ := os.ReadFile(path); !bytes.Equal(content, e.files[name]) {
			return broken(e.reinstall(), "%s is missing or was changed", path)
		}
	}
	return holds("%s has version %s", e.extension, manifest.Version)
}
