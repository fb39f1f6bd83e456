package environment_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/espai/espai/browser/tracing"
	"github.com/espai/espai/internal/testkit/testhost"
)

func TestInitScripts(t *testing.T) {
	onBoth(t, func(t *testing.T, h *testhost.Host, s *site) {
		tab := h.Open(t, s.page)
		allShow(t, tab, "typeof mark", `"undefined"`)
		tab.Post("init_script", args{"js": "globalThis.mark = 'a' // one", "now": true}).OK(`"id":1`)
		tab.Post("init_script", args{"js": "mark += 'b'"}).OK(`"id":2`)
		tab.Post("init_script", args{"js": "mark += ("}).Is(http.StatusUnprocessableEntity, "SyntaxError")
		allShow(t, tab, "mark", `"a"`)
		reload(tab)
		allShow(t, tab, "early", `"ab"`)
		tab.Post("init_script_remove", args{"id": 2}).OK(`"removed":1`)
		reload(tab)
		allShow(t, tab, "early", `"a"`)
		tab.Post("init_script_remove", nil).OK(`"removed":1`)
		reload(tab)
		allShow(t, tab, "typeof early", `"undefined"`)
	})
}

func TestExports(t *testing.T) {
	onBoth(t, func(t *testing.T, h *testhost.Host, s *site) {
		tab := h.Open(t, s.page)
		tab.Shows(`!!(document.body.insertAdjacentHTML("beforeend", "<p style='break-before:page'>added later"), 1)`, "true")
		tab.Get("mhtml").OK("multipart/related", "outer words", "inner words", "added later")
		for query, want := range map[string]struct {
			pages int
			box   string
		}{"": {2, "/MediaBox [0 0 59"}, "?paper=letter&landscape=1&pages=2": {1, "/MediaBox [0 0 792 612]"}} {
			pdf := tab.Get("pdf"+query).OK("%PDF-", "%%EOF", want.box)
			if n := strings.Count(pdf.Body, "/Type /Page\n"); n != want.pages || pdf.Header.Get("Content-Type") != "application/pdf" {
				t.Errorf("%q: %d pages of %s", query, n, pdf.Header.Get("Content-Type"))
			}
		}
		tab.Get("pdf?pages=9").Is(http.StatusUnprocessableEntity, "pages")
		tab.Get("pdf?pages=x").Is(http.StatusUnprocessableEntity, "pages")
		tab.Get("pdf?paper=napkin").Is(http.StatusUnprocessableEntity, "a4")
	})
}

func TestErrorsAndMetrics(t *testing.T) {
	tab := extension.Open(t, newSite(t).page)
	tab.Shows(`(await everywhere('console.error("handled"); new Promise((r) => setTimeout(() => { setTimeout(r, 0, 1); throw Error("in " + location) }))')).length`, "4")
	tab.Get("errors").OK("/top", "/frame", "/worker.js").Lacks("handled")

	var before, after tracing.Metrics
	tab.Get("metrics").Decode(&before)
	tab.Shows(`(document.body.insertAdjacentHTML("beforeend", "<p>x".repeat(5000)), await `+got("/echo/")+`)`, `""`)
	tab.Get("metrics").Decode(&after)
	if before.Load == 0 || before.HeapBytes == 0 || before.TransferBytes == 0 || after.Nodes < 10_000 || after.Resources <= before.Resources {
		t.Errorf("got %+v, then %+v", before, after)
	}
}

func TestTrace(t *testing.T) {
	onBoth(t, func(t *testing.T, h *testhost.Host, s *site) {
		tab := h.Open(t, s.Page(""))
		tab.Post("trace_stop", nil).Is(http.StatusConflict, "no trace")
		tab.Post("trace_start", nil).OK()
		tab.Post("trace_start", nil).Is(http.StatusConflict, "already")
		if !tabOf(t, h, tab).Overrides().Any() {
			t.Error("a trace does not count as a setting")
		}
		tab.Shows(`performance.mark("the mark").name`, `"the mark"`)
		var trace struct{ TraceEvents []args }
		tab.Post("trace_stop", nil).OK(`"the mark"`).Decode(&trace)
		if len(trace.TraceEvents) == 0 || tabOf(t, h, tab).Overrides().Any() {
			t.Errorf("%d events, or the trace still counts", len(trace.TraceEvents))
		}
	})
}

func TestPageTools(t *testing.T) {
	onBoth(t, func(t *testing.T, h *testhost.Host, s *site) {
		tab := h.Open(t, s.page)
		tab.Get("page_tools").OK(`"items":[]`)
		tab.Shows(`(await everywhere('globalThis.document?.modelContext.registerTool({name: "add_" + location.pathname.slice(1), description: "Adds one",'+
			'inputSchema: {type: "object"}, execute: async ({n}) => { if (n < 0) throw Error("too small"); if (!n) await new Promise(() => {}); return {sum: self.sum = n + 1} }}), 0')).length`, "4")
		tab.Get("page_tools").OK("add_top", "add_frame", "Adds one", "inputSchema")
		tab.Post("page_tool", args{"name": "add_top", "input": args{"n": 1}}).OK(`"sum":2`)
		tab.Post("page_tool", args{"name": "add_frame", "input": args{"n": 5}}).OK(`"sum":6`)
		tab.Shows(`await everywhere("self.sum ?? 0")`, "[2,0,6,0]")
		tab.Post("page_tool", args{"name": "add_top", "input": args{"n": -1}}).Is(http.StatusUnprocessableEntity, "too small")
		tab.Post("page_tool", args{"name": "add_top", "timeout_ms": 300}).Is(http.StatusGatewayTimeout)
		tab.Post("page_tool", args{"name": "other"}).Is(http.StatusUnprocessableEntity, "add_top")
		early := s.Page(`<script>document.modelContext.registerTool({name: "early", description: "At load", execute: () => "text"})</script>`)
		tab.Post("navigate", args{"url": early}).OK()
		tab.Get("page_tools").OK("early").Lacks("add_")
		tab.Post("page_tool", args{"name": "early"}).OK("text")
		tab.Post("navigate", args{"url": s.on("insecure.test") + "/frame"}).OK()
		tab.Get("page_tools").Is(http.StatusNotImplemented, "enable-features")
	})
}
