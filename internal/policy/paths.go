package policy

import (
	"net/url"
	"path"
	"regexp"
	"strings"
)

var (
	drive = regexp.MustCompile(`^[a-zA-Z]:/`)
	// Windows drops a name's last dots and spaces, and reads what follows a colon as a stream of the same file.
	windowsSuffix = regexp.MustCompile(`([^/.: ])[. ]*(:[^/]+)?(/|$)`)
	// An administrative share or a device is a second way to a whole disk.
	windowsDevice = regexp.MustCompile(`^//([?.]/|[^/]+/([a-z]|admin)\$(/|$)|(localhost|127\.[0-9.]+)/)`)
	longPath      = regexp.MustCompile(`^//[?.]/([a-zA-Z]:/)`)
	urlDrive      = regexp.MustCompile(`^/*(?i:localhost/+)?([a-zA-Z])[:|](/|$)`)
	fileScheme    = regexp.MustCompile(`(?i)^(view-source: *)*file:`)
	escape        = regexp.MustCompile(`%[0-9a-fA-F]{2}`)
	noBreaks      = strings.NewReplacer("\t", "", "\n", "", "\r", "")
)

// IsFileURL reports whether a browser would read a URL as a local file's.
func IsFileURL(address string) bool {
	_, ok := afterScheme(address)
	return ok
}

func afterScheme(address string) (rest string, ok bool) {
	address = noBreaks.Replace(strings.TrimFunc(address, func(r rune) bool { return r <= ' ' }))
	scheme := fileScheme.FindString(address)
	return address[len(scheme):], scheme != ""
}

// pathOf reads a file URL as a browser does, which takes much that net/url refuses.
func (p Platform) pathOf(address string) (name string, ok bool) {
	if name, ok = afterScheme(address); !ok {
		return "", false
	}
	if end := strings.IndexAny(name, "?#"); end >= 0 {
		name = name[:end]
	}
	name = escape.ReplaceAllStringFunc(strings.ReplaceAll(name, `\`, "/"), func(code string) string {
		char, _ := url.PathUnescape(code) // it is well formed
		return char
	})
	if p.GOOS == "windows" {
		if urlDrive.MatchString(name) {
			return urlDrive.ReplaceAllString(name, "$1:/"), true
		}
		return "//" + strings.TrimLeft(name, "/"), true
	}
	if rest, hasHost := strings.CutPrefix(name, "//"); hasHost {
		_, name, _ = strings.Cut(rest, "/")
	}
	return path.Clean("/" + name), true
}

func (p Platform) slashed(name string) string {
	if p.GOOS != "windows" {
		return name
	}
	return longPath.ReplaceAllString(strings.ReplaceAll(name, `\`, "/"), "$1")
}

func (p Platform) isAbs(name string) bool {
	if name = p.slashed(name); p.GOOS == "windows" {
		return drive.MatchString(name) || strings.HasPrefix(name, "//")
	}
	return strings.HasPrefix(name, "/")
}

func (p Platform) isDevice(key string) bool {
	return p.GOOS == "windows" && windowsDevice.MatchString(key) ||
		p.GOOS == "darwin" && (strings.HasPrefix(key, "/.vol/") || strings.HasPrefix(key, "/.nofollow/") || strings.HasPrefix(key, "/.resolve/"))
}

// clean returns a path with forward slashes and no "..".
func (p Platform) clean(name string) string {
	if name = p.slashed(name); p.GOOS != "windows" {
		return path.Clean(name)
	}
	root := min(len(name), 2) // the drive, or the slashes before a server
	if strings.HasPrefix(name, "//") {
		root = 1
	}
	return name[:root] + windowsSuffix.ReplaceAllString(path.Clean(name[root:]), "$1$3")
}

func (p Platform) folded(name string) string {
	if p.GOOS == "windows" || p.GOOS == "darwin" {
		return strings.ToLower(strings.ToUpper(name))
	}
	return name
}

// key is the same for all the ways to write one path.
func (p Platform) key(name string) string {
	if name = p.folded(p.clean(name)); p.GOOS == "darwin" {
		return path.Join("/", strings.TrimPrefix(name, "/system/volumes/data/"))
	}
	return name
}

// spellings returns the keys of a path as written and as resolved, or none if it is not absolute.
func (p Platform) spellings(name string) []string {
	if !p.isAbs(name) {
		return nil
	}
	return []string{p.key(name), p.key(p.Disk.Resolve(name))}
}
