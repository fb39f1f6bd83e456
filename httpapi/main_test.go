package httpapi_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/httpapi"
	"github.com/espai/espai/httpapi/command"
	"github.com/espai/espai/internal/testkit/testbrowser"
	"github.com/espai/espai/internal/testkit/testhost"
)

var (
	host  *testhost.Host
	table = command.Core()
)

func api(b *browser.Browser) http.Handler { return httpapi.New(b, nil) }

func TestMain(m *testing.M) {
	if testbrowser.Short() {
		return // the tests here share a browser
	}
	var err error
	if host, err = testhost.Start(testbrowser.Options{}, api); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	code := testbrowser.Run(m)
	if err := host.Close(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		code = 1
	}
	os.Exit(code)
}

// byRoute calls a command with JSON arguments as its own route takes them.
func byRoute(t *testing.T, c *command.Command, tab browser.TabID, args string) testhost.Reply {
	t.Helper()
	method, path, _ := strings.Cut(strings.Replace(c.Route, "{id}", fmt.Sprint(tab), 1), " ")
	var members map[string]any
	if err := json.Unmarshal([]byte(args), &members); err != nil {
		t.Fatal(err)
	}
	for name := range c.Args.Properties {
		path = strings.Replace(path, "{"+name+"}", "1", 1)
	}
	if method == http.MethodPost {
		return host.Do(t, method, path, args)
	}
	query := url.Values{}
	for name, value := range members {
		query.Set(name, fmt.Sprint(value))
	}
	return host.Do(t, method, path+"?"+query.Encode(), nil)
}

func step(name string, tab browser.TabID, args string) string {
	return fmt.Sprintf(`{"command":%q,"tab_id":%d,"args":%s}`, name, tab, args)
}

// page is a tab whose commands go by route, /cmd and /batch in turn.
type page struct {
	*testhost.Tab
	t     *testing.T
	calls atomic.Int32
}

func open(t *testing.T, html string) *page {
	t.Helper()
	return &page{Tab: host.Page(t, html), t: t}
}

func (p *page) do(name, args string) testhost.Reply {
	p.t.Helper()
	switch p.calls.Add(1) % 3 {
	case 0:
		return host.Do(p.t, http.MethodPost, "/cmd", step(name, p.ID, args))
	case 1:
		return host.Do(p.t, http.MethodPost, "/batch", "["+step(name, p.ID, args)+"]")
	}
	c, err := table.Lookup(name)
	if err != nil {
		p.t.Fatal(err)
	}
	return byRoute(p.t, c, p.ID, args)
}

// held serves a path that answers only once release is called. asked is told of each request.
func held(t *testing.T, path string, finish http.HandlerFunc) (address string, asked <-chan struct{}, release func()) {
	arrivals, released := make(chan struct{}, 10), make(chan struct{})
	address = host.Site.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) {
		arrivals <- struct{}{}
		select {
		case <-released:
			finish(w, r)
		case <-r.Context().Done():
		case <-t.Context().Done():
		}
	})
	return address, arrivals, func() { close(released) }
}

var paths atomic.Int32

// fresh returns a path that no other test has, also when tests are repeated.
func fresh(name string) string { return fmt.Sprintf("/%d/%s", paths.Add(1), name) }

func frame(address, more string) string {
	return `<iframe src="` + address + `" ` + more + `></iframe>`
}
