package script

import (
	"bytes"
	"context"
	"encoding/base64"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"github.com/espai/espai/internal/async"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/outline"
	"github.com/espai/espai/internal/pdftext"
	"github.com/espai/espai/internal/protocol"
)

// pdfFile is the file of a document that the browser shows in its PDF viewer. Reads give its text, not the viewer's toolbar.
type pdfFile struct {
	reading async.Mutex
	text    pdftext.Document // nil until it has been read
}

// pdfOutline is the outline of a document that is a PDF. A brief one only says that it is one.
func (d *Document) pdfOutline(ctx context.Context, brief bool) (*outline.Outline, error) {
	head, err := Ask[string](ctx, d, "pageLine")
	if err != nil || brief {
		return outline.OfPDF(head, pdftext.Note("a PDF: text, find and snapshot read its pages")), err
	}
	text, err := d.pdfText(ctx)
	return outline.OfPDF(head, text), err
}

// pdfAs stands for a method of [Document.Stitched] in a document that is a PDF.
func (d *Document) pdfAs(ctx context.Context, method string) (string, error) {
	text, err := d.pdfText(ctx)
	if method == "renderedHTML" {
		return text.HTML(), err
	}
	if d.parent != nil {
		return "\n" + text.Text() + "\n", err // its frame may stand in a line of text
	}
	return text.Text(), err
}

// pdfHolds reports whether a document that is a PDF has a text, in any letter case and spacing.
func (d *Document) pdfHolds(ctx context.Context, wanted string) (bool, error) {
	fold := func(s string) string { return strings.ToLower(strings.Join(strings.Fields(s), " ")) }
	text, err := d.pdfText(ctx)
	return strings.Contains(fold(text.Text()), fold(wanted)), err
}

// pdfText reads the file once. If it cannot be read, the text says why, so that the page around it still can be.
func (d *Document) pdfText(ctx context.Context) (pdftext.Document, error) {
	read := d.page.options.ReadPDF
	if read == nil {
		return pdftext.Note("a PDF, which this program has no reader for: see the option ReadPDF"), nil
	}
	unlock, err := d.pdf.reading.Lock(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()
	if d.pdf.text != nil {
		return d.pdf.text, nil
	}
	var pages []string
	file, err := d.pdfBytes(ctx)
	if err == nil {
		pages, err = read(ctx, file)
	}
	if kind := fault.KindOf(err); kind == fault.BadValue || kind == fault.TooLarge {
		return pdftext.Note("a PDF that cannot be read: " + err.Error()), nil
	} else if err != nil {
		return nil, err
	}
	d.pdf.text = pdftext.Of(pages)
	return d.pdf.text, nil
}

// pdfBytes takes the file from the browser's cache, which also has the answer to a form. What was not stored is asked for again.
func (d *Document) pdfBytes(ctx context.Context) ([]byte, error) {
	address, _, _ := strings.Cut(d.url, "#")
	var stored struct {
		Content string `json:"content"`
	}
	params := page.GetResourceContentParams{FrameID: cdp.FrameID(d.frameID), URL: address}
	if protocol.Start(ctx, d.session, page.CommandGetResourceContent, params)(&stored) == nil {
		if file := decodePDF(stored.Content); file != nil {
			return file, nil
		}
	}
	encoded, err := Ask[string](ctx, d, "ownFile", pdftext.MaxBytes)
	if err != nil {
		return nil, err
	}
	if file := decodePDF(encoded); file != nil {
		return file, nil
	}
	return nil, fault.BadValue.Errorf("the browser has not stored the file, and its address does not give it again; screenshot shows it")
}

// decodePDF returns nil for what is no PDF in base64, such as a page that says that a link has expired.
func decodePDF(encoded string) []byte {
	const headerWithin = 1024
	file, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil || !bytes.Contains(file[:min(len(file), headerWithin)], []byte("%PDF-")) {
		return nil
	}
	return file
}
