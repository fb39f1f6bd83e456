package input_test

import (
	"context"
	"fmt"

	"github.com/espai/espai/input"
	"github.com/espai/espai/internal/testkit/testtab"
)

func Example() {
	ctx := context.Background()
	tab, done := testtab.Open(`<input style="width:200px;height:40px">`) // any cdp.Session: a *browser.Tab, or a chromedp target
	defer done()

	err := input.NewMouse(tab).Click(ctx, input.Point{X: 120, Y: 30}, nil)
	if err == nil {
		err = input.NewKeyboard(tab).Type(ctx, "walk the dog")
	}
	if err != nil {
		fmt.Println(err)
		return
	}
	shown, _ := tab.Text(ctx, nil)
	fmt.Println(shown)
	// Output: walk the dog
}

func ExampleParseChord() {
	chord, _ := input.ParseChord("shift+ctrl+left")
	fmt.Println(chord)
	// Output: Control+Shift+ArrowLeft
}
