package tracing_test

import (
	"context"
	"log"
	"os"

	"github.com/chromedp/cdproto/cdp"

	"github.com/espai/espai/browser/tracing"
)

func Example() {
	var tab cdp.Session // a *browser.Tab, or a chromedp target
	ctx := context.Background()

	if err := tracing.Start(ctx, tab); err != nil {
		log.Fatal(err)
	}
	// Use the page here.
	trace, err := tracing.Stop(ctx, tab)
	if err == nil {
		err = os.WriteFile("trace.json", trace.JSON, 0o600)
	}
	if err != nil {
		log.Fatal(err)
	}
}
