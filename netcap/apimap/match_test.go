package apimap

import (
	"errors"
	"strings"
	"testing"

	"github.com/espai/espai/internal/fault"
)

// mapOf builds a map from lines such as `GET /orders {"id":1}`. A write sends what it is answered.
func mapOf(t *testing.T, lines string) *Map {
	t.Helper()
	var exchanges []Exchange
	for line := range strings.SplitSeq(lines, ";") {
		f := append(strings.Fields(line), `{"id":1,"total":2}`)
		exchanges = append(exchanges, Exchange{Method: f[0], URL: "https://example.com" + f[1], Status: 200, ResponseType: "application/json", Response: f[2], Body: f[2]})
	}
	m, err := Build("https://example.com", exchanges)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestWhatHealingAcceptsAsEvidence(t *testing.T) {
	for _, c := range []struct {
		name, operation, before, now, want string
		err                                error
	}{
		{"a new prefix", "GET /api/orders/{orderId}", "GET /api/orders/1", "GET /v2/order/2; GET /v2/returns/3", "GET /v2/order/{orderId}", nil},
		{"a new name", "GET /orders/{orderId}", "GET /orders/1", `GET /purchases/2; GET /users/3 {"id":1,"nick":"a"}`, "GET /purchases/{orderId}", nil},
		{"two new names", "GET /orders", "GET /orders", "GET /purchases; GET /returns", "", fault.Ambiguous},
		{"two new versions", "GET /orders", "GET /orders", "GET /v2/orders; GET /v3/orders", "", fault.Ambiguous},
		{"two old names", "GET /orders", "GET /orders; GET /returns", "GET /purchases", "", fault.Ambiguous},
		{"another's successor", "GET /orders", "GET /orders; GET /returns", "GET /v2/returns", "", fault.Ambiguous},
		{"a known look-alike", "GET /orders", "GET /orders; GET /returns", "GET /returns", "", fault.NoMatch},
		{"too few fields", "GET /orders", `GET /orders {"ok":true}`, `GET /ping {"ok":true}`, "", fault.NoMatch},
		{"another answer", "GET /orders", "GET /orders", `GET /v2/orders {"html":"x"}`, "", fault.NoMatch},
		{"a write's new prefix", "POST /orders", "POST /orders", "POST /api/v2/orders", "POST /api/v2/orders", nil},
		{"a write's new verb", "POST /orders/{orderId}/archive", "POST /orders/1/archive", "POST /orders/1/delete", "", fault.NoMatch},
		{"a write's new name alone", "POST /orders", "POST /orders", "POST /purchases", "", fault.NoMatch},
		{"a write that follows its read", "POST /orders", "POST /orders; GET /orders/1", "POST /purchases; GET /purchases/1", "POST /purchases", nil},
		{"a write that became a read", "POST /orders", "POST /orders", "GET /v2/orders", "", fault.NoMatch},
		{"a disguised write that became a read", "GET /orders", "GET /orders?_method=DELETE", "GET /v2/orders", "", fault.NoMatch},
		{"a new parameter", "GET /orders", "GET /orders?q=1", "GET /orders?query=1", "GET /orders", nil},
	} {
		m := mapOf(t, c.before)
		old, err := m.Find(c.operation)
		if err != nil {
			t.Fatal(err)
		}
		patch, err := m.patch(old, mapOf(t, c.now))
		if !errors.Is(err, c.err) {
			t.Errorf("%s: got %+v, %v", c.name, patch, err)
		} else if err == nil {
			if healed, _ := patch.Map.Find(old.ID); healed.String() != c.want || patch.Changes[0].Why == "" {
				t.Errorf("%s: got %s, %+v", c.name, healed, patch.Changes)
			}
		}
	}
}
