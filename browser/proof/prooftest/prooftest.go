// Package prooftest runs proof specs under go test.
//
//	prooftest.RunFile(t, tab, "testdata/order.json", &proof.Options{Confirm: true}).
//		Passes().HasAssertion("textPresent").Observed("button", "Order")
package prooftest

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/browser/proof"
)

// Result is a run's evidence. Its methods fail the test, and return it for more checks.
type Result struct {
	*proof.Evidence
	t    testing.TB
	spec *proof.Spec
}

// Run runs a spec, and ends the test if it is refused.
func Run(t testing.TB, tab *browser.Tab, spec *proof.Spec, options *proof.Options) *Result {
	t.Helper()
	evidence, err := proof.Run(t.Context(), tab, spec, options)
	if err != nil {
		t.Fatal(err)
	}
	return &Result{evidence, t, spec}
}

// RunFile is [Run] for a spec in a file.
func RunFile(t testing.TB, tab *browser.Tab, path string, options *proof.Options) *Result {
	t.Helper()
	spec, err := proof.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return Run(t, tab, spec, options)
}

// Passes requires the status pass.
func (r *Result) Passes() *Result {
	r.t.Helper()
	return r.Is(proof.Pass)
}

// Is requires a status.
func (r *Result) Is(status proof.Status) *Result {
	r.t.Helper()
	return r.require(r.Status == status, "the status is "+string(r.Status)+", not "+string(status))
}

// HasAssertion requires that an assertion of this kind held.
func (r *Result) HasAssertion(kind string) *Result {
	r.t.Helper()
	held := slices.ContainsFunc(r.Assertions, func(a proof.Asserted) bool { return a.Kind == kind && a.OK })
	return r.require(held, "no assertion of kind "+kind+" held")
}

// Observed requires that an observation found the element that the spec calls by this role and name.
func (r *Result) Observed(role, name string) *Result {
	r.t.Helper()
	found := false
	for i, observed := range r.Observations {
		target := r.spec.Observe[i].Target
		found = found || observed.OK && observed.Kind == "dom" && strings.EqualFold(target.Role, role) && strings.EqualFold(target.Name, name)
	}
	return r.require(found, "no observation found "+proof.Element{Role: role, Name: name}.String())
}

func (r *Result) require(holds bool, otherwise string) *Result {
	r.t.Helper()
	if !holds {
		bundle, _ := json.MarshalIndent(r.Evidence, "", "  ") // of strings and numbers
		r.t.Errorf("%s: %s. The evidence:\n%s", r.spec.Name, otherwise, bundle)
	}
	return r
}
