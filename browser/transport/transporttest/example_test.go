package transporttest_test

import (
	"testing"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/browser/transport/transporttest"
)

func Example() {
	var connect func(*testing.T) transport.Transport // to a browser made for the test

	_ = func(t *testing.T) { // func TestTransport(t *testing.T)
		transporttest.Run(t, connect(t))
	}
}
