// Package testtab gives an Example a real tab, where there is no testing.T.
package testtab

import (
	"context"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/internal/testkit/testbrowser"
)

// Open shows HTML in a browser of its own, which done ends. It panics if that fails.
func Open(html string, flags ...string) (tab *browser.Tab, done func()) {
	chrome, err := testbrowser.Start(testbrowser.Options{Via: testbrowser.Pipe, Flags: flags})
	if err != nil {
		panic(err)
	}
	b, site := browser.New(chrome.Transport, nil), testbrowser.StartSite()
	done = func() {
		_, _ = b.Close(), chrome.Close() // the example has had its say
		site.Close()
	}
	if tab, err = b.Open(context.Background(), site.Page(html)); err != nil {
		done()
		panic(err)
	}
	return tab, done
}
