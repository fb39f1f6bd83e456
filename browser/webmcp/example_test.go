package webmcp_test

import (
	"context"
	"fmt"

	"github.com/espai/espai/browser/webmcp"
	"github.com/espai/espai/internal/testkit/testtab"
)

func Example() {
	ctx := context.Background()
	tab, done := testtab.Open(`<script>document.modelContext.registerTool({
  name: "search", description: "Finds goods", execute: async ({query}) => ({found: query}),
})</script>`, "--enable-features=WebMCP,WebMCPTesting,DevToolsWebMCPSupport") // any cdp.Session: a *browser.Tab, or a chromedp target
	defer done()

	tools, err := webmcp.Tools(ctx, tab)
	if err != nil {
		fmt.Println(err)
		return
	}
	search, err := webmcp.Find(tools, "search", "")
	if err != nil {
		fmt.Println(err)
		return
	}
	output, err := search.Call(ctx, map[string]any{"query": "tea"})
	fmt.Println(string(output), err)
	// Output: {"found":"tea"} <nil>
}
