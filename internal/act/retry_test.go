package act

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/espai/espai/internal/fault"
)

func TestUntil(t *testing.T) {
	missing, refused := fault.NoMatch.Errorf("missing"), fault.BadValue.Errorf("refused")
	for name, c := range map[string]struct {
		timeout time.Duration
		err     error // until the target comes, after 30 s
		want    error
		after   time.Duration
	}{
		"the browser's patience":       {err: missing, want: missing, after: 20 * time.Second},
		"the action's own":             {timeout: time.Minute, err: missing, after: 30 * time.Second},
		"what time cannot cure":        {err: refused, want: refused},
		"what must not be tried again": {err: final{missing}, want: missing},
	} {
		synctest.Test(t, func(t *testing.T) {
			r, began := newRun(&Tab{shared: &Shared{Patience: 20 * time.Second}}, actionInfo{}, Options{Timeout: c.timeout}), time.Now()
			err := r.until(t.Context(), func(context.Context, int) error {
				if time.Since(began) < 30*time.Second {
					return c.err
				}
				return nil
			})
			if took := time.Since(began).Round(time.Second); !errors.Is(err, c.want) || took != c.after {
				t.Errorf("%s: got %v after %v", name, err, took)
			}
		})
	}
}
