package input_test

import (
	"context"
	"fmt"
	"log"

	"github.com/chromedp/cdproto/cdp"

	"github.com/espai/espai/input"
)

func Example() {
	ctx := context.Background()
	var tab cdp.Session // a *browser.Tab, or a chromedp target

	if err := input.NewMouse(tab).Click(ctx, input.Point{X: 120, Y: 40}, nil); err != nil {
		log.Fatal(err)
	}
	if err := input.NewKeyboard(tab).Type(ctx, "walk the dog"); err != nil {
		log.Fatal(err)
	}
}

func ExampleParseChord() {
	chord, _ := input.ParseChord("shift+ctrl+left")
	fmt.Println(chord)
	// Output: Control+Shift+ArrowLeft
}
