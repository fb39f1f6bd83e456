package testbrowser_test

import (
	"testing"

	"github.com/espai/espai/internal/testkit/testbrowser"
)

func TestEveryWayInShowsAPage(t *testing.T) {
	for name, opts := range map[string]testbrowser.Options{
		"extension":        {},
		"pipe":             {Via: testbrowser.Pipe},
		"headed extension": {Headed: true},
	} {
		t.Run(name, func(t *testing.T) {
			site := testbrowser.NewSite(t)
			s := testbrowser.New(t, opts).NewSession(t, site.CrossSite(site.Page("<title>héllo</title>")))
			var got string
			s.Eval("document.title + ' ' + location.hostname + ' ' + document.readyState", &got)
			if want := "héllo localhost complete"; got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
}

func TestFileAccessCanBeTurnedOff(t *testing.T) {
	for _, off := range []bool{false, true} {
		b := testbrowser.New(t, testbrowser.Options{NoFileAccess: off})
		var allowed bool
		if err := b.InWorker(testbrowser.Context(t), "chrome.extension.isAllowedFileSchemeAccess()", &allowed); err != nil {
			t.Fatal(err)
		}
		if allowed == off {
			t.Errorf("NoFileAccess is %v, and file access is %v", off, allowed)
		}
	}
}
