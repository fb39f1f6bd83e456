package emulation_test

import (
	"context"
	"fmt"

	"github.com/espai/espai"
	"github.com/espai/espai/browser/emulation"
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

	german := emulation.Settings{Locale: "de-DE", ColorScheme: "dark"}
	err = emulation.Apply(ctx, tab, emulation.Settings{}, german)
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
