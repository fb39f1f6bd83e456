package launcher

import (
	"slices"
	"testing"
)

func TestOnlyRootLosesTheSandbox(t *testing.T) {
	for _, root := range []bool{false, true} {
		if got := flags(Options{}, "/profile", "linux", root); slices.Contains(got, "--no-sandbox") != root {
			t.Errorf("root is %v, and the flags are %v", root, got)
		}
	}
}

func TestWindowsKeepsThePipes(t *testing.T) {
	for _, goos := range []string{"windows", "darwin", "linux"} {
		got := flags(Options{}, "/profile", goos, false)
		for _, flag := range []string{"--do-not-de-elevate", "--edge-skip-compat-layer-relaunch", "--disable-features=msImplicitSignin"} {
			if slices.Contains(got, flag) != (goos == "windows") {
				t.Errorf("%s on %s: the flags are %v", flag, goos, got)
			}
		}
	}
}

func TestBrowsersAreFoundWithFewVariables(t *testing.T) {
	type env = map[string]string
	for _, test := range []struct {
		goos string
		env  env
		want string
	}{
		{"windows", nil, `C:\Program Files\Google\Chrome\Application\chrome.exe`},
		{"windows", env{"SystemDrive": "D:"}, `D:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe`},
		{"windows", env{"ProgramFiles": `E:\P`}, `E:\P\BraveSoftware\Brave-Browser\Application\brave.exe`},
		{"windows", env{"USERPROFILE": `C:\u`}, `C:\u\AppData\Local\Google\Chrome SxS\Application\chrome.exe`},
		{"darwin", nil, "/Applications/Google Chrome Dev.app/Contents/MacOS/Google Chrome Dev"},
		{"darwin", env{"HOME": "/Users/u"}, "/Users/u/Applications/Brave Browser.app/Contents/MacOS/Brave Browser"},
		{"linux", nil, "brave"},
	} {
		if got := candidates(test.goos, func(name string) string { return test.env[name] }); !slices.Contains(got, test.want) {
			t.Errorf("%s with %v lacks %s", test.goos, test.env, test.want)
		}
	}
}
