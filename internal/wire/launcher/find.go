package launcher

import (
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
	return "", fault.NotFound.Errorf("found no Chrome, Chromium, Edge or Brave: install one, or set ESPAI_BROWSER to its path")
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

// candidates lists names to look for on PATH, then full paths.
func candidates(goos string, getenv func(string) string) []string {
	names := []string{"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "microsoft-edge", "msedge", "brave-browser"}
	switch goos {
	case "darwin":
		for _, app := range []string{"Google Chrome", "Chromium", "Microsoft Edge", "Brave Browser"} {
			for _, root := range []string{"/", getenv("HOME")} {
				names = append(names, filepath.Join(root, "Applications", app+".app", "Contents", "MacOS", app))
			}
		}
	case "windows":
		for _, program := range []string{
			`Google\Chrome\Application\chrome.exe`,
			`Chromium\Application\chrome.exe`,
			`Microsoft\Edge\Application\msedge.exe`,
			`BraveSoftware\Brave-Browser\Application\brave.exe`,
		} {
			for _, variable := range []string{"ProgramFiles", "ProgramFiles(x86)", "LOCALAPPDATA"} {
				if root := getenv(variable); root != "" {
					names = append(names, root+`\`+program)
				}
			}
		}
	default:
		names = append(names, "/opt/google/chrome/chrome", "/opt/microsoft/msedge/msedge", "/opt/brave.com/brave/brave", "/snap/bin/chromium")
	}
	return names
}
