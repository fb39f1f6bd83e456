package cdpproxy

import "testing"

func TestAMessagePastTheLimitEndsTheConnection(t *testing.T) {
	if err := new(client).receive(t.Context(), make([]byte, 64<<20+1)); err == nil {
		t.Error("it was read")
	}
}
