package netcap_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path"

	"github.com/espai/espai"
	"github.com/espai/espai/netcap"
)

func Example() {
	ctx := context.Background()
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!doctype html><p>Hello`)
	}))
	defer site.Close()
	b, err := espai.Launch(ctx, nil)
	if err != nil {
		panic(err)
	}
	defer b.Close()
	tab, err := b.Open(ctx, site.URL) // any cdp.Session: a *browser.Tab, or a chromedp target
	if err != nil {
		panic(err)
	}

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
