package testbrowser_test

import (
	"testing"

	"github.com/espai/espai/internal/testkit/testbrowser"
)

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
