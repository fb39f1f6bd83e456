package tracing_test

import (
	"bytes"
	"context"
	"fmt"

	"github.com/espai/espai"
	"github.com/espai/espai/browser/tracing"
)

func Example() {
	ctx := context.Background()
	b, err := espai.Launch(ctx, nil)
	if err != nil {
		panic(err)
	}
	defer b.Close()
	tab, err := b.Open(ctx, `data:text/html,<p>Hello`) // any cdp.Session: a *browser.Tab, or a chromedp target
	if err != nil {
		panic(err)
	}

	err = tracing.Start(ctx, tab, "blink.user_timing")
	if err != nil {
		fmt.Println(err)
		return
	}
	_, _ = tab.Eval(ctx, `performance.mark("checkout")`)
	trace, err := tracing.Stop(ctx, tab)
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(bytes.Contains(trace.JSON, []byte("checkout")))
	// Output: true
}
