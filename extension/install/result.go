package install

import (
	"fmt"
	"strings"
)

// Installed says what [Install] did.
type Installed struct {
	Host        string   // the path of the installed executable
	CommandLine string   // the same program as espai, beside the stock host only
	Extension   string   // the folder for the browser's "Load unpacked"
	Browsers    []string // those that can now start the host; none if no browser was found
	Confined    []string // the Snap and Flatpak browsers that were found, which cannot
}

// String is the message for the user, with the step that is left to them.
func (in *Installed) String() string {
	if len(in.Confined) == 0 {
		return in.outcome()
	}
	return fmt.Sprintf("%s\n\n%s.\n%s", in.outcome(), confinedProblem(in.Confined), confinedFix)
}

func (in *Installed) outcome() string {
	if len(in.Browsers) == 0 {
		return fmt.Sprintf(`Installed %s, but found no browser to register it with.

Start Chrome, Chromium, Edge, Brave, Opera, Vivaldi or Arc once, then install again.
For a browser that keeps its profile elsewhere, name that folder with --user-data-dir.`, in.Host)
	}
	commandLine := ""
	if in.CommandLine != "" {
		commandLine = "\nThe command line is " + in.CommandLine + ": put its folder on your PATH."
	}
	return fmt.Sprintf(`Installed %s for %s.%s

One step is left, unless the extension is loaded already: open chrome://extensions,
turn on Developer mode, press Load unpacked, and choose

    %s`, in.Host, strings.Join(in.Browsers, ", "), commandLine, in.Extension)
}

// Uninstalled says what [Uninstall] did.
type Uninstalled struct {
	Dir      string   // where it looked
	Found    bool     // whether anything was installed there
	Browsers []string // those that no longer start the host
}

// String is the message for the user, with the step that is left to them.
func (un *Uninstalled) String() string {
	if !un.Found {
		return fmt.Sprintf("Nothing is installed in %s.", un.Dir)
	}
	return fmt.Sprintf(`Uninstalled from %s.

One step is left: remove the extension at chrome://extensions. That also stops a running host.`, un.Dir)
}
