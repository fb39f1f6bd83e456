package netcap_test

import (
	"context"
	"fmt"

	"github.com/chromedp/cdproto/cdp"

	"github.com/espai/espai/netcap"
)

func Example() {
	ctx := context.Background()
	var tab cdp.Session // a chromedp target, say

	log := netcap.New(nil)
	defer log.Close()
	stop, err := log.Watch(ctx, tab)
	if err != nil {
		fmt.Println(err)
		return
	}
	defer stop()

	// Use the page, and then read the first row of its last reply.
	detail, err := log.Get(ctx, log.Last(), &netcap.DetailOptions{Path: "/items/0"})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Printf("%s %s\n", detail.URL, detail.Value)
}

func ExampleParseWindow() {
	window, _ := netcap.ParseWindow("100:400")
	fmt.Println(window.From, window.To)
	// Output: 100 400
}
