package install

// What browsers' own folders tell.

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/espai/espai/nativemsg"
)

const confinedFix = "Use a browser from its maker's package or the system's own (.deb, .rpm): start it once, and install again. " +
	"For a separate browser without your logins, espai-host launch needs no install, but cannot start a Flatpak."

func confinedProblem(browsers []string) string {
	return "A sandbox keeps " + strings.Join(browsers, " and ") + " from starting a host"
}

// confined lists the Snap and Flatpak browsers that this user has run.
func (at layout) confined() (found []nativemsg.Location) {
	for _, known := range [][2]string{
		{"Chromium (Snap)", "snap/chromium/common/chromium"},
		{"Brave (Snap)", "snap/brave/current/.config/BraveSoftware/Brave-Browser"},
		{"Opera (Snap)", "snap/opera/current/.config/opera"},
		{"Vivaldi (Snap)", "snap/vivaldi/current/.config/vivaldi"},
		{"Chrome (Flatpak)", ".var/app/com.google.Chrome/config/google-chrome"},
		{"Chromium (Flatpak)", ".var/app/org.chromium.Chromium/config/chromium"},
		{"Ungoogled Chromium (Flatpak)", ".var/app/io.github.ungoogled_software.ungoogled_chromium/config/chromium"},
		{"Edge (Flatpak)", ".var/app/com.microsoft.Edge/config/microsoft-edge"},
		{"Brave (Flatpak)", ".var/app/com.brave.Browser/config/BraveSoftware/Brave-Browser"},
		{"Opera (Flatpak)", ".var/app/com.opera.Opera/config/opera"},
		{"Vivaldi (Flatpak)", ".var/app/com.vivaldi.Vivaldi/config/vivaldi"},
	} {
		if dir := filepath.Join(at.system.Home, known[1]); isDir(dir) {
			found = append(found, nativemsg.Location{Browser: known[0], UserDataDir: dir})
		}
	}
	return found
}

// extensionState is how near a loaded extension is to working.
type extensionState int

const (
	folderGone extensionState = iota
	switchedOff
	browserClosed
	browserRunning
)

// loadedExtension is the extension in one profile.
type loadedExtension struct {
	browser, profile, path string
	state                  extensionState
}

func (l loadedExtension) String() string { return fmt.Sprintf("%s (profile %s)", l.browser, l.profile) }

// loadedIn finds the extension in every profile of these browsers.
func loadedIn(browsers []nativemsg.Location, id string) (found []loadedExtension) {
	for _, browser := range browsers {
		profiles := []string{browser.UserDataDir} // Opera has kept its one profile here
		entries, _ := os.ReadDir(browser.UserDataDir)
		for _, entry := range entries {
			profiles = append(profiles, filepath.Join(browser.UserDataDir, entry.Name()))
		}
		for _, profile := range profiles {
			saved := readPreference(profile, id)
			if saved.Path == "" { // an entry with no path is what a removed extension leaves
				continue
			}
			loaded := loadedExtension{browser.Browser, filepath.Base(profile), saved.Path, browserClosed}
			switch {
			case filepath.IsAbs(saved.Path) && !isDir(saved.Path):
				loaded.state = folderGone
			case saved.off():
				loaded.state = switchedOff
			case inUse(browser.UserDataDir):
				loaded.state = browserRunning
			}
			found = append(found, loaded)
		}
	}
	return found
}

// preference is what a profile has saved about an extension.
type preference struct {
	Path           string
	State          *int // in older browsers, 0 for off
	DisableReasons any  `json:"disable_reasons"` // a list, or in older browsers a bit mask
}

func (p preference) off() bool {
	list, _ := p.DisableReasons.([]any)
	mask, _ := p.DisableReasons.(float64)
	return len(list) > 0 || mask != 0 || p.State != nil && *p.State == 0
}

// readPreference reads both files: which one lists the extensions differs between systems.
func readPreference(profile, id string) preference {
	for _, name := range []string{"Secure Preferences", "Preferences"} {
		var file struct {
			Extensions struct{ Settings map[string]preference }
		}
		_ = readJSON(filepath.Join(profile, name), &file) // most folders are no profile
		if saved := file.Extensions.Settings[id]; saved.Path != "" {
			return saved
		}
	}
	return preference{}
}
