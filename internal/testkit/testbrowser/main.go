package testbrowser

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/espai/espai/internal/wire/launcher"
)

// Short says whether the tests run with -short, which leaves out all that need a browser. TestMain may call it.
func Short() bool {
	flag.Parse()
	return testing.Short()
}

// Need marks a test as one that needs a browser, which -short skips. [New] and [Browser.NewSession] call it.
func Need(t testing.TB) {
	t.Helper()
	if testing.Short() {
		t.Skip("needs a browser")
	}
}

// Main runs a package's tests against one browser and one site, which it hands
// to ready first. With -short the browser is nil. Call it from TestMain. Its error is
// the browser's alone: the test binary exits with the tests' result when TestMain returns.
func Main(m *testing.M, ready func(*Browser, *Site)) (err error) {
	var browser *Browser
	if !Short() {
		if browser, err = Start(Options{}); err != nil {
			return err
		}
		defer func() { err = browser.Close() }()
	}
	site := StartSite()
	defer site.Close()
	ready(browser, site)
	Run(m)
	return nil
}

// Run is m.Run for a package whose Example launches a browser as a user does. By ESPAI_BROWSER
// it keeps that browser on loopback and in a scratch HOME. With -short it leaves that Example out.
func Run(m *testing.M) (code int) {
	if Short() {
		skip := strings.TrimPrefix(flag.Lookup("test.skip").Value.String()+"|^Example$", "|")
		_ = flag.Set("test.skip", skip) // a string flag takes any value
		return m.Run()
	}
	home, err := os.MkdirTemp("", "espai-example-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(home)
	if err := confine(home); err != nil {
		panic(err)
	}
	return m.Run()
}

// confine points ESPAI_BROWSER at a script that starts the real browser with [QuietFlags].
// A test that has given its browser a HOME keeps that one.
func confine(home string) error {
	browser, err := launcher.Find()
	if err != nil {
		return err
	}
	script := fmt.Sprintf("#!/bin/sh\n[ \"$HOME\" != %s ] || export %s\nexec %s %s \"$@\"\n",
		quote(os.Getenv("HOME")), quote(Env(home)...), quote(browser), quote(QuietFlags()...))
	path := filepath.Join(home, "browser")
	if err := os.WriteFile(path, []byte(script), 0o700); err != nil { //nolint:gosec // it is a program
		return err
	}
	return os.Setenv("ESPAI_BROWSER", path)
}

// quote writes words for a shell.
func quote(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	return strings.Join(quoted, " ")
}
