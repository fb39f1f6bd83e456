package behaviour

import (
	"bytes"
	"context"
	"fmt"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/script"
	"github.com/espai/espai/internal/testkit/testbrowser"
	"github.com/espai/espai/internal/testkit/testhost"
)

// rewriting is a transport that passes each command's parameters through a function.
type rewriting struct {
	transport.Transport
	rewrite func([]byte) []byte
}

func (r rewriting) Send(ctx context.Context, c transport.Command) func() ([]byte, error) {
	c.Params = r.rewrite(c.Params)
	return r.Transport.Send(ctx, c)
}

func TestThePageScriptCrossesTheRelayOnlyToAnotherBuild(t *testing.T) {
	chrome, site := testbrowser.New(t, testbrowser.Options{}), testbrowser.NewSite(t)
	var otherBuild, crossed atomic.Bool
	b := browser.New(rewriting{chrome.Transport, func(params []byte) []byte {
		if len(params) > len(script.Source()) {
			crossed.Store(true)
		}
		if otherBuild.Load() {
			return bytes.Replace(params, []byte("page script "), []byte("page script 0"), 1)
		}
		return params
	}}, nil)
	defer b.Close()
	server := httptest.NewServer(api(b))
	defer server.Close()
	for _, other := range []bool{false, true} {
		otherBuild.Store(other)
		t.Run(fmt.Sprint(other), func(t *testing.T) {
			testhost.Client{URL: server.URL}.Open(t, site.Page("<button>Go</button>")).Get("snapshot").OK(`button "Go"`)
			if crossed.Load() != other {
				t.Errorf("the script crossed the relay: %v", crossed.Load())
			}
		})
	}
}
