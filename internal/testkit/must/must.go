// Package must ends a test at an error that leaves nothing to test.
package must

import "testing"

// Do ends the test if any of errs is not nil.
func Do(t testing.TB, errs ...error) {
	t.Helper()
	for _, err := range errs {
		if err != nil {
			t.Fatal(err)
		}
	}
}
