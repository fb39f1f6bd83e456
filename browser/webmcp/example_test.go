package webmcp_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"

	"github.com/espai/espai"
	"github.com/espai/espai/browser/webmcp"
)

func Example() {
	ctx := context.Background()
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!doctype html><script>document.modelContext.registerTool({
  name: "search", description: "Finds goods", execute: async ({query}) => ({found: query}),
})</script>`)
	}))
	defer site.Close()
	b, err := espai.Launch(ctx, &espai.LaunchOptions{Flags: []string{"--enable-features=WebMCP,WebMCPTesting,DevToolsWebMCPSupport"}})
	if err != nil {
		panic(err)
	}
	defer b.Close()
	tab, err := b.Open(ctx, site.URL) // any cdp.Session: a *browser.Tab, or a chromedp target
	if err != nil {
		panic(err)
	}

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
