// Package pdftext writes the pages of a PDF as replies give them. It parses nothing, so any package may import it.
package pdftext

import (
	"fmt"
	"html"
	"slices"
	"strings"

	"github.com/espai/espai/internal/fault"
)

// MaxBytes is the size of the largest file that is read.
const MaxBytes = 64 << 20

// ErrTooLarge is for a file of more than [MaxBytes].
var ErrTooLarge = fault.TooLarge.Errorf("the PDF is over %d MiB", MaxBytes>>20)

// Section is a page under its title or, with no title, a note that stands for the whole.
type Section struct{ Title, Text string }

// Document is what there is to read of a PDF.
type Document []Section

// Of returns the document that has these pages.
func Of(pages []string) Document {
	if !slices.ContainsFunc(pages, func(text string) bool { return text != "" }) {
		return Note(fmt.Sprintf("a PDF of %d page(s) that has no text, as a scan has none: screenshot shows it in a tab", len(pages)))
	}
	d := make(Document, len(pages))
	for i, text := range pages {
		if d[i] = (Section{fmt.Sprintf("Page %d of %d", i+1, len(pages)), text}); text == "" {
			d[i].Text = "(no text on this page)"
		}
	}
	return d
}

// Note returns a document that only says why there is no text.
func Note(why string) Document { return Document{{Text: "(" + why + ")"}} }

// Text returns plain text, which is Markdown too as far as the titles go.
func (d Document) Text() string {
	parts := make([]string, len(d))
	for i, s := range d {
		if parts[i] = s.Text; s.Title != "" {
			parts[i] = "## " + s.Title + "\n\n" + s.Text
		}
	}
	return strings.Join(parts, "\n\n")
}

// HTML returns a heading and a paragraph for each page.
func (d Document) HTML() string {
	var b strings.Builder
	for _, s := range d {
		if s.Title != "" {
			b.WriteString("<h2>" + s.Title + "</h2>")
		}
		b.WriteString("<p>" + strings.ReplaceAll(html.EscapeString(s.Text), "\n", "<br>") + "</p>")
	}
	return b.String()
}
