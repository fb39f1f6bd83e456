package webmcp_test

import (
	"context"
	"fmt"
	"log"

	"github.com/chromedp/cdproto/cdp"

	"github.com/espai/espai/browser/webmcp"
)

func Example() {
	var tab cdp.Session // a *browser.Tab, or a chromedp target
	ctx := context.Background()

	tools, err := webmcp.Tools(ctx, tab)
	if err != nil {
		log.Fatal(err)
	}
	search, err := webmcp.Find(tools, "search", "")
	if err != nil {
		log.Fatal(err)
	}
	output, err := search.Call(ctx, map[string]any{"query": "tea"})
	fmt.Println(string(output), err)
}
