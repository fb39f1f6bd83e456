package prooftest_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/browser/proof"
	"github.com/espai/espai/browser/proof/prooftest"
	"github.com/espai/espai/internal/testkit/testbrowser"
)

// spy takes a test's failures.
type spy struct {
	testing.TB
	failures []string
}

func (s *spy) Errorf(format string, args ...any) {
	s.failures = append(s.failures, fmt.Sprintf(format, args...))
}

func TestChecksHoldOnlyWithEvidence(t *testing.T) {
	b := browser.New(testbrowser.New(t, testbrowser.Options{Via: testbrowser.Extension}).Transport, nil)
	defer b.Close()
	url := testbrowser.NewSite(t).Page("<h1>Order</h1>")
	file := filepath.Join(t.TempDir(), "gate.json")
	if err := os.WriteFile(file, fmt.Appendf(nil, `{"version":"v0","name":"gate","target":{"url":%q},
		"observe":[{"kind":"dom","target":{"role":"heading","name":"Order"}}],"assert":[{"kind":"textPresent","value":"order"}]}`, url), 0o600); err != nil {
		t.Fatal(err)
	}
	tab, err := b.Open(t.Context(), url)
	if err != nil {
		t.Fatal(err)
	}
	check := func() []string {
		s := &spy{TB: t}
		prooftest.RunFile(s, tab, file, &proof.Options{Patience: 1}).Passes().HasAssertion("textPresent").Observed("heading", "Order")
		return s.failures
	}
	if failures := check(); len(failures) > 0 {
		t.Error(failures)
	}
	if _, err := tab.Eval(t.Context(), "document.body.textContent = ''"); err != nil {
		t.Fatal(err)
	}
	if failures := check(); len(failures) != 3 || !strings.Contains(failures[0], "there is no heading") {
		t.Errorf("on an empty page: %q", failures)
	}
}
