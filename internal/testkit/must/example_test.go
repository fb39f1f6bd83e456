package must_test

import (
	"os"
	"testing"

	"github.com/espai/espai/internal/testkit/must"
)

func Example() {
	_ = func(t *testing.T) {
		must.Do(t, os.Remove(t.TempDir()))
	}
}
