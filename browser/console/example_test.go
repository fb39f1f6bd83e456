package console_test

import (
	"context"
	"fmt"

	"github.com/espai/espai"
	"github.com/espai/espai/browser/console"
)

func Example() {
	ctx := context.Background()
	b, err := espai.Launch(ctx, nil)
	if err != nil {
		panic(err)
	}
	defer b.Close()
	tab, err := b.Open(ctx, `data:text/html,<script>console.error("%d left", 0, {cart: []})</script>`) // any cdp.Session: a *browser.Tab, or a chromedp target
	if err != nil {
		panic(err)
	}

	log := console.New()
	stop, err := log.Watch(ctx, tab)
	if err != nil {
		fmt.Println(err)
		return
	}
	defer stop()

	// Lines arrive a moment after Watch has returned.
	listing := &console.Listing{}
	for err == nil && len(listing.Items) == 0 {
		listing, err = log.List(ctx, &console.Query{Level: "error"})
	}
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(listing.Items[0].Text)
	// Output: 0 left {cart: []}
}
