package apimap_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/internal/testkit/testbrowser"
	"github.com/espai/espai/netcap/apimap"
)

var chrome *browser.Browser

func TestMain(m *testing.M) {
	if testbrowser.Short() || flag.Lookup("test.fuzzworker").Value.String() == "true" {
		os.Exit(m.Run()) // which needs no browser
	}
	started, err := testbrowser.Start(testbrowser.Options{})
	if err != nil {
		log.Fatal(err)
	}
	chrome = browser.New(started.Transport, nil)
	code := m.Run()
	_ = chrome.Close()
	if err := started.Close(); err != nil {
		log.Fatal(err)
	}
	os.Exit(code)
}

// An app wants a cookie and a bearer token for every call, and a CSRF token for a write. Each load changes the tokens.
type app struct {
	*testbrowser.Site
	t   *testing.T
	tab *browser.Tab

	mu     sync.Mutex
	base   string // of the API
	loads  int
	served []string // "METHOD URI BODY" of each call that it accepted
}

const appPage = `<!doctype html><meta name="csrf-token" content="csrf-secret-%[2]d"><script>
	const call = (method, path, body) => fetch(%[1]q + path, {method, body: body && JSON.stringify(body), headers: {
		Authorization: "Bearer bearer-secret-%[2]d",
		...(body && {"Content-Type": "application/json", "Idempotency-Key": "once", "X-CSRF-Token": document.querySelector("meta").content}),
	}}).then(r => r.text());
	const ready = Promise.all([call("GET", "/7?expand=lines"), call("GET", "/a1/notes")]);
</script>`

func newApp(t *testing.T) *app {
	testbrowser.Need(t)
	t.Parallel()
	a := &app{Site: testbrowser.NewSite(t), t: t, base: "/api/orders"}
	a.HandleFunc("/", a.serve)
	var err error
	if a.tab, err = chrome.Open(testbrowser.Context(t), a.URL("/")); err != nil {
		t.Fatal(err)
	}
	a.eval(`await ready; await call("POST", "", {item: "lamp", count: 1})`)
	return a
}

func (a *app) serve(w http.ResponseWriter, r *http.Request) {
	a.mu.Lock()
	defer a.mu.Unlock()
	_, noCookie := r.Cookie("sid")
	switch body, _ := io.ReadAll(r.Body); {
	case r.URL.Path == "/":
		a.loads++
		http.SetCookie(w, &http.Cookie{Name: "sid", Value: "cookie-secret", HttpOnly: true})
		fmt.Fprintf(w, appPage, a.base, a.loads)
	case !strings.HasPrefix(r.URL.Path, a.base):
		http.NotFound(w, r)
	case noCookie != nil, r.Header.Get("Authorization") != fmt.Sprint("Bearer bearer-secret-", a.loads),
		r.Method != http.MethodGet && r.Header.Get("X-Csrf-Token") != fmt.Sprint("csrf-secret-", a.loads):
		w.WriteHeader(http.StatusForbidden)
	default:
		a.served = append(a.served, strings.TrimSpace(fmt.Sprintf("%s %s %s", r.Method, r.RequestURI, body)))
		w.Header().Set("Content-Type", "application/json")
		echo, _ := json.Marshal(r.Header.Get("Authorization") + " " + r.Header.Get("Idempotency-Key"))
		fmt.Fprintf(w, `{"id":12345678901234567890,"buyer":"Odile Varga","echo":%s}`, echo)
	}
}

// take returns the calls that were accepted since the last take.
func (a *app) take() []string {
	a.mu.Lock()
	defer a.mu.Unlock()
	served := a.served
	a.served = nil
	return served
}

func (a *app) wasServed(want ...string) {
	a.t.Helper()
	if got := a.take(); !slices.Equal(got, want) {
		a.t.Errorf("the server got %q, want %q", got, want)
	}
}

func (a *app) eval(js string) {
	a.t.Helper()
	if _, err := a.tab.Eval(testbrowser.Context(a.t), js); err != nil {
		a.t.Fatal(err)
	}
}

func (a *app) visit(url string) {
	a.t.Helper()
	if _, err := a.tab.Navigate(testbrowser.Context(a.t), url); err != nil {
		a.t.Fatal(err)
	}
	a.eval(`if (typeof ready !== "undefined") await ready`)
}

// scout waits for the log to hear what the page has, since events may trail an evaluation's result.
func (a *app) scout() *apimap.Map {
	a.t.Helper()
	a.settle()
	m, err := apimap.Scout(testbrowser.Context(a.t), a.tab, nil)
	if err != nil {
		a.t.Fatal(err)
	}
	return m
}

func (a *app) settle() {
	a.t.Helper()
	ctx := testbrowser.Context(a.t)
	requests, err := a.tab.Network(ctx)
	for err == nil {
		changed := requests.Changed()
		if len(requests.Pending()) == 0 {
			a.take()
			return
		}
		select {
		case <-changed:
		case <-ctx.Done():
			err = ctx.Err()
		}
	}
	a.t.Fatal(err)
}

func (a *app) replay(m *apimap.Map, operation, args string, confirm bool) (*apimap.Reply, error) {
	a.t.Helper()
	call := apimap.Call{Operation: operation, Confirm: confirm}
	if err := json.Unmarshal([]byte(args), &call.Args); err != nil {
		a.t.Fatal(err)
	}
	return m.Replay(testbrowser.Context(a.t), a.tab, call)
}

func (a *app) replayed(m *apimap.Map, operation, args string) *apimap.Reply {
	a.t.Helper()
	reply, err := a.replay(m, operation, args, true)
	if err != nil || !reply.OK {
		a.t.Fatalf("%s: %+v, %v", operation, reply, err)
	}
	return reply
}
