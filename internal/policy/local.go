package policy

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

const (
	maxLinks = 40   // ends a loop of links, as the system does
	maxPath  = 4096 // no longer path can be opened
)

// Local returns the platform that this process runs on.
func Local() Platform {
	home, _ := os.UserHomeDir() // without one, the other places are still private
	return Platform{GOOS: runtime.GOOS, Home: home, Getenv: os.Getenv, Disk: localDisk{}}
}

type localDisk struct{}

func (localDisk) Resolve(name string) string { return resolve(name, maxLinks) }

// resolve also follows a link to a file that is not there yet, since writing would create it.
func resolve(name string, links int) string {
	if target, err := filepath.EvalSymlinks(name); err == nil {
		return target
	}
	dir, base := filepath.Split(strings.TrimRight(filepath.FromSlash(name), string(filepath.Separator)))
	if dir == "" || base == "" || links == 0 || len(name) > maxPath {
		return name
	}
	dir = resolve(dir, links)
	name = filepath.Join(dir, base)
	target, err := os.Readlink(name)
	if err != nil {
		return name
	}
	if !filepath.IsAbs(target) {
		target = dir + string(filepath.Separator) + target
	}
	return resolve(target, links/2) // halved, since each part of the target may be a link again
}

func (localDisk) Exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}

func (localDisk) List(dir string) (names []string) {
	entries, _ := os.ReadDir(dir) // what espai cannot list, the browser cannot either
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}
