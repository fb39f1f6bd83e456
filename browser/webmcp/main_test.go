package webmcp_test

import (
	"testing"

	"github.com/espai/espai/internal/testkit/testbrowser"
)

func TestMain(m *testing.M) { testbrowser.Run(m) }
