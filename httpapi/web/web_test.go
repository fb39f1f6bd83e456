package web_test

import (
	"flag"
	"fmt"
	"log"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/httpapi"
	"github.com/espai/espai/httpapi/command"
	"github.com/espai/espai/httpapi/web"
	"github.com/espai/espai/httpapi/web/search"
	"github.com/espai/espai/internal/testkit/testbrowser"
	"github.com/espai/espai/internal/testkit/testhost"
)

var host *testhost.Host

func TestMain(m *testing.M) {
	if testbrowser.Short() {
		_ = flag.Set("test.run", "^TestHeld") // the others share a browser
		os.Exit(m.Run())
	}
	rows := web.Commands(&web.Options{Search: func() (*search.Client, error) {
		return &search.Client{DuckDuckGo: search.DuckDuckGoOptions{BaseURL: host.Site.URL("/duck")}}, nil
	}})
	var err error
	host, err = testhost.Start(testbrowser.Options{Via: testbrowser.Extension}, func(b *browser.Browser) http.Handler {
		return httpapi.New(b, &httpapi.Options{Commands: slices.Concat(command.Core(), rows)})
	})
	if err != nil {
		log.Fatal(err)
	}
	code := m.Run()
	if err := host.Close(); err != nil {
		log.Fatal(err)
	}
	os.Exit(code)
}

var filler = strings.Repeat("<p>"+strings.Repeat("A lock lifts a boat, slowly, from one reach to the next. ", 6)+"</p>", 4)

func article(middle string) string {
	return `<title>Working a lock</title><nav><a href="/">Front page</a></nav><article><h1>Working a lock</h1><p>First, moor.</p>` +
		filler + middle + filler + `<p>Last, shut the gates.</p></article><footer><a href="/legal">Small print</a></footer>`
}

func TestMarkdownIsWhatThePageShows(t *testing.T) {
	t.Parallel()
	frame := host.Site.CrossSite(host.Site.Page(`<p>In a frame, <a href="/far">a far link</a> leads to the other site of this test.</p>`))
	tab := host.Page(t, article(`<style>.off { display: none }</style><p class="off">Unseen</p>
		<x-open>slotted</x-open><x-closed></x-closed><iframe src="`+frame+`"></iframe>
		<p style="white-space: pre-wrap">Line one`+"\n"+`Line two</p>
		<p style="display: flex"><span>Left</span><span>Right</span></p>
		<pre><code class="language-go"><span class="comment">// up</span>`+"\n"+`lift()</code></pre>
		<input type="password" value="hunter2">
		<script>
		document.querySelector("x-open").attachShadow({mode: "open"}).innerHTML = "<p>Open root, <slot></slot>.</p>";
		document.querySelector("x-closed").attachShadow({mode: "closed"}).innerHTML = "<p>Closed root.</p>";
		</script>`))
	tab.Get("markdown").OK("# Working a lock\n\nFirst, moor.", "Last, shut the gates.", "Open root, slotted.", "Closed root.",
		"[a far link]("+host.Site.CrossSite(host.Site.URL("/far"))+")", "Line one  \nLine two", "Left Right", "```go\n// up\nlift()\n```", "whole=1").
		Lacks("Front page", "Small print", "Unseen", "hunter2")
	tab.Get("markdown?whole=1").OK("[Front page]("+host.Site.URL("/")+")", "First, moor.").Lacks("whole=1")
}

func refOf(tab *testhost.Tab, selector string) string {
	var matches struct{ Items []struct{ Ref int } }
	tab.Get("query?sel=" + selector).Decode(&matches)
	return strconv.Itoa(matches.Items[0].Ref)
}

func TestMarkdownOfPagesThatAreNoArticle(t *testing.T) {
	t.Parallel()
	tab := host.Page(t, `<title>Tolls</title><x-card style="display: block">Day</x-card><x-card style="display: block">Night</x-card>
		<table><tbody><tr><th>Boat</th><th>Toll</th></tr><tr><td>Barge</td><td>4</td></tr></tbody></table>`)
	const table = "| Boat | Toll |\n|---|---|\n| Barge | 4 |\n"
	tab.Get("markdown").OK("# Tolls\n\nDay\n\nNight\n\n" + table)
	tab.Get("markdown?within="+refOf(tab, "tbody")).OK(table).Lacks("Tolls", "Day")
	host.Page(t, `<canvas></canvas>`).Get("markdown").OK("canvas: a screenshot shows it")
	host.Page(t, `<p></p>`).Get("markdown").OK("shows no text")
}

func TestHugePageIsRefusedAndAPartIsNot(t *testing.T) {
	t.Parallel()
	tab := host.Page(t, `<h2>Small</h2><p></p><script>document.querySelector("p").title = "a".repeat(5e6)</script>`)
	tab.Get("markdown").Is(http.StatusRequestEntityTooLarge, "within")
	tab.Get("markdown?within=" + refOf(tab, "h2")).OK("## Small")
}

var readsOn = regexp.MustCompile(`\n… \d+ more bytes: from=(\d+) .*\n$`)

// inParts reads a text 500 bytes at a time.
func inParts(t *testing.T, read func(from int) testhost.Reply) (whole string) {
	t.Helper()
	for from := 0; ; {
		part := read(from).OK().Body
		note := readsOn.FindStringSubmatch(part)
		if len(part) > 500 || note == nil && from == 0 {
			t.Fatalf("the part at %d has %d bytes: %s", from, len(part), part)
		} else if note == nil {
			return whole + part
		}
		whole += strings.TrimSuffix(part, note[0])
		from, _ = strconv.Atoi(note[1])
	}
}

func TestFromContinuesAPageThatHasChanged(t *testing.T) {
	t.Parallel()
	tab := host.Page(t, article(""))
	tab.Get("markdown?from=10").Is(http.StatusGone, "without from")
	want := tab.Get("markdown?max=0").OK().Body
	got := inParts(t, func(from int) testhost.Reply {
		defer tab.Post("eval", `{"js":"document.body.textContent = 'Drained'"}`)
		return tab.Get(fmt.Sprintf("markdown?max=500&from=%d", from))
	})
	if got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
	tab.Get("markdown").OK("Drained")
}

func TestFetch(t *testing.T) {
	t.Parallel()
	var requests atomic.Int32
	url := host.Site.HandleFunc("/lock", func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		fmt.Fprint(w, "<!doctype html>"+article("<p>Cookies: ("+r.Header.Get("Cookie")+")</p>"))
	})
	host.Page(t, `<script>document.cookie = "user=ann; path=/"</script>`).Shows("document.cookie", `"user=ann"`)
	text := inParts(t, func(from int) testhost.Reply {
		return host.Do(t, "POST", "/fetch", map[string]any{"url": url, "max": 500, "from": from})
	})
	if !strings.HasPrefix(text, "200 text/html "+url+"\n\n# Working a lock\n") || !strings.Contains(text, "Cookies: ()") ||
		strings.Contains(text, "Front page") || requests.Load() != 1 {
		t.Errorf("after %d requests: %s", requests.Load(), text)
	}
	fetch := func(url, format string) testhost.Reply {
		return host.Do(t, "POST", "/fetch", map[string]string{"url": url, "format": format})
	}
	fetch(url, "html").OK("<nav>")
	fetch(url, "pdf").Is(http.StatusBadRequest, "markdown")
	fetch(host.Site.File("/tolls.json", "application/json", `{"a_b":"<b>"}`), "markdown").OK("\n\n" + `{"a_b":"<b>"}`)
	fetch(host.Site.File("/lock.png", "image/png", ""), "markdown").Is(http.StatusUnprocessableEntity, "image/png")
	fetch(host.Site.Page(`<title>App</title><div id="root"></div>`), "markdown").OK("open it in a tab")
	fetch(host.Site.URL("/absent"), "markdown").OK("404 text/plain")
}

func TestSearch(t *testing.T) {
	t.Parallel()
	var requests atomic.Int32
	host.Site.HandleFunc("/duck/html/", func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		for i := range 30 {
			fmt.Fprintf(w, `<div class="result"><a class="result__a" href="https://canal.example/%d">%s</a></div>`, i, r.PostFormValue("q"))
		}
	})
	text := inParts(t, func(from int) testhost.Reply {
		return host.Do(t, "POST", "/search", map[string]any{"query": "locks", "max_results": 25, "max": 500, "from": from})
	})
	if !strings.HasPrefix(text, "25 results from duckduckgo\n") || !strings.HasSuffix(text, "25. locks\n   https://canal.example/24\n") || requests.Load() != 1 {
		t.Errorf("after %d requests: %s", requests.Load(), text)
	}
	host.Do(t, "POST", "/search", `{"query":"locks","provider":"brave"}`).Is(http.StatusBadRequest, "BRAVE_SEARCH_API_KEY")
}
