package testbrowser_test

import (
	"testing"

	"github.com/espai/espai/internal/testkit/testbrowser"
)

func Example() {
	_ = func(t *testing.T) { // func TestTitle(t *testing.T)
		url := testbrowser.NewSite(t).Page("<title>Orders</title>")
		session := testbrowser.New(t, testbrowser.Options{}).NewSession(t, url)

		var title string
		session.Eval("document.title", &title)
		if title != "Orders" {
			t.Errorf("got %q", title)
		}
	}
}
