// Package export saves a page as one file: a PDF, or an MHTML archive.
//
// Match its errors with errors.Is and browser.ErrBadValue or browser.ErrTooLarge.
package export

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/protocol"
)

// MaxBytes is the size of the largest file.
const MaxBytes = 64 << 20

const mmPerInch = 25.4

// papers are in millimetres.
var papers = map[string][2]float64{
	"a3": {297, 420}, "a4": {210, 297}, "a5": {148, 210},
	"letter": {215.9, 279.4}, "legal": {215.9, 355.6}, "tabloid": {279.4, 431.8},
}

// PDFOptions configure [PDF]. Nil means the defaults.
type PDFOptions struct {
	Paper      string // a3, a4, a5, letter, legal or tabloid; by default what the page's CSS asks for, or a4
	Landscape  bool
	Background bool     // print background colours and pictures
	Scale      float64  // from 0.1 to 2
	MarginMM   *float64 // 10 by default
	Pages      string   // such as "1-3,7"
}

// PDF prints the page, with its print styles.
func PDF(ctx context.Context, s cdp.Session, options *PDFOptions) ([]byte, error) {
	o := cmp.Or(options, &PDFOptions{})
	paper, known := papers[strings.ToLower(cmp.Or(o.Paper, "a4"))]
	scale, margin := cmp.Or(o.Scale, 1), *cmp.Or(o.MarginMM, new(10.0))
	switch {
	case !known:
		return nil, fault.BadValue.Errorf("paper is one of %s, not %.40q", strings.Join(slices.Sorted(maps.Keys(papers)), ", "), o.Paper)
	case scale < 0.1 || scale > 2 || margin < 0 || margin > 60:
		return nil, fault.BadValue.Errorf("scale is from 0.1 to 2, and a margin from 0 to 60 mm")
	}
	margin /= mmPerInch
	reply, err := protocol.Call(ctx, s, page.PrintToPDF, page.PrintToPDFParams{
		PaperWidth: paper[0] / mmPerInch, PaperHeight: paper[1] / mmPerInch, PreferCSSPageSize: new(o.Paper == ""),
		MarginTop: &margin, MarginBottom: &margin, MarginLeft: &margin, MarginRight: &margin,
		Landscape: &o.Landscape, PrintBackground: &o.Background, Scale: scale, PageRanges: o.Pages,
		TransferMode: page.PrintToPDFTransferModeReturnAsStream,
	})
	if protocol.ReasonOf(err) == protocol.BadPageRange {
		return nil, fault.BadValue.Errorf("pages is a list such as 1-3,7 of pages that exist: %w", err)
	} else if err != nil {
		return nil, err
	}
	data, err := protocol.ReadStream(ctx, s, reply.Stream, MaxBytes)
	if errors.Is(err, fault.TooLarge) {
		err = fmt.Errorf("%w: print fewer pages at a time", err)
	}
	return data, err
}

// MHTML returns the page as it stands, with its frames, styles and pictures, and without its scripts.
func MHTML(ctx context.Context, s cdp.Session) ([]byte, error) {
	reply, err := protocol.Call(ctx, s, page.CaptureSnapshot, page.CaptureSnapshotParams{Format: page.CaptureSnapshotFormatMhtml})
	if errors.Is(err, fault.TooLarge) || len(reply.Data) > MaxBytes {
		return nil, fault.TooLarge.Errorf("the archive is past the limit of %d MiB: read the page's html instead", MaxBytes>>20)
	}
	return []byte(reply.Data), err
}
