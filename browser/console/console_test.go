package console_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/espai/espai/browser/console"
	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/protocol"
	"github.com/espai/espai/internal/testkit/testbrowser"
)

var (
	chromium *testbrowser.Browser
	site     *testbrowser.Site
)

func TestMain(m *testing.M) {
	if err := testbrowser.Main(m, func(b *testbrowser.Browser, s *testbrowser.Site) { chromium, site = b, s }); err != nil {
		log.Fatal(err)
	}
}

// open loads a page, whose events reach the log in order. The channel has the
// sessions of its frames and workers.
func open(t *testing.T, html string) (*testbrowser.Session, *console.Log, <-chan *testbrowser.Session) {
	t.Helper()
	s, log, children := chromium.NewSession(t, ""), console.New(), make(chan *testbrowser.Session, 8)
	chromium.Transport.Listen(func(event transport.Event) {
		if m, ok := event.(transport.Message); ok && m.Tab == s.Tab {
			log.Observe(s.Child(m.Session), m.Method, m.Params)
			var child struct {
				ID string `json:"sessionId"`
			}
			if m.Method == "Target.attachedToTarget" && protocol.Unmarshal(m.Params, &child) == nil {
				children <- s.Child(child.ID)
			}
		}
	})
	t.Cleanup(func() { chromium.Transport.Listen(func(transport.Event) {}) })
	s.Navigate(site.Page("<meta charset=utf-8><link rel=icon href=data:,>" + html))
	return s, log, children
}

func send(t *testing.T, s *testbrowser.Session, methods ...string) {
	t.Helper()
	for _, method := range methods {
		if err := s.Call(testbrowser.Context(t), method, nil, nil); err != nil {
			t.Fatal(err)
		}
	}
}

func list(t *testing.T, log *console.Log, q *console.Query) *console.Listing {
	t.Helper()
	listing, err := log.List(testbrowser.Context(t), q)
	if err != nil {
		t.Fatal(err)
	}
	return listing
}

// listWhole lists again while a busy machine leaves objects abbreviated, as the note tells a caller to.
func listWhole(t *testing.T, log *console.Log, q *console.Query) *console.Listing {
	t.Helper()
	for ctx := testbrowser.Context(t); ; {
		if listing := list(t, log, q); ctx.Err() != nil || !strings.Contains(listing.Note, "abbreviated") {
			return listing
		}
	}
}

func TestText(t *testing.T) {
	cases := []struct{ args, want string }{
		{`"a", 1.5, -0, NaN, 2n, true, null, undefined, Symbol("s")`, `a 1.5 -0 NaN 2n true null undefined Symbol(s)`},
		{`"%c%s has %d%% of %o", "color: red", "Ann", 7.9, {n: 1}, "left"`, `Ann has 7% of {n: 1} left`},
		{`"100%% %s"`, `100%% %s`},
		{`{a: {b: {c: {d: ["deep", {}]}}}}`, `{a: {b: {c: {d: ["deep", {…}]}}}}`},
		{`[1, [2], []], {}`, `[1, [2], []] {}`},
		{`new Map([["k", {v: [1]}]]), new Set([1, "x"])`, `Map(1) {"k" => {v: [1]}} Set(2) {1, "x"}`},
		{`new (class Cart { items = 2 })(), new Uint8Array([7, 8])`, `Cart {items: 2} Uint8Array(2) [7, 8]`},
		{`{get trap() { touched = true }, f(a) {}}`, `{trap: (getter), f: f(a)}`},
		{`new Proxy({}, {ownKeys() { touched = true; return [] }})`, `Proxy(Object)`},
		{`Object.assign(new TypeError("bad", {cause: {code: 7}}), {status: 402})`, "TypeError: bad\n at * {status: 402, cause: {code: 7}}"},
		{`document.documentElement, /x/g, window`, `html /x/g Window`},
		{`Array(1e5).fill(3)`, `Array(100000) [3, 3, *, …]`},
		{`((o) => o.o = o)({})`, `{o: {o: {o: *}}}`},
		{`"half \ud83d", "x".repeat(1e6)`, "half \ufffd xx*x…(+*"},
	}
	var script strings.Builder
	script.WriteString("touched = false; JSON.stringify = Object.keys = Array.prototype.map = () => touched = true;")
	for _, c := range cases {
		script.WriteString("console.log(" + c.args + ");\n")
	}
	for _, when := range []string{"replayed", "live"} {
		t.Run(when, func(t *testing.T) {
			s, log, _ := open(t, "<script>function run() {"+script.String()+"}</script>")
			if when == "live" {
				send(t, s, "Runtime.enable")
			}
			s.Eval("run()", nil)
			send(t, s, "Runtime.enable")
			lines := listWhole(t, log, nil).Items
			if len(lines) != len(cases) {
				t.Fatalf("got %d lines", len(lines))
			}
			for i, c := range cases {
				if !matches(lines[i].Text, c.want) || !strings.HasSuffix(lines[i].Source, fmt.Sprint(":", i+1)) {
					t.Errorf("%s at %s\n got %.300s\nwant %s", c.args, lines[i].Source, lines[i].Text, c.want)
				}
			}
			var touched bool
			if s.Eval("touched", &touched); touched {
				t.Error("the page's code ran")
			}
		})
	}
}

// matches compares text with a pattern in which * is anything.
func matches(text, pattern string) bool {
	return regexp.MustCompile("(?s)^" + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*") + "$").MatchString(text)
}

func expect(t *testing.T, listing *console.Listing, patterns ...string) {
	t.Helper()
	counts := map[string]int{}
	for _, pattern := range patterns {
		counts[pattern]++
	}
	for pattern, want := range counts {
		for _, line := range listing.Items {
			if matches(line.Level+" "+line.Text, pattern) {
				want--
			}
		}
		if want != 0 || len(listing.Items) != len(patterns) {
			t.Fatalf("want %d of %q among %d lines, got %+v", counts[pattern], pattern, len(patterns), listing.Items)
		}
	}
}

func TestReplaysAreDroppedAndRepeatsKept(t *testing.T) {
	s, log, _ := open(t, `<script>for (let i = 0; i < 200; i++) console.warn({a: {b: 1}})</script>`)
	send(t, s, "Runtime.enable", "Log.enable")
	s.Eval(`new Promise((r) => { onerror = () => void setTimeout(r); setTimeout(() => { throw new Error("late") }) })`, nil)
	send(t, s, "Runtime.disable", "Log.disable")
	s.Eval(`console.assert(false, "unseen")`, nil)
	send(t, s, "Runtime.enable", "Log.enable")
	expect(t, listWhole(t, log, &console.Query{Limit: 999}), append(slices.Repeat([]string{"warning {a: {b: 1}}"}, 200), "error Uncaught Error: late*", "error Assertion failed: unseen")...)
	expect(t, list(t, log, &console.Query{Level: "error", Limit: 1}), "error Uncaught Error: late*")
	if _, err := log.List(t.Context(), &console.Query{Level: "loud"}); !errors.Is(err, fault.BadRequest) {
		t.Errorf("an unknown level: %v", err)
	}
}

func TestUncaughtEverywhere(t *testing.T) {
	worker := site.File(fmt.Sprintf("/%p.js", t), "text/javascript", `console.info({from: ["worker"]}); throw new Error("in worker")`)
	s, log, children := open(t, fmt.Sprintf(`<script>throw "in page"</script><iframe src=%q></iframe><img src=/absent>
		<script>Promise.reject({why: {code: 3}}); failed = new Promise((r) => new Worker(%q).onerror = () => void setTimeout(r))</script>`,
		site.CrossSite(site.Page(`<script>null.x</script>`)), worker))
	s.Eval("failed", nil)
	if err := s.Call(t.Context(), "Target.setAutoAttach", protocol.Params{"autoAttach": true, "waitForDebuggerOnStart": false, "flatten": true}, nil); err != nil {
		t.Fatal(err)
	}
	for _, s := range []*testbrowser.Session{s, <-children, <-children} {
		send(t, s, "Runtime.enable", "Log.enable")
	}
	expect(t, list(t, log, nil), "error Uncaught in page", "error Uncaught (in promise) {why: {code: 3}}", "error Uncaught TypeError: *",
		"error Failed to load resource*404*", `info {from: ["worker"]}`, "error Uncaught Error: in worker*")
}

func TestListOutlivesThePage(t *testing.T) {
	s, log := chromium.NewSession(t, site.Page("<link rel=icon href=data:,>")), console.New()
	stop, err := log.Watch(testbrowser.Context(t), s)
	if err != nil {
		t.Fatal(err)
	}
	defer stop()
	dialogs, unsubscribe := s.Subscribe("Page.javascriptDialogOpening")
	defer unsubscribe()
	s.Eval(`console.log({a: 1, b: {c: 2}}); void setTimeout(alert)`, nil)
	<-dialogs
	var listing *console.Listing
	for listing == nil || len(listing.Items) == 0 {
		ctx, cancel := context.WithTimeout(t.Context(), 2*time.Second)
		listing, err = log.List(ctx, nil)
		cancel()
		if err != nil {
			t.Fatal(err)
		}
	}
	expect(t, listing, "log {a: 1, b: {…}}")
	if !strings.Contains(listing.Note, "list again") {
		t.Errorf("the note is %q", listing.Note)
	}
	if err := s.Call(t.Context(), "Page.handleJavaScriptDialog", protocol.Params{"accept": true}, nil); err != nil {
		t.Fatal(err)
	}
	expect(t, list(t, log, nil), "log {a: 1, b: {c: 2}}")
	s.Navigate(site.CrossSite(site.Page("<link rel=icon href=data:,>")))
	expect(t, list(t, log, nil), "log {a: 1, b: {c: 2}}")
}

func TestFloodIsBounded(t *testing.T) {
	s, log, _ := open(t, "")
	send(t, s, "Runtime.enable")
	s.Eval(`for (let i = 0; i < 1500; i++) console.log("line " + i)`, nil)
	send(t, s, "Runtime.disable", "Runtime.enable")
	if whole := list(t, log, nil); len(whole.Items) != 1000 || whole.More != 0 || whole.Note != "" {
		t.Errorf("with no budget, %d items and %d more: %s", len(whole.Items), whole.More, whole.Note)
	}
	listing := list(t, log, &console.Query{Max: 16_000})
	data, _ := protocol.Marshal(listing)
	if len(data) > 16<<10 || listing.Dropped != 500 || len(listing.Items)+listing.More != 1000 || !strings.Contains(listing.Note, "since=") {
		t.Errorf("%d bytes, %d items, %d more, %d dropped: %s", len(data), len(listing.Items), listing.More, listing.Dropped, listing.Note)
	}
	expect(t, list(t, log, &console.Query{Since: 1499}), "log line 1499")
}
