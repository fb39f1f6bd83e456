package netcap_test

import (
	"context"
	"fmt"
	"path"

	"github.com/espai/espai/internal/testkit/testtab"
	"github.com/espai/espai/netcap"
)

func Example() {
	ctx := context.Background()
	tab, done := testtab.Open(`<p>Hello`) // any cdp.Session: a *browser.Tab, or a chromedp target
	defer done()

	log := netcap.New(nil)
	defer log.Close()
	stop, err := log.Watch(ctx, tab)
	if err != nil {
		fmt.Println(err)
		return
	}
	defer stop()

	started := log.Changed()
	_, _ = tab.Eval(ctx, `await fetch("/cart", {method: "POST"})`)
	<-started
	request := log.Since(0)[0]
	fmt.Println(request.Method, path.Base(request.URL))
	// Output: POST cart
}

func ExampleParseWindow() {
	window, _ := netcap.ParseWindow("100:400")
	fmt.Println(window.From, window.To)
	// Output: 100 400
}
