package emulation_test

import (
	"context"
	"fmt"

	"github.com/espai/espai/browser/emulation"
	"github.com/espai/espai/internal/testkit/testtab"
)

func Example() {
	ctx := context.Background()
	tab, done := testtab.Open(`<p>Hello`) // any cdp.Session: a *browser.Tab, or a chromedp target
	defer done()

	german := emulation.Settings{Locale: "de-DE", ColorScheme: "dark"}
	err := emulation.Apply(ctx, tab, emulation.Settings{}, german)
	if err != nil {
		fmt.Println(err)
		return
	}
	price, err := tab.Eval(ctx, "return (1234.5).toLocaleString()")
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Printf("%s\n", price.Value)
	// Output: "1.234,5"
}
