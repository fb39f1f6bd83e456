package behaviour

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"sync"
	"testing"

	"github.com/espai/espai"
	"github.com/espai/espai/browser"
	"github.com/espai/espai/httpapi"
	"github.com/espai/espai/internal/testkit/testbrowser"
	"github.com/espai/espai/internal/testkit/testguarded"
	"github.com/espai/espai/internal/testkit/testhost"
)

// way is one way into a browser. Its browser starts with the first test that needs it.
type way struct {
	name  string
	start func() (*testhost.Host, error)

	once sync.Once
	host *testhost.Host
	err  error
}

func api(b *browser.Browser) http.Handler { return httpapi.New(b, nil) }

func through(options testbrowser.Options) func() (*testhost.Host, error) {
	return func() (*testhost.Host, error) { return testhost.Start(options, api) }
}

// Every tab opens in the background. Only a headed browser drops the input of such a tab.
var ways = []*way{
	{name: "extension", start: through(testbrowser.Options{Headed: true})},
	{name: "pipe", start: through(testbrowser.Options{Via: testbrowser.Pipe})},
	{name: "connect", start: secondHand(testbrowser.Options{Headed: true}, connect)},
	{name: "attach", start: secondHand(testbrowser.Options{Via: testbrowser.Pipe, DebugPort: true}, attach)},
}

// secondHand serves the browser that reach returns, in place of the one that started Chromium.
func secondHand(options testbrowser.Options, reach func(context.Context, *testhost.Host) (*browser.Browser, error)) func() (*testhost.Host, error) {
	return func() (*testhost.Host, error) {
		mux := http.NewServeMux()
		h, err := testhost.Start(options, func(*browser.Browser) http.Handler { return mux })
		if err != nil {
			return nil, err
		}
		ctx, cancel := context.WithTimeout(context.Background(), testbrowser.Timeout)
		defer cancel()
		b, err := reach(ctx, h)
		if err != nil {
			return nil, errors.Join(err, h.Close())
		}
		h.Browser = b
		mux.Handle("/", api(b))
		return h, nil
	}
}

// lender is the host that connect reaches.
var lender *testguarded.Host

func connect(ctx context.Context, h *testhost.Host) (_ *browser.Browser, err error) {
	if lender, err = testguarded.Serve(h); err != nil {
		return nil, err
	}
	return espai.Connect(ctx, &espai.ConnectOptions{Registry: lender.Registry})
}

func attach(ctx context.Context, h *testhost.Host) (*browser.Browser, error) {
	endpoint, err := h.Chrome.Endpoint(ctx)
	if err != nil {
		return nil, err
	}
	return espai.Attach(ctx, endpoint, nil)
}

func (w *way) open(t *testing.T) *testhost.Host {
	t.Helper()
	testbrowser.Need(t)
	w.once.Do(func() { w.host, w.err = w.start() })
	if w.err != nil {
		t.Fatal(w.err)
	}
	return w.host
}

func TestMain(m *testing.M) {
	code := m.Run()
	if lender != nil {
		if err := lender.Stop(); err != nil {
			fmt.Println(err)
			code = 1
		}
	}
	for _, w := range ways {
		if w.host == nil {
			continue
		}
		if err := w.host.Close(); err != nil {
			fmt.Println(w.name, err)
			code = 1
		}
	}
	os.Exit(code)
}

// everyWay runs a test of what each way in does for itself: sessions, events, tabs and files.
func everyWay(t *testing.T, test func(t *testing.T, h *testhost.Host)) { onWays(t, ways, test) }

// behave runs a test on the extension and the pipe. The other two ways end in the code of one of those.
func behave(t *testing.T, test func(t *testing.T, h *testhost.Host)) { onWays(t, ways[:2], test) }

// once runs a test that asks nothing new of a transport through the extension alone.
func once(t *testing.T, test func(t *testing.T, h *testhost.Host)) { onWays(t, ways[:1], test) }

func onWays(t *testing.T, chosen []*way, test func(t *testing.T, h *testhost.Host)) {
	if os.Getenv("ESPAI_ALL_WAYS") != "" {
		chosen = ways
	}
	t.Parallel()
	for _, w := range chosen {
		t.Run(w.name, func(t *testing.T) { test(t, w.open(t)) })
	}
}
