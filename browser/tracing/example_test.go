package tracing_test

import (
	"bytes"
	"context"
	"fmt"

	"github.com/espai/espai/browser/tracing"
	"github.com/espai/espai/internal/testkit/testtab"
)

func Example() {
	ctx := context.Background()
	tab, done := testtab.Open(`<p>Hello`) // any cdp.Session: a *browser.Tab, or a chromedp target
	defer done()

	err := tracing.Start(ctx, tab, "blink.user_timing")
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
