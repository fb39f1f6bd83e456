package console_test

import (
	"context"
	"fmt"

	"github.com/chromedp/cdproto/cdp"

	"github.com/espai/espai/browser/console"
)

func Example() {
	ctx := context.Background()
	var tab cdp.Session // a chromedp target, say

	log := console.New()
	stop, err := log.Watch(ctx, tab)
	if err != nil {
		fmt.Println(err)
		return
	}
	defer stop()

	// Use the page, and then see what went wrong.
	listing, err := log.List(ctx, &console.Query{Level: "error"})
	if err != nil {
		fmt.Println(err)
		return
	}
	for _, line := range listing.Items {
		fmt.Println(line.Source, line.Text)
	}
}
