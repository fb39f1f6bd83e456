package protocol_test

import (
	"context"
	"errors"
	"testing"

	"github.com/chromedp/cdproto/cdp"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/protocol"
)

// endless is a browser whose stream never ends.
type endless struct {
	cdp.Session
	closed bool
}

func (e *endless) Call(_ context.Context, method string, _, result any) error {
	e.closed = method == "IO.close"
	return protocol.Unmarshal([]byte(`{"data":"0123456789"}`), result)
}

// PDFs and traces are read this way.
func TestAStreamPastItsLimitIsRefusedAndClosed(t *testing.T) {
	browser := &endless{}
	if _, err := protocol.ReadStream(t.Context(), browser, "1", 100); !errors.Is(err, fault.TooLarge) || !browser.closed {
		t.Errorf("got %v; closed: %t", err, browser.closed)
	}
}
