// Package policy decides what espai may touch. Its decisions are pure: the platform
// and the disk are passed in. docs/security.md states the rules.
package policy

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/espai/espai/internal/budget"
	"github.com/espai/espai/internal/fault"
)

// maxEntries bounds the search of a folder that is handed over whole.
const maxEntries = 10_000

// Platform is a user's account on an operating system.
type Platform struct {
	GOOS   string // as runtime.GOOS
	Home   string
	Getenv func(string) string
	Disk   Disk
}

// Disk answers questions about files. It never reads one.
type Disk interface {
	// Resolve follows the symbolic links in a path, as far as it exists.
	Resolve(path string) string
	// Exists reports whether there is anything at a path.
	Exists(path string) bool
	// List returns the names in a folder, and nil for anything else.
	List(dir string) []string
}

// Files decides which local files may be opened, uploaded or written.
type Files struct {
	Platform
	// Private adds to the platform's private places.
	Private []string
	// Allow is places that may be used all the same, with all that is in them. "~" is the home folder.
	Allow []string
}

// Places that are private, and ordinary ones within them. A part of a path may have wildcards.
var (
	private = map[string][]string{
		"":        {"~/.*", "~/espai.toml*", "~/espai/settings.toml*", "$ESPAI_PREFIX/settings.toml*"},
		"unix":    {"~/snap", "$XDG_CONFIG_HOME", "$XDG_DATA_HOME", "$XDG_STATE_HOME", "/proc", "/dev/fd", "/run/secrets", "/etc/ssh", "/etc/ssl/private", "/etc/shadow*"},
		"darwin":  {"~/Library", "$XDG_CONFIG_HOME", "/Library/Keychains", "/dev/fd", "/private/etc/ssh"},
		"windows": {"~/AppData", "~/ntuser.*", "~/_netrc", "$APPDATA", "$LOCALAPPDATA"},
	}
	ordinary = map[string][]string{
		"unix":    {"~/snap/*/*/Downloads"},
		"darwin":  {"~/Library/Mobile Documents", "~/Library/CloudStorage"},
		"windows": {"~/AppData/Local/Temp", "$LOCALAPPDATA/Temp"},
	}
	// A folder that has all the names of a row is a browser's profile or espai's own, wherever it is.
	markers = [][]string{
		{"Local State", "Default"}, {"Last Version", "Default"}, {"Preferences", "Web Data"}, {"prefs.js", "key4.db"}, {"espai-install.json"},
	}
)

// CheckPlace says what an item of [Files.Allow] must be, if it is not that. It never quotes it.
func CheckPlace(place string) error {
	place = strings.ReplaceAll(place, `\`, "/")
	if place != "~" && !strings.HasPrefix(place, "~/") && !strings.HasPrefix(place, "/") && !drive.MatchString(place) {
		return errors.New("must be an absolute path, or start with ~/")
	}
	if strings.Contains(place, "*") {
		return errors.New("must have no *: a folder covers all that is in it")
	}
	return nil
}

// Check returns a [fault.NotAllowed] if a path is in a private place, or leads to one.
// The file need not exist.
func (f Files) Check(name string) error { return f.rules().check(name) }

// CheckTree is Check for a file, or for a folder and all that is in it.
func (f Files) CheckTree(name string) error {
	r := f.rules()
	for queue, seen := []string{name}, 0; len(queue) > 0; queue, seen = queue[1:], seen+1 {
		if seen+len(queue) > maxEntries {
			return fault.TooLarge.Errorf("%q holds over %d files, too many to check for private ones; nothing was done", budget.Clip(name, 200), maxEntries)
		}
		if err := r.check(queue[0]); err != nil {
			return err
		}
		for _, entry := range f.Disk.List(queue[0]) {
			queue = append(queue, queue[0]+"/"+entry)
		}
	}
	return nil
}

// CheckURL is Check for the file that a URL names. Any other URL passes.
func (f Files) CheckURL(address string) error {
	if name, ok := f.pathOf(address); ok {
		return f.Check(name)
	}
	return nil
}

// rules are the places as they are on the disk now.
type rules struct {
	Platform
	homes                      []string
	private, ordinary, allowed []place
}

// place is a folder or a file, or with a pattern those below it that match, a part at a time.
type place struct {
	root    string
	pattern []string
}

func (f Files) rules() *rules {
	family := f.GOOS
	if family != "darwin" && family != "windows" {
		family = "unix"
	}
	r := &rules{Platform: f.Platform, homes: f.spellings(f.Home)}
	r.private = r.places(slices.Concat(private[""], private[family], f.Private))
	r.ordinary, r.allowed = r.places(ordinary[family]), r.places(f.Allow)
	// A dot-folder is often a link into a repository of settings.
	for _, name := range f.Disk.List(f.Home) {
		if strings.HasPrefix(name, ".") {
			r.private = append(r.private, place{root: f.key(f.Disk.Resolve(f.Home + "/" + name))})
		}
	}
	r.private = slices.DeleteFunc(r.private, func(p place) bool { return p.pattern == nil && r.holdsHome(p.root) })
	return r
}

func (r *rules) places(texts []string) (places []place) {
	for _, text := range texts {
		parts := strings.Split(r.slashed(text), "/")
		if variable, ok := strings.CutPrefix(parts[0], "$"); ok || parts[0] == "~" {
			if parts[0] = r.Home; ok {
				parts[0] = r.Getenv(variable)
			}
			if parts[0] == "" {
				continue
			}
		}
		var pattern []string
		if i := slices.IndexFunc(parts, func(part string) bool { return strings.Contains(part, "*") }); i > 0 {
			parts, pattern = parts[:i], strings.Split(r.folded(strings.Join(parts[i:], "/")), "/")
		}
		for _, root := range r.spellings(strings.Join(parts, "/")) {
			places = append(places, place{root, pattern})
		}
	}
	return places
}

func (p place) holds(key string) bool {
	rest, ok := strings.CutPrefix(key+"/", strings.TrimSuffix(p.root, "/")+"/")
	for _, pattern := range p.pattern {
		var part string
		part, rest, _ = strings.Cut(rest, "/")
		matches, _ := path.Match(pattern, part) // a malformed pattern matches nothing
		ok = ok && matches
	}
	return ok
}

func within(places []place, key string) bool {
	return slices.ContainsFunc(places, func(p place) bool { return p.holds(key) })
}

func (r *rules) holdsHome(key string) bool {
	return slices.ContainsFunc(r.homes, place{root: key}.holds)
}

func (r *rules) check(name string) error {
	if !r.isAbs(name) {
		return fault.BadValue.Errorf("%q is not an absolute path; nothing was done", budget.Clip(name, 200))
	}
	// The system follows a link before it reads "..", and a browser afterwards.
	for _, written := range slices.Compact([]string{name, r.clean(name)}) {
		target := r.Disk.Resolve(written)
		if !within(r.allowed, r.key(target)) && (r.isPrivate(target) || r.isPrivate(written) && !within(r.allowed, r.key(written))) {
			return fault.NotAllowed.Errorf("%q is in a private place, such as those that hold keys, settings and browser profiles, so espai stays out; "+
				"only the user can change that, with allow under [files] in the settings", budget.Clip(name, 200))
		}
	}
	return nil
}

func (r *rules) isPrivate(name string) bool {
	if key := r.key(name); within(r.private, key) && !within(r.ordinary, key) || r.isDevice(key) {
		return true
	}
	for dir := r.clean(name); strings.LastIndexByte(dir, '/') >= 0 && !r.holdsHome(r.key(dir)); dir = dir[:strings.LastIndexByte(dir, '/')] {
		lacks := func(marker string) bool { return !r.Disk.Exists(dir + "/" + marker) }
		if slices.ContainsFunc(markers, func(row []string) bool { return !slices.ContainsFunc(row, lacks) }) {
			return true
		}
	}
	return false
}
