package behaviour

import (
	"context"
	"strings"
	"testing"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/internal/testkit/must"
	"github.com/espai/espai/internal/testkit/testbrowser"
	"github.com/espai/espai/internal/testkit/testhost"
	"github.com/espai/espai/netcap"
	"github.com/espai/espai/snapshot"
)

func TestGoReadsWholeWhatAnAgentGetsInParts(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		ctx, long := testbrowser.Context(t), strings.Repeat("word ", 4000)+"last"
		data := replying(h, 200, `{"text":"`+long+`"}`, "Content-Type", "application/json")
		over := page(t, h, `<p title="`+long+`">`+long+`</p>`+strings.Repeat("<a href=#>a link to one of many</a>", 600))
		run(over, `for (let i = 0; i < 40; i++) await (await fetch("`+data+`?" + "q".repeat(900))).text()`)
		tab, err := h.Browser.Tab(ctx, over.ID)
		must.Do(t, err)

		for name, read := range map[string]func(context.Context, *snapshot.ReadOptions) (string, error){
			"text": tab.Text, "html": tab.HTML,
			"find?q=link": func(ctx context.Context, o *snapshot.ReadOptions) (string, error) { return tab.Find(ctx, "link", o) },
		} {
			if text, err := read(ctx, nil); err != nil || strings.Count(text, "one of many") != 600 {
				t.Errorf("%s has %d of the links: %v", name, strings.Count(text, "one of many"), err)
			}
			if size := len(over.Get(name).OK("from=").Body); size > 16_000 {
				t.Errorf("%s has %d bytes over HTTP", name, size)
			}
		}

		matches, err := tab.Query(ctx, "p, a", nil)
		if must.Do(t, err); len(matches.Items) != 601 || matches.Items[0].Text != long || matches.Items[0].Attributes["title"] != long {
			t.Errorf("Query gave %d matches, the first with %d bytes", len(matches.Items), len(matches.Items[0].Text))
		}
		over.Get("query?sel=p").OK("…").Lacks("last")
		links, err := browser.Read(ctx, tab, func(ctx context.Context, p *snapshot.Page) (*snapshot.Locations, error) {
			return p.Locate(ctx, snapshot.Locator{Role: "link"}, nil)
		})
		if must.Do(t, err); len(links.Items) != 600 {
			t.Errorf("Locate gave %d links", len(links.Items))
		}
		over.Get("locate?role=link").OK(`"more":570`)

		log, err := tab.Network(ctx)
		must.Do(t, err)
		requests, err := log.List(ctx, &netcap.Query{Filter: "?q"})
		if must.Do(t, err); len(requests.Items) != 40 || !strings.HasSuffix(requests.Items[0].URL, strings.Repeat("q", 900)) {
			t.Fatalf("List gave %d requests: %s", len(requests.Items), requests.Note)
		}
		over.Get("network").OK("gets the next ones")
		detail, err := log.Get(ctx, requests.Items[0].ID, &netcap.DetailOptions{Path: "/text"})
		if must.Do(t, err); string(detail.Value) != `"`+long+`"` {
			t.Errorf("Get gave %d bytes: %s", len(detail.Value), detail.Note)
		}
	})
}

func TestOnlyAScrollTellsAPosition(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		ctx, over := testbrowser.Context(t), page(t, h, `<button>Go</button>`)
		tab, err := h.Browser.Tab(ctx, over.ID)
		must.Do(t, err)
		if result, err := tab.Click(ctx, snapshot.Target{Name: "Go"}, nil); err != nil || result.Moved || result.Position != [2]int{} {
			t.Errorf("a click gave %+v, %v", result, err)
		}
		over.Post("click", `{"name":"Go"}`).OK().Lacks("moved", "position")
		over.Post("scroll", `{"to":[0,0]}`).OK(`"ok":true`, `"position":[0,0]`, `"moved":false`)
	})
}
