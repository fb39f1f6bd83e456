// Package transporttest checks that an implementation of transport.Transport
// keeps the interface's promises, against a real browser on this machine.
package transporttest

import (
	"context"
	"embed"
	"errors"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/protocol"
)

// timeout bounds each check. Only a failing one reaches it.
const timeout = time.Minute

//go:embed pages
var pages embed.FS

// Run runs every check as a subtest of t, and closes the transport in the last.
// The browser should be one made for the test: the checks open, crash and
// close tabs, and download a file.
func Run(t *testing.T, tr transport.Transport) {
	t.Helper()
	site := serve(t)
	for _, check := range slices.Concat(tabChecks(), commandChecks(), []check{{"Close", closeEndsEverything}}) {
		t.Run(check.name, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), timeout)
			defer cancel()
			check.run(&fixture{T: t, ctx: ctx, tr: tr, site: site, events: Record(tr)})
		})
	}
}

type check struct {
	name string
	run  func(*fixture)
}

func serve(t *testing.T) string {
	t.Helper()
	files, err := fs.Sub(pages, "pages")
	if err != nil {
		t.Fatal(err)
	}
	mux := http.NewServeMux()
	mux.Handle("/", http.FileServerFS(files))
	mux.Handle("/moved", http.RedirectHandler("/download", http.StatusFound))
	mux.HandleFunc("/download", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Disposition", `attachment; filename="transporttest.txt"`)
		http.ServeContent(w, r, "", time.Time{}, strings.NewReader(downloadBody))
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server.URL
}

// fixture is one check's view of the browser. Its methods fail the test on an error.
type fixture struct {
	*testing.T

	ctx    context.Context //nolint:containedctx // it lasts for one check
	tr     transport.Transport
	site   string
	events *Recorder
}

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) wantReason(err error, want protocol.Reason) {
	f.Helper()
	if _, ok := errors.AsType[*transport.Error](err); !ok || protocol.ReasonOf(err) != want {
		f.Fatalf("got error %v (%T), want a *transport.Error of reason %d", err, err, want)
	}
}

// open opens a tab that is closed after the check.
func (f *fixture) open(active bool) transport.TabID {
	f.Helper()
	tab, err := f.tr.Open(f.ctx, active)
	f.must(err)
	f.closeLater(tab)
	return tab
}

func (f *fixture) closeLater(tab transport.TabID) {
	f.Cleanup(func() {
		ctx, cancel := context.WithTimeout(context.Background(), timeout)
		defer cancel()
		_ = f.tr.Do(ctx, tab, transport.Remove) // the check may have closed it
	})
}

// load returns an attached tab in front that has loaded one of the pages.
func (f *fixture) load(page string) transport.TabID {
	f.Helper()
	tab := f.open(true)
	f.must(f.tr.Attach(f.ctx, tab))
	f.call(tab, "Page.enable", nil)
	f.call(tab, "Page.navigate", protocol.Params{"url": f.site + page})
	f.message(tab, "Page.frameNavigated", page)
	f.message(tab, "Page.loadEventFired", "")
	return tab
}

func (f *fixture) send(tab transport.TabID, session, method string, params protocol.Params) func() ([]byte, error) {
	f.Helper()
	command := transport.Command{Tab: tab, Session: session, Method: method}
	if params != nil {
		var err error
		command.Params, err = protocol.Marshal(params)
		f.must(err)
	}
	return f.tr.Send(f.ctx, command)
}

func (f *fixture) call(tab transport.TabID, method string, params protocol.Params) {
	f.Helper()
	_, err := f.send(tab, "", method, params)()
	f.must(err)
}

// start begins an evaluation, as if a person had just clicked.
func (f *fixture) start(tab transport.TabID, session, expression string) func() ([]byte, error) {
	f.Helper()
	return f.send(tab, session, "Runtime.evaluate", protocol.Params{"expression": expression, "awaitPromise": true, "userGesture": true})
}

// text waits for an evaluation whose value is a string.
func (f *fixture) text(wait func() ([]byte, error)) string {
	f.Helper()
	data, err := wait()
	f.must(err)
	var reply struct {
		Result struct {
			Type  string `json:"type"`
			Value string `json:"value"`
		} `json:"result"`
	}
	f.must(protocol.Unmarshal(data, &reply))
	if reply.Result.Type != "string" {
		f.Fatalf("got %.300s, want a string", data)
	}
	return reply.Result.Value
}

func (f *fixture) wantText(tab transport.TabID, session, expression, want string) {
	f.Helper()
	if got := f.text(f.start(tab, session, expression)); got != want {
		f.Fatalf("%.100s is %.100q, want %.100q", expression, got, want)
	}
}

// message waits for a protocol event whose parameters contain some text.
func (f *fixture) message(tab transport.TabID, method, containing string) transport.Message {
	f.Helper()
	return Next(f.T, f.events, func(m transport.Message) bool {
		return m.Tab == tab && m.Method == method && strings.Contains(string(m.Params), containing)
	})
}

func (f *fixture) listed(id transport.TabID) (transport.Tab, bool) {
	f.Helper()
	tabs, err := f.tr.Tabs(f.ctx)
	f.must(err)
	for _, tab := range tabs {
		if tab.ID == id {
			return tab, true
		}
	}
	return transport.Tab{}, false
}
