package markdown_test

import (
	"context"
	"errors"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/snapshot/markdown"
)

var filler = strings.Repeat("<p>"+strings.Repeat("The tide comes in twice a day, and the mill turns on the ebb. ", 6)+"</p>", 4)

func article(middle string) string {
	return `<title>How a tide mill works</title><nav><a href="/">Front page</a> <a href="/shop">Gift shop</a></nav>
		<main><article><h1>How a tide mill works</h1><p>It begins with a pond.</p>` + filler + middle + filler +
		`<p>It ends with flour.</p></article></main><footer><a href="/legal">Small print</a></footer>`
}

func convert(t *testing.T, source string, options *markdown.Options) *markdown.Document {
	t.Helper()
	doc, err := markdown.FromHTML(t.Context(), source, "https://mill.example/guide/tide", options)
	if err != nil {
		t.Fatal(err)
	}
	return doc
}

func TestArticleLosesTheSiteAroundIt(t *testing.T) {
	doc := convert(t, article(""), nil)
	if !doc.Article || !strings.HasPrefix(doc.Text, "# How a tide mill works\n\nIt begins with a pond.\n") ||
		!strings.HasSuffix(doc.Text, "\nIt ends with flour.\n") {
		t.Errorf("%+v", doc)
	}
	whole := convert(t, article(""), &markdown.Options{Whole: true})
	if whole.Article || !strings.Contains(whole.Text, "Gift shop") || strings.Count(whole.Text, "How a tide mill") != 1 {
		t.Errorf("%+v", whole)
	}
}

func TestArticleKeepsItsBylineAndDate(t *testing.T) {
	const credits = `</h1><div class="meta"><span class="byline">By the <a href="/m">miller</a></span><time>3 May 2031</time></div>`
	doc := convert(t, strings.Replace(article(""), "</h1>", credits, 1), nil)
	if !doc.Article || strings.Count(doc.Text, "miller") != 1 || strings.Count(doc.Text, "3 May 2031") != 1 {
		t.Errorf("%+v", doc)
	}
}

func TestPartsOfAnArticleSurvive(t *testing.T) {
	for name, c := range map[string]struct{ html, want string }{
		"heading named like clutter": {`<h2 id="comments">Comments<a href="#comments">¶</a></h2>`, "\n## Comments\n"},
		"wrapped heading":            {`<div class="header"><h2>Gears</h2><span class="mw-editsection"><a href="/e">edit</a></span></div>`, "\n## Gears\n"},
		"section named like clutter": {`<section><section id="sidebar"><h2>Sidebar</h2><p>It is wide.</p></section></section>`, "## Sidebar\n\nIt is wide."},
		"lists":                      {`<ol><li>Open<ul><li>slowly</li></ul></li><li>Shut</li></ol>`, "- slowly\n2. Shut"},
		"relative link":              {`<p>See <a href="../wheel?a=1&amp;b=2" title="x">the wheel</a>.</p>`, "[the wheel](https://mill.example/wheel?a=1&b=2)"},
		"script link":                {`<p>Do <a href="javascript:go()">this</a> now.</p>`, "Do this now."},
		"footnote":                   {`<p>So it is.<sup><a href="#note-12">12</a></sup></p>`, "So it is.^12\n"},
		"exponents":                  {`<p>On the 1<sup>st</sup>, 10<sup>6</sup> l at 2 m s<sup>−1</sup>.</p>`, "1st, 10^6 l at 2 m s^−1."},
		"table that ends in a heading cell": {
			`<table><tr><td>Rye</td><td>3</td></tr><tr><td>Oats</td><td>4</td></tr><tr><th>Total</th><td>7</td></tr></table>`,
			"| Rye | 3 |\n|---|---|\n| Oats | 4 |\n| Total | 7 |",
		},
		"headings drawn apart": {
			`<div><table><tr><th>Grain<th>Sacks</table></div><div><table><tr><td>Rye<td>3<tr><td><td>4</table></div>`,
			"| Grain | Sacks |\n|---|---|\n| Rye | 3 |\n|  | 4 |",
		},
		"grid with a pinned column": {
			`<div role=grid><div role=row><b role=columnheader>Grain</b><b role=columnheader>Sacks</b></div>
			<div><div role=row aria-rowindex=2><i role=gridcell>Rye</i></div></div><div><div role=row aria-rowindex=2><i role=gridcell>3</i></div></div></div>`,
			"| Grain | Sacks |\n|---|---|\n| Rye | 3 |",
		},
		"lazy image": {`<p><img alt="Sluice" src="data:image/gif;base64,AA" data-src="s.png"></p>`, "![Sluice](https://mill.example/guide/s.png)"},
		"highlighted code": {
			"<div class=\"highlight highlight-source-go\"><pre><span class=\"comment\">// turn</span>\n\n\n\tif a &lt; b {}<button>Copy</button></pre></div>",
			"```go\n// turn\n\n\n\tif a < b {}\n```",
		},
		"code in lines":       {`<pre data-language="sh"><div>ls</div><div>pwd</div></pre>`, "```sh\nls\npwd\n```"},
		"code holding fences": {"<pre><code class=\"language-md\">```\nx\n```</code></pre>", "````md\n```\nx\n```\n````"},
		"table with blocks": {
			`<div class="scroll"><table><tr><th>Part</th><th>Made of</th></tr><tr><td><p>Cog|s</p></td><td><ul><li>oak</li><li>iron</li></ul></td></tr></table></div>`,
			"| Part | Made of |\n|---|---|\n| Cog\\|s | oak; iron |",
		},
		"declarative shadow root": {`<x-note><template shadowrootmode="open"><p>Mind the race.</p></template></x-note>`, "Mind the race."},
		"hidden text":             {`<p>Seen<span hidden> not</span><span style="display: none"> nor</span>.</p>`, "\nSeen.\n"},
	} {
		t.Run(name, func(t *testing.T) {
			doc := convert(t, article(c.html), nil)
			if !doc.Article || !strings.Contains(doc.Text, c.want) {
				t.Errorf("article %v; lacks %q:\n%s", doc.Article, c.want, strings.ReplaceAll(doc.Text, "The tide comes in twice a day, and the mill turns on the ebb.", ""))
			}
		})
	}
}

func TestTheLeadComesBeforeTheBoxBesideIt(t *testing.T) {
	const rows = `<tr><th>Built</th><td>1170</td></tr><tr><th>Wheels</th><td>2</td></tr></table>`
	order := regexp.MustCompile(`Built|Opening|History`)
	for before, want := range map[string]string{
		`<p>51°N 1°E</p><table class="infobox vcard">`: "Opening Built History",
		`<table style="float: right">`:                 "Opening Built History",
		`<table>`:                                      "Built Opening History",
		`<h2>Figures</h2><table class="infobox">`:      "Built Opening History",
	} {
		doc := convert(t, `<article><h1>Mill</h1><div>`+before+rows+filler+`<p>Opening ends.</p><h2>History</h2>`+filler+`</div></article>`, nil)
		if got := strings.Join(order.FindAllString(doc.Text, -1), " "); got != want {
			t.Errorf("%s: the order is %s, want %s", before, got, want)
		}
	}
}

func TestOtherPagesAreGivenWhole(t *testing.T) {
	for name, c := range map[string]struct{ html, want string }{
		"form":         {`<title>Sign in</title><form><label>Name</label><input><button>Go</button><button>Stop</button></form>`, "# Sign in\n\nName Go Stop\n"},
		"base":         {`<base href="https://cdn.example/a/"><a href="b">B</a>`, "[B](https://cdn.example/a/b)\n"},
		"layout table": {`<table><tr><td><table><tr><td>1</td><td>News</td></tr></table></td></tr><tr><td>Foot</td></tr></table>`, "| 1 | News |\n|---|---|\n\nFoot\n"},
		"noscript":     {`<body><noscript><p>Plain <b>version</b></p></noscript>`, "Plain **version**\n"},
		"nothing":      {``, ""},
	} {
		if doc := convert(t, c.html, nil); doc.Article || doc.Text != c.want {
			t.Errorf("%s: got %q, want %q", name, doc.Text, c.want)
		}
	}
	stock := `<ul>` + strings.Repeat(`<li>Rye flour, stone ground, 2 kg</li>`, 400) + `</ul><section><div><p>` + strings.Repeat("Prices may change, and do. ", 30) + `</p></div></section>`
	if doc := convert(t, stock, nil); strings.Count(doc.Text, "Rye flour") != 400 {
		t.Errorf("the small print was taken for the content: %.200s", doc.Text)
	}
}

func TestArticleBehindADialog(t *testing.T) {
	doc := convert(t, `<div aria-hidden="true">`+article("")+`</div><div role="dialog">Accept biscuits?</div>`, nil)
	if !strings.Contains(doc.Text, "It ends with flour.") || strings.Contains(doc.Text, "biscuits") {
		t.Error(doc.Text)
	}
}

func TestSpansDoNotMultiplyTheText(t *testing.T) {
	source := `<table>` + strings.Repeat(`<tr><td colspan="99999999" rowspan="99999999">a</td><td>b</td></tr>`, 300) + `</table>`
	if doc := convert(t, source, nil); len(doc.Text) > len(source) || strings.Count(doc.Text, "a b") != 300 {
		t.Errorf("%d bytes: %.100s", len(doc.Text), doc.Text)
	}
}

func TestNestingDoesNotMultiplyTheText(t *testing.T) {
	for _, opening := range []string{"<blockquote>", "<ul><li>"} {
		source := strings.Repeat(opening, 200) + strings.Repeat("<p>A short reply.</p>", 200)
		if doc := convert(t, source, nil); len(doc.Text) > 3*len(source) || strings.Count(doc.Text, "reply") != 200 {
			t.Errorf("%s: %d bytes from %d", opening, len(doc.Text), len(source))
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, source := range []string{strings.Repeat("a", markdown.MaxHTML+1), strings.Repeat("<div>", 1000)} {
		if _, err := markdown.FromHTML(t.Context(), source, "", nil); !errors.Is(err, fault.TooLarge) || !strings.Contains(err.Error(), "within") {
			t.Errorf("%.10s…: %v", source, err)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := markdown.FromHTML(ctx, article(""), "", nil); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
}

// Escaping brackets that never close takes the converter quadratic time.
func TestConversionEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := markdown.FromHTML(ctx, strings.Repeat("[", 1_000_000), "", nil); !errors.Is(err, context.DeadlineExceeded) {
		t.Error(err)
	}
}

func FuzzFromHTML(f *testing.F) {
	f.Add(article(`<table><tr><td rowspan=2><pre class="lang-c">x</pre><td colspan=3><a href="#"><img src=a></a><tr><th><h3>b</table>`))
	f.Add(`<frameset></frameset><svg><title>t</title></svg><math><table><tr><td>`)
	f.Fuzz(func(t *testing.T, source string) {
		doc, err := markdown.FromHTML(t.Context(), source, "https://mill.example/", nil)
		if err != nil && !errors.Is(err, fault.TooLarge) || err == nil && doc.Article && doc.Text == "" {
			t.Errorf("%+v, %v", doc, err)
		}
	})
}
