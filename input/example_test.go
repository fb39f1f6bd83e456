package input_test

import (
	"context"
	"fmt"

	"github.com/espai/espai"
	"github.com/espai/espai/input"
)

func Example() {
	ctx := context.Background()
	b, err := espai.Launch(ctx, nil)
	if err != nil {
		panic(err)
	}
	defer b.Close()
	tab, err := b.Open(ctx, `data:text/html,<input style="width:200px;height:40px">`) // any cdp.Session: a *browser.Tab, or a chromedp target
	if err != nil {
		panic(err)
	}

	err = input.NewMouse(tab).Click(ctx, input.Point{X: 120, Y: 30}, nil)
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
