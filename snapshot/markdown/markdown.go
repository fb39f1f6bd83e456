// Package markdown turns a page into Markdown that is worth reading: the article
// without the site around it, or all of a page that is no article.
//
// [FromPage] reads what a browser shows, and [FromHTML] any markup. Headings, lists,
// tables, code blocks with their language, and links, made absolute, survive.
//
// Match its errors with errors.Is and browser.ErrTooLarge.
package markdown

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"strings"
	"time"

	"golang.org/x/net/html"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/snapshot"
)

// MaxHTML is the most markup that is converted, in bytes.
const MaxHTML = 5_000_000

// Document is a page as Markdown.
type Document struct {
	// Title is the article's, or else the page's.
	Title string
	// Text is the Markdown, with the title as a heading.
	Text string
	// Article reports that Text is the main content, and the rest was left out.
	Article bool
	// Blank reports that the page has no text but its title.
	Blank bool
}

// Options say how much of a page to convert. Nil means its main content.
type Options struct {
	// Whole keeps the menus and all else around an article.
	Whole bool
	// Within is a ref, for [FromPage]: all of that element, and nothing else.
	Within int
}

// FromPage converts what a page shows, with its shadow roots and frames.
func FromPage(ctx context.Context, page *snapshot.Page, options *Options) (*Document, error) {
	opts := cmp.Or(options, &Options{})
	source, err := page.RenderedHTML(ctx, opts.Within, MaxHTML)
	if errors.Is(err, fault.TooLarge) || len(source) > MaxHTML {
		return nil, fault.TooLarge.Errorf("the HTML is over 5 MB; take a ref from the snapshot, and read that part with within=REF")
	} else if err != nil {
		return nil, err
	}
	location, err := page.Location(ctx)
	if err != nil {
		return nil, err
	}
	if opts.Within != 0 {
		return convert(ctx, source, location.URL, true)
	}
	return convert(ctx, "<title>"+html.EscapeString(location.Title)+"</title>"+source, location.URL, opts.Whole)
}

// FromHTML converts UTF-8 markup. Its links are resolved against pageURL, which may be empty.
// If ctx has no deadline, it gives up after 30 seconds.
func FromHTML(ctx context.Context, source, pageURL string, options *Options) (*Document, error) {
	if len(source) > MaxHTML {
		return nil, fault.TooLarge.Errorf("the HTML is over 5 MB; open it in a tab, and read a part with within=REF")
	}
	return convert(ctx, source, pageURL, options != nil && options.Whole)
}

func convert(ctx context.Context, source, pageURL string, whole bool) (*Document, error) {
	if _, bounded := ctx.Deadline(); !bounded {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, 30*time.Second)
		defer cancel()
	}
	// With scripting off, what a page offers in <noscript> is markup, not text.
	root, err := html.ParseWithOptions(strings.NewReader(source), html.ParseOptionEnableScripting(false))
	if err != nil {
		return nil, fault.TooLarge.Errorf("the HTML cannot be parsed (%w); in a tab, read its text, or a part with within=REF", err)
	}
	base, err := url.Parse(pageURL)
	if err != nil {
		base = &url.URL{} // browsers load addresses that Go refuses, and their links are absolute already
	}
	doc := &Document{Title: words(first(root, "title"))}
	if tidy(ctx, root, base); ctx.Err() != nil {
		return nil, interruption(ctx)
	}
	var byline []string
	if !whole && affordable(root) {
		near := credits(root, doc.Title)
		leadFirst(root)
		if article, ok := articleOf(root); ok {
			byline = near
			root, doc.Title, doc.Article = article.Node, cmp.Or(article.Title(), doc.Title), true
		}
	}
	body := cmp.Or(first(root, "body"), root)
	doc.Blank = words(body) == ""
	if heading := words(first(root, "h1")); doc.Title != "" && heading != doc.Title {
		body.InsertBefore(element("h1", text(doc.Title)), body.FirstChild)
	}
	if byline != nil {
		addCredits(body, byline)
	}
	if doc.Text, err = render(ctx, root); err != nil {
		return nil, err
	}
	return doc, nil
}

func interruption(ctx context.Context) error {
	if cause := context.Cause(ctx); fault.KindOf(cause) != fault.Timeout {
		return cause
	}
	return fault.Timeout.Errorf("the time ran out while the HTML was converted; raise timeout_ms, or read a part with within=REF")
}
