package snapshot

import (
	"cmp"
	"context"

	"github.com/chromedp/cdproto/cdp"

	"github.com/espai/espai/internal/script"
)

// Options configure a Page. Nil is right for a plain DevTools session.
type Options struct {
	// Allow is asked about each document's URL before it is read. Its error, which
	// should be a browser.ErrSiteBlocked, keeps the Page out. Nil allows all.
	Allow func(url string) error
	// Secret is told what a field for a password, a card or a code holds, once the Page has come
	// across it. The Page masks the field itself, but not where the value is repeated. It must not block.
	Secret func(value string)
	// ReadPDF returns the text of each page of a PDF that a tab or a frame shows. Give it Pages of package
	// snapshot/pdf, which is too large to be linked unasked. If it is nil, a PDF reads as a note that says so.
	ReadPDF func(ctx context.Context, file []byte) ([]string, error)
}

// Page reads one tab. Its methods are safe for concurrent use.
//
// A ref belongs to its element for life, and a Page never gives one out twice.
type Page script.Page

// New returns a Page for the tab of s. It sends nothing until it is used.
func New(s cdp.Session, options *Options) *Page {
	opts := cmp.Or(options, &Options{})
	return (*Page)(script.New(s, script.Options{Allow: opts.Allow, Secret: opts.Secret, ReadPDF: opts.ReadPDF}))
}

func (p *Page) script() *script.Page { return (*script.Page)(p) }

// AddFrame gives the Page the session of a cross-site frame, whose id is its
// target's. Frames in their parent's process need no introduction.
func (p *Page) AddFrame(frameID string, s cdp.Session) { p.script().AddFrame(frameID, s) }

// RemoveFrame undoes AddFrame, unless the frame has had another session since.
func (p *Page) RemoveFrame(frameID string, s cdp.Session) { p.script().RemoveFrame(frameID, s) }
