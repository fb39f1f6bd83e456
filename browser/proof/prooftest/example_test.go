package prooftest_test

import (
	"testing"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/browser/proof"
	"github.com/espai/espai/browser/proof/prooftest"
)

func Example() {
	var t *testing.T     // the test's
	var tab *browser.Tab // from espai.Launch and Browser.Open
	prooftest.RunFile(t, tab, "testdata/order.json", &proof.Options{Args: map[string]any{"item": "tea"}, Confirm: true}).
		Passes().HasAssertion("textPresent").Observed("heading", "Order")
}
