package launcher

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"github.com/espai/espai/internal/fault"
)

// Find returns the browser that ESPAI_BROWSER names, or else the first on PATH
// or in the system's usual places. Its error is a fault.NotFound.
func Find() (string, error) {
	if name := os.Getenv("ESPAI_BROWSER"); name != "" {
		path, err := exec.LookPath(name)
		if err != nil {
			return "", fault.NotFound.Errorf("ESPAI_BROWSER names no program (%w): correct it, or unset it", err)
		}
		return path, nil
	}
	if found := Installed(); len(found) > 0 {
		return found[0], nil
	}
	return "", fault.NotFound.Errorf("found no Chrome, Chromium, Edge or Brave: install one (not as a Flatpak, whose sandbox hides its files), or set ESPAI_BROWSER to its path")
}

// Installed returns the browsers on PATH and in the system's usual places, each once.
func Installed() (paths []string) {
	seen := map[string]bool{}
	for _, name := range candidates(runtime.GOOS, os.Getenv) {
		path, err := exec.LookPath(name)
		if err != nil {
			continue
		}
		if program, err := filepath.EvalSymlinks(path); err == nil && !seen[program] {
			seen[program] = true
			paths = append(paths, path)
		}
	}
	return paths
}

// candidates lists names to look for on PATH, then full paths. Stable channels come first.
func candidates(goos string, getenv func(string) string) []string {
	names := []string{"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "microsoft-edge", "msedge", "brave-browser", "brave"}
	switch goos {
	case "darwin":
		for _, app := range []string{
			"Google Chrome", "Chromium", "Microsoft Edge", "Brave Browser",
			"Google Chrome Beta", "Google Chrome Dev", "Google Chrome Canary",
			"Microsoft Edge Beta", "Microsoft Edge Dev", "Microsoft Edge Canary", "Brave Browser Beta", "Brave Browser Nightly",
		} {
			for _, root := range []string{"", getenv("HOME")} {
				names = append(names, root+"/Applications/"+app+".app/Contents/MacOS/"+app)
			}
		}
	case "windows":
		roots := windowsRoots(getenv)
		for _, program := range [][2]string{
			{`Google\Chrome`, "chrome"}, {`Chromium`, "chrome"}, {`Microsoft\Edge`, "msedge"}, {`BraveSoftware\Brave-Browser`, "brave"},
			{`Google\Chrome Beta`, "chrome"}, {`Google\Chrome Dev`, "chrome"}, {`Google\Chrome SxS`, "chrome"},
			{`Microsoft\Edge Beta`, "msedge"}, {`Microsoft\Edge Dev`, "msedge"}, {`Microsoft\Edge SxS`, "msedge"},
			{`BraveSoftware\Brave-Browser-Beta`, "brave"}, {`BraveSoftware\Brave-Browser-Nightly`, "brave"},
		} {
			for _, root := range roots {
				names = append(names, root+`\`+program[0]+`\Application\`+program[1]+".exe")
			}
		}
	default:
		names = append(names, "/usr/bin/chromium", "/opt/google/chrome/chrome", "/opt/microsoft/msedge/msedge", "/opt/brave.com/brave/brave", "/snap/bin/chromium",
			"google-chrome-beta", "google-chrome-unstable", "microsoft-edge-beta", "microsoft-edge-dev", "brave-browser-beta", "brave-browser-nightly")
	}
	return names
}

// windowsRoots returns the folders that programs are installed in. An MCP client passes
// its servers few variables: SystemDrive and USERPROFILE, but seldom those that name these.
func windowsRoots(getenv func(string) string) []string {
	drive := cmp.Or(getenv("SystemDrive"), "C:")
	roots := []string{
		cmp.Or(getenv("ProgramFiles"), drive+`\Program Files`),
		cmp.Or(getenv("ProgramFiles(x86)"), drive+`\Program Files (x86)`),
	}
	if local := getenv("LOCALAPPDATA"); local != "" {
		return append(roots, local)
	}
	if home := getenv("USERPROFILE"); home != "" {
		return append(roots, home+`\AppData\Local`)
	}
	return roots
}
