package export_test

import (
	"context"
	"fmt"

	"github.com/espai/espai"
	"github.com/espai/espai/browser/export"
)

func Example() {
	ctx := context.Background()
	b, err := espai.Launch(ctx, nil)
	if err != nil {
		panic(err)
	}
	defer b.Close()
	tab, err := b.Open(ctx, `data:text/html,<h1>Invoice</h1>`) // any cdp.Session: a *browser.Tab, or a chromedp target
	if err != nil {
		panic(err)
	}

	pdf, err := export.PDF(ctx, tab, &export.PDFOptions{Paper: "letter", Background: true})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Printf("%.4s\n", pdf)
	// Output: %PDF
}
