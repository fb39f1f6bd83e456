package testbrowser

import "testing"

// Main runs a package's tests against one browser and one site, which it hands
// to ready first. Call it from TestMain. Its error is the browser's alone: the
// test binary exits with the tests' result when TestMain returns.
func Main(m *testing.M, ready func(*Browser, *Site)) error {
	browser, err := Start(Options{})
	if err != nil {
		return err
	}
	site := StartSite()
	ready(browser, site)
	m.Run()
	site.Close()
	return browser.Close()
}
