package testguarded_test

import (
	"net/http"
	"testing"

	"github.com/espai/espai/internal/testkit/testbrowser"
	"github.com/espai/espai/internal/testkit/testguarded"
)

func Example() {
	_ = func(t *testing.T) {
		h := testguarded.New(t, testbrowser.Options{})
		h.Do(t, http.MethodGet, "/json/version", nil).OK("webSocketDebuggerUrl")
	}
}
