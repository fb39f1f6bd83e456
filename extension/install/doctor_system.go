package install

// What the system or the browser stands in the way of, and installing again does not mend.

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/version"
	"github.com/espai/espai/nativemsg"
)

// terminal is the program that macOS holds responsible for a command.
const terminal = "your terminal"

// refused is a broken link if err is the system's refusal of a file.
func (e *diagnosis) refused(err error) Link {
	if advice := fault.DiskAdvice(e.system.GOOS, terminal, err); advice != "" {
		return broken(advice+".", "%v", err)
	}
	return Link{}
}

// obstacle is a broken link if no host can run, or if the profiles cannot tell why none does.
func (e *diagnosis) obstacle(loaded []loadedExtension) Link {
	home := filepath.Dir(string(e.registry))
	err := mayWrite(home)
	if advice := fault.DiskAdvice(e.system.GOOS, "the browser", err); advice != "" {
		return broken(advice+".", "a host cannot list itself, since it cannot write in %s (%v)", home, err)
	}
	var old []string
	usable := false
	for _, location := range e.locations {
		// An old browser that the user has left for another is no cause.
		if len(loaded) > 0 && !slices.ContainsFunc(loaded, func(l loadedExtension) bool { return l.browser == location.Browser }) {
			continue
		}
		_, err := os.ReadDir(location.UserDataDir)
		if link := e.refused(err); link.Fix != "" {
			return broken(fmt.Sprintf("%s Or see for yourself at chrome://extensions that %s is loaded and on.", link.Fix, e.extension),
				"no host runs, and the profiles of %s cannot be read (%v)", location.Browser, err)
		}
		if number := lastVersion(location); version.TooOld(number) {
			old = appendNew(old, location.Browser+" "+number)
		} else {
			usable = true
		}
	}
	if len(old) > 0 && !usable {
		return broken(fmt.Sprintf("Update the browser to version %d or later, and start it.", version.OldestChromium),
			"the browser is too old for the extension: %s", strings.Join(old, ", "))
	}
	return Link{}
}

// lastVersion returns the version of Chromium that last ran on a folder, or "" if that is unknown.
func lastVersion(location nativemsg.Location) string {
	maker, _, _ := strings.Cut(location.Browser, " ")
	if !slices.Contains([]string{"Chrome", "Chromium", "Edge", "Brave"}, maker) {
		return "" // others may write a number of their own
	}
	text, _ := os.ReadFile(filepath.Join(location.UserDataDir, "Last Version"))
	return strings.TrimSpace(string(text))
}
