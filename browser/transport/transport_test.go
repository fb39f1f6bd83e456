package transport_test

import (
	"testing"

	"go.uber.org/goleak"

	"github.com/espai/espai/browser/transport/transporttest"
	"github.com/espai/espai/internal/testkit/testbrowser"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestExtension(t *testing.T) {
	transporttest.Run(t, testbrowser.New(t, testbrowser.Options{Headed: true}).Transport)
}

func TestPipe(t *testing.T) {
	transporttest.Run(t, testbrowser.New(t, testbrowser.Options{Via: testbrowser.Pipe}).Transport)
}
