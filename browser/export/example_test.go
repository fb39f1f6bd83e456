package export_test

import (
	"context"
	"fmt"

	"github.com/espai/espai/browser/export"
	"github.com/espai/espai/internal/testkit/testtab"
)

func Example() {
	ctx := context.Background()
	tab, done := testtab.Open(`<h1>Invoice</h1>`) // any cdp.Session: a *browser.Tab, or a chromedp target
	defer done()

	pdf, err := export.PDF(ctx, tab, &export.PDFOptions{Paper: "letter", Background: true})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Printf("%.4s\n", pdf)
	// Output: %PDF
}
