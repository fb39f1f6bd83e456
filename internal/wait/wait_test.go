package wait

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/espai/espai/internal/script"
)

func TestPoll(t *testing.T) {
	broken := errors.New("broken")
	type answer struct {
		wanting string
		err     error
	}
	for name, c := range map[string]struct {
		answers []answer // the last is repeated
		cost    time.Duration
		took    time.Duration
		err     string
	}{
		"at once":               {answers: []answer{{}}},
		"at the third look":     {answers: []answer{{wanting: "no"}, {wanting: "no"}, {}}, took: 2 * pollInterval},
		"a costly look":         {answers: []answer{{wanting: "no"}, {}}, cost: 100 * time.Millisecond, took: 400 * time.Millisecond},
		"across a navigation":   {answers: []answer{{err: script.ErrLeft}, {}}, took: pollInterval},
		"an error ends it":      {answers: []answer{{wanting: "no"}, {err: broken}}, took: pollInterval, err: "broken"},
		"the last want is told": {answers: []answer{{wanting: "first"}, {wanting: "last"}}, took: 1010 * time.Millisecond, err: "the wait ran out: last"},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				ctx, cancel := context.WithTimeout(t.Context(), 1010*time.Millisecond)
				defer cancel()
				began, looks := time.Now(), 0
				err := poll(ctx, []test{func(context.Context) (string, error) {
					<-time.After(c.cost)
					a := c.answers[min(looks, len(c.answers)-1)]
					looks++
					return a.wanting, a.err
				}})
				if took := time.Since(began); took != c.took || (err == nil) != (c.err == "") || err != nil && err.Error() != c.err {
					t.Errorf("got %v after %v, want %q after %v", err, took, c.err, c.took)
				}
			})
		})
	}
}

func TestHoldsWords(t *testing.T) {
	for _, c := range []struct {
		content, words string
		want           bool
	}{
		{"Order\u00a0DELETED.", "order deleted", true}, {"Undeleted", "deleted", false}, {"15 items", "5 items", false},
		{"Total:$5", "$5", true}, {"$50", "$5", false}, {"注文を削除しました", "削除", true}, {"a+b", "a+b", true},
	} {
		if holdsWords(c.content, c.words) != c.want {
			t.Errorf("%q in %q: want %v", c.words, c.content, c.want)
		}
	}
}
