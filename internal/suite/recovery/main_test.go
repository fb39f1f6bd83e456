package recovery

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/httpapi"
	"github.com/espai/espai/internal/testkit/installed"
	"github.com/espai/espai/internal/testkit/must"
	"github.com/espai/espai/internal/testkit/testbrowser"
	"github.com/espai/espai/internal/testkit/testhost"
)

type args = map[string]any

// world is a browser with a password manager in it, and a tab that no fault may touch.
type world struct {
	*testhost.Host
	bystander browser.TabID
}

func newWorld(t *testing.T, options testbrowser.Options) world {
	t.Helper()
	manager, err := filepath.Abs("testdata/manager")
	must.Do(t, err)
	options.Extensions = []string{manager}
	h := testhost.New(t, options, func(b *browser.Browser) http.Handler { return httpapi.New(b, nil) })
	return world{h, h.Page(t, counter).ID}
}

// each runs cases at once in one browser, since a fault spoils only its own tab.
func each(t *testing.T, cases map[string]func(*testing.T, world)) {
	w := newWorld(t, testbrowser.Options{})
	for name, run := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			run(t, w)
		})
	}
}

const counter = `<title>counter</title><button onclick="output.value++">Add</button><output id=output>0</output>`

var add = args{"name": "Add"}

// works requires that a tab which shows the counter takes a click.
func works(tab *testhost.Tab) { tab.Post("click", add).OK(`"changes":["`) }

func (w world) othersWork(t *testing.T) {
	t.Helper()
	w.Do(t, http.MethodPost, fmt.Sprintf("/tabs/%d/click", w.bystander), add).OK(`"changes":["`)
}

// asUser runs a chrome.tabs call, whose first argument is the tab.
func (w world) asUser(t *testing.T, method string, tab *testhost.Tab, rest string) {
	t.Helper()
	must.Do(t, w.Chrome.InWorker(testbrowser.Context(t), fmt.Sprintf("chrome.tabs.%s(%d, %s)", method, tab.ID, rest), nil))
}

// awaitListed waits until GET /tabs, which attaches to nothing, says this of a tab.
func awaitListed(t *testing.T, c testhost.Client, tab *testhost.Tab, part string) {
	t.Helper()
	var entry string
	err := installed.Until(testbrowser.Context(t), part, func() bool {
		_, rest, _ := strings.Cut(c.Do(t, http.MethodGet, "/tabs", nil).OK().Body, fmt.Sprintf(`{"id":%d,`, tab.ID))
		entry, _, _ = strings.Cut(rest, "}")
		return strings.Contains(entry, part)
	})
	if err != nil {
		t.Fatalf("%v; the tab is listed as %s", err, entry)
	}
}

// cue is a request by which a page tells a test where it has got to, and then waits for it.
type cue struct {
	url             string
	reached, passed chan struct{}
}

var cues atomic.Int64

func newCue(site *testbrowser.Site) *cue {
	c := &cue{reached: make(chan struct{}, 1), passed: make(chan struct{})}
	c.url = site.HandleFunc(fmt.Sprint("/cue/", cues.Add(1)), func(w http.ResponseWriter, r *http.Request) {
		select {
		case c.reached <- struct{}{}:
		default:
		}
		select {
		case <-c.passed:
			w.WriteHeader(http.StatusNoContent)
		case <-r.Context().Done():
		}
	})
	return c
}

// fetch is an expression that resolves when the cue is passed.
func (c *cue) fetch() string { return fmt.Sprintf("fetch('%s')", c.url) }

// block is a statement that holds the page's thread until the cue is passed.
func (c *cue) block() string {
	return fmt.Sprintf("{ const r = new XMLHttpRequest(); r.open('GET', '%s', false); r.send() }", c.url)
}

func (c *cue) pass() { close(c.passed) }

func (c *cue) await(t *testing.T) {
	t.Helper()
	select {
	case <-c.reached:
	case <-testbrowser.Context(t).Done():
		t.Fatal("the page never reached its cue")
	}
}

// pending is a call in progress. It yields "STATUS BODY", or why no reply came.
type pending chan string

func begin(ctx context.Context, url, body string) pending {
	p := make(pending, 1)
	go func() {
		request, _ := http.NewRequestWithContext(ctx, http.MethodPost, url, strings.NewReader(body))
		request.Header = http.Header{"X-Espai": {"1"}, "Content-Type": {"application/json"}}
		reply, err := http.DefaultClient.Do(request)
		if err != nil {
			p <- "no reply: " + err.Error()
			return
		}
		defer reply.Body.Close()
		text, _ := io.ReadAll(reply.Body)
		p <- fmt.Sprint(reply.StatusCode, " ", string(text))
	}()
	return p
}

func (p pending) gives(t *testing.T, parts ...string) {
	t.Helper()
	got := <-p
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("the call lacks %q: %.500s", part, got)
		}
	}
}

// hang begins a call that does not end by itself, and returns once the page has it.
func hang(t *testing.T, c testhost.Client, site *testbrowser.Site, tab *testhost.Tab) pending {
	t.Helper()
	running := newCue(site)
	p := begin(testbrowser.Context(t), c.URL+tab.Path("eval"), fmt.Sprintf(`{"js":"await %s"}`, running.fetch()))
	running.await(t)
	return p
}
