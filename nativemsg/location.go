package nativemsg

import (
	"cmp"
	"strings"
)

// System is a user's account on an operating system.
type System struct {
	GOOS   string // as runtime.GOOS
	Home   string
	Getenv func(string) string // as os.Getenv; nil means an empty environment
}

// Location is a place where a browser looks for host manifests.
// Browsers may share a ManifestDir or a Key, and one browser may have several locations.
type Location struct {
	Browser     string // such as "Chrome Beta"
	UserDataDir string // exists if this user has run the browser
	ManifestDir string
	Key         string // on Windows, the key under HKEY_CURRENT_USER that points to the manifests
}

const hostsDir = "NativeMessagingHosts"

// These three keys cover every documented browser on Windows.
const (
	chromeKey   = `Software\Google\Chrome\` + hostsDir
	chromiumKey = `Software\Chromium\` + hostsDir
	edgeKey     = `Software\Microsoft\Edge\` + hostsDir
)

// Locations lists where Chrome, Chromium, Edge, Brave, Vivaldi, Opera and Arc
// look, whether or not they are installed. It does not touch the disk.
// Arc has no Linux version, and where it looks on Windows is undocumented.
func (s System) Locations() []Location {
	switch s.GOOS {
	case "windows":
		return s.windowsLocations()
	case "darwin":
		return s.macLocations()
	default:
		return s.linuxLocations()
	}
}

// LocationsFor lists where a browser looks when it runs with --user-data-dir=dir.
func (s System) LocationsFor(dir string) []Location {
	if s.GOOS != "windows" {
		return []Location{{Browser: dir, UserDataDir: dir, ManifestDir: s.join(dir, hostsDir)}}
	}
	return []Location{s.keyed(dir, dir, chromeKey), s.keyed(dir, dir, chromiumKey), s.keyed(dir, dir, edgeKey)}
}

func (s System) linuxLocations() []Location {
	root := s.join(s.Home, ".config")
	if dir := s.getenv("XDG_CONFIG_HOME"); strings.HasPrefix(dir, "/") {
		root = dir
	}
	at, reads := s.under(root)
	return []Location{
		at("Chrome", "google-chrome"),
		at("Chrome Beta", "google-chrome-beta"),
		at("Chrome Dev", "google-chrome-unstable"),
		at("Chromium", "chromium"),
		at("Edge", "microsoft-edge"),
		at("Edge Beta", "microsoft-edge-beta"),
		at("Edge Dev", "microsoft-edge-dev"),
		at("Brave", "BraveSoftware/Brave-Browser"),
		at("Brave Beta", "BraveSoftware/Brave-Browser-Beta"),
		at("Brave Nightly", "BraveSoftware/Brave-Browser-Nightly"),
		at("Vivaldi", "vivaldi"),
		// Reports differ on which of the two folders Opera reads.
		at("Opera", "opera"),
		reads("Opera", "opera", "google-chrome"),
	}
}

func (s System) macLocations() []Location {
	root := s.join(s.Home, "Library/Application Support")
	at, reads := s.under(root)
	return []Location{
		at("Chrome", "Google/Chrome"),
		at("Chrome Beta", "Google/Chrome Beta"),
		at("Chrome Dev", "Google/Chrome Dev"),
		at("Chrome Canary", "Google/Chrome Canary"),
		at("Chromium", "Chromium"),
		at("Edge", "Microsoft Edge"),
		at("Edge Beta", "Microsoft Edge Beta"),
		at("Edge Dev", "Microsoft Edge Dev"),
		at("Edge Canary", "Microsoft Edge Canary"),
		reads("Brave", "BraveSoftware/Brave-Browser", "Google/Chrome"),
		reads("Brave Beta", "BraveSoftware/Brave-Browser-Beta", "Google/Chrome"),
		reads("Brave Nightly", "BraveSoftware/Brave-Browser-Nightly", "Google/Chrome"),
		at("Vivaldi", "Vivaldi"),
		reads("Opera", "com.operasoftware.Opera", "Google/Chrome"),
		reads("Opera GX", "com.operasoftware.OperaGX", "Google/Chrome"),
		at("Arc", "Arc/User Data"),
	}
}

// under makes the locations of browsers that keep their folders in root:
// at for one that reads its own, and reads for one that reads another's.
func (s System) under(root string) (at func(browser, own string) Location, reads func(browser, own, read string) Location) {
	reads = func(browser, own, read string) Location {
		return Location{Browser: browser, UserDataDir: s.join(root, own), ManifestDir: s.join(root, read, hostsDir)}
	}
	return func(browser, own string) Location { return reads(browser, own, own) }, reads
}

func (s System) windowsLocations() []Location {
	local := func(dir string) string { return s.join(s.localAppData(), dir, "User Data") }
	roaming := cmp.Or(s.getenv("APPDATA"), s.join(s.Home, `AppData\Roaming`))
	return []Location{
		s.keyed("Chrome", local(`Google\Chrome`), chromeKey),
		s.keyed("Chrome Beta", local(`Google\Chrome Beta`), chromeKey),
		s.keyed("Chrome Dev", local(`Google\Chrome Dev`), chromeKey),
		s.keyed("Chrome Canary", local(`Google\Chrome SxS`), chromeKey),
		s.keyed("Chromium", local(`Chromium`), chromiumKey),
		s.keyed("Edge", local(`Microsoft\Edge`), edgeKey),
		s.keyed("Edge Beta", local(`Microsoft\Edge Beta`), edgeKey),
		s.keyed("Edge Dev", local(`Microsoft\Edge Dev`), edgeKey),
		s.keyed("Edge Canary", local(`Microsoft\Edge SxS`), edgeKey),
		s.keyed("Brave", local(`BraveSoftware\Brave-Browser`), chromeKey),
		s.keyed("Brave Beta", local(`BraveSoftware\Brave-Browser-Beta`), chromeKey),
		s.keyed("Brave Nightly", local(`BraveSoftware\Brave-Browser-Nightly`), chromeKey),
		s.keyed("Vivaldi", local(`Vivaldi`), chromeKey),
		s.keyed("Opera", s.join(roaming, `Opera Software\Opera Stable`), chromeKey),
		s.keyed("Opera GX", s.join(roaming, `Opera Software\Opera GX Stable`), chromeKey),
	}
}

// keyed returns a Windows location. The manifest may lie anywhere there, so all keys share one.
func (s System) keyed(browser, userDataDir, key string) Location {
	return Location{Browser: browser, UserDataDir: userDataDir, ManifestDir: s.join(s.localAppData(), hostsDir), Key: key}
}

func (s System) localAppData() string {
	return cmp.Or(s.getenv("LOCALAPPDATA"), s.join(s.Home, `AppData\Local`))
}

func (s System) getenv(name string) string {
	if s.Getenv == nil {
		return ""
	}
	return s.Getenv(name)
}

// join uses the separator of s, which need not be the running system.
func (s System) join(root string, parts ...string) string {
	separator := "/"
	if s.GOOS == "windows" {
		separator = `\`
	}
	return strings.TrimRight(root, separator) + separator + strings.Join(parts, separator)
}
