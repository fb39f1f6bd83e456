//go:build unix

package vault

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/espai/espai/internal/fault"
)

func TestACommandGivesItsFirstLineOrAnErrorWithoutItsOutput(t *testing.T) {
	for script, want := range map[string]string{
		`printf ' hush \r\nnotes\n'`:         " hush ",
		`echo hush; sleep 5 &`:               "hush",
		`echo hush; echo hush >&2; exit 3`:   "failed with exit status 3",
		`echo; echo hush`:                    "printed nothing",
		`echo hush; exec sleep 60`:           "did not end in time",
		`yes hush | tr -d '\n' | head -c 9k`: "at most 2,048 bytes",
	} {
		limit := time.Minute
		if strings.Contains(script, "exec sleep") {
			limit = 100 * time.Millisecond
		}
		ctx, cancel := context.WithTimeout(t.Context(), limit)
		s, err := Open(ctx, Entry{Name: "shop", Sites: []string{"shop.example"}, Command: []string{"sh", "-c", script}})
		cancel()
		if err == nil && s.Value != want || err != nil && (!strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hush")) {
			t.Errorf("%s: got %v, %v; want %q", script, s, err, want)
		}
	}
}

func TestASecretGoesOnlyToItsSites(t *testing.T) {
	s, err := Open(t.Context(), Entry{Name: "shop", Sites: []string{"shop.example"}, Value: "hush"})
	if err != nil {
		t.Fatal(err)
	}
	for origin, allowed := range map[string]bool{
		"https://shop.example": true, "https://shop.example.evil.example": false, "https://notshop.example": false,
		"null": false, "about:blank": false, "file://": false, "": false,
	} {
		if err := s.Check(origin); errors.Is(err, fault.NotAllowed) == allowed {
			t.Errorf("%q: %v", origin, err)
		}
	}
	if _, err := Open(t.Context(), Entry{Name: "shop", Value: "hush"}); err == nil {
		t.Error("a secret with no sites was opened")
	}
}
