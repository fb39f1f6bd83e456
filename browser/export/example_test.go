package export_test

import (
	"context"
	"log"
	"os"

	"github.com/chromedp/cdproto/cdp"

	"github.com/espai/espai/browser/export"
)

func Example() {
	var tab cdp.Session // a *browser.Tab, or a chromedp target
	ctx := context.Background()

	pdf, err := export.PDF(ctx, tab, &export.PDFOptions{Paper: "letter", Background: true})
	if err == nil {
		err = os.WriteFile("page.pdf", pdf, 0o600)
	}
	if err != nil {
		log.Fatal(err)
	}
}
