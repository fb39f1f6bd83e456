package testhost_test

import (
	"net/http"
	"testing"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/httpapi"
	"github.com/espai/espai/internal/testkit/testbrowser"
	"github.com/espai/espai/internal/testkit/testhost"
)

func Example() {
	_ = func(t *testing.T) {
		h := testhost.New(t, testbrowser.Options{}, func(b *browser.Browser) http.Handler { return httpapi.New(b, nil) })
		tab := h.Page(t, `<button onclick="document.title = 'done'">Go</button>`)
		tab.Post("click", `{"name":"Go"}`).OK()
		tab.Shows("document.title", `"done"`)
	}
}
