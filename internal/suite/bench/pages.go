package main

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/espai/espai/internal/testkit/testbrowser"
)

// servePages returns the URLs of the pages to outline, by name.
func servePages(site *testbrowser.Site, folder string) (map[string]string, error) {
	if folder == "" {
		return map[string]string{
			"article": site.Page(article(60)), "encyclopaedia": site.Page(article(600)),
			"shop": site.Page(shop(150)), "table": site.Page(table(5000)),
		}, nil
	}
	files, _ := filepath.Glob(filepath.Join(folder, "*.html*")) // the pattern is valid
	pages := map[string]string{}
	for i, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}
		pages[filepath.Base(file)] = site.HandleFunc(fmt.Sprint("/saved", i), func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/html; charset=utf-8")
			// Nothing that a saved page names elsewhere may load or run.
			w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; img-src data:")
			if strings.HasSuffix(file, ".gz") {
				w.Header().Set("Content-Encoding", "gzip")
			}
			_, _ = w.Write(data)
		})
	}
	if len(pages) == 0 {
		return nil, fmt.Errorf("%s has no .html or .html.gz files", folder)
	}
	return pages, nil
}

// writer makes the same nonsense on every run.
type writer struct{ *rand.Rand }

func newWriter() writer { return writer{rand.New(rand.NewPCG(1, 2))} }

func (w writer) words(n int) string {
	syllables := strings.Fields("an bel cor du est fal gri hon im jo ka lum mer nos ot pra")
	words := make([]string, n)
	for i := range words {
		for range 1 + w.IntN(3) {
			words[i] += syllables[w.IntN(len(syllables))]
		}
	}
	return strings.Join(words, " ")
}

func (w writer) link() string {
	return fmt.Sprintf(`<a href="/wiki/%s">%s</a>`, w.words(1), w.words(2))
}

func (w writer) menu() string {
	var b strings.Builder
	for range 40 {
		fmt.Fprintf(&b, `<li><div class=item>%s</div></li>`, w.link())
	}
	return `<nav class=menu><ul>` + b.String() + `</ul></nav>`
}

func article(paragraphs int) string {
	w := newWriter()
	var b strings.Builder
	for i := range paragraphs {
		if i%6 == 0 {
			fmt.Fprintf(&b, `<div class=heading><h2><span>%s</span></h2></div>`, w.words(3))
		}
		fmt.Fprintf(&b, `<p>%s %s, <i>%s</i> %s %s.</p>`, w.words(18), w.link(), w.words(2), w.link(), w.words(25))
	}
	return w.menu() + `<main>` + b.String() + `</main><footer>` + w.menu() + `</footer>`
}

func shop(products int) string {
	w := newWriter()
	var b strings.Builder
	for i := range products {
		fmt.Fprintf(&b, `<article data-id=%d><div><h3>%s</h3><div><span>%s</span><b>%d.99</b></div></div><label><input type=checkbox> Compare</label>`+
			`<button><svg width=9 height=9></svg><span>Add</span></button></article>`, i, w.link(), w.words(8), w.IntN(90))
	}
	return w.menu() + `<main>` + b.String() + `</main>`
}

func table(elements int) string {
	w := newWriter()
	var b strings.Builder
	for i := range elements / 10 {
		fmt.Fprintf(&b, `<tr><td>%d<td>%s<td><span>%s</span><td>%d<td>%s<td><button>Edit</button>`, i, w.words(2), w.words(1), w.IntN(999), w.link())
	}
	return `<table>` + b.String() + `</table>`
}
