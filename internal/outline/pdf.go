package outline

import (
	"strings"

	"github.com/espai/espai/internal/budget"
	"github.com/espai/espai/internal/pdftext"
)

// maxText is the size of a text's line, as in outline.js.
const maxText = 2000

var escape = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\t", `\t`)

// OfPDF returns the outline of a PDF, in which each page is a heading with its text. head is the page's own line.
func OfPDF(head string, d pdftext.Document) *Outline {
	o := &Outline{head: head}
	for _, page := range d {
		if page.Title != "" {
			o.lines = append(o.lines, line{body: `heading "` + page.Title + `" level=2`})
		}
		for text, flags := page.Text, 0; text != ""; flags = joined {
			part := budget.Head(text, maxText)
			if end := strings.LastIndexAny(part, " \n"); len(part) < len(text) && end > 0 {
				part = part[:end+1]
			}
			o.lines, text = append(o.lines, line{flags: flags, body: `text "` + escape.Replace(part) + `"`}), text[len(part):]
		}
	}
	return o
}
