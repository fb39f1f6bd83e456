package emulation_test

import (
	"context"
	"log"

	"github.com/chromedp/cdproto/cdp"

	"github.com/espai/espai/browser/emulation"
)

func Example() {
	var tab cdp.Session // a *browser.Tab, or a chromedp target
	ctx := context.Background()

	phone := emulation.Settings{Device: "iphone", Locale: "de-DE", ColorScheme: "dark"}
	if err := emulation.Apply(ctx, tab, emulation.Settings{}, phone); err != nil {
		log.Fatal(err)
	}
}
