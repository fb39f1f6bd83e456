package snapshot_test

import (
	"context"
	"fmt"
	"strings"

	"github.com/espai/espai"
	"github.com/espai/espai/snapshot"
)

func Example() {
	ctx := context.Background()
	b, err := espai.Launch(ctx, nil)
	if err != nil {
		panic(err)
	}
	defer b.Close()
	tab, err := b.Open(ctx, `data:text/html,<button>Save</button><div role=dialog aria-label=Cookies style="position:fixed;inset:0"></div>`) // any cdp.Session: a *browser.Tab, or a chromedp target
	if err != nil {
		panic(err)
	}

	page := snapshot.New(tab, nil)
	outline, err := page.Outline(ctx, nil)
	if err != nil {
		fmt.Println(err)
		return
	}
	_, lines, _ := strings.Cut(outline, "\n") // past the title and the address
	fmt.Print(lines)

	button, err := page.Resolve(ctx, snapshot.Named("button", "Save"))
	if err != nil {
		fmt.Println(err)
		return
	}
	_, _, err = button.Aim(ctx, snapshot.Press, 0)
	fmt.Println(err)
	// Output:
	// [1] button "Save"
	// [2] dialog "Cookies"
	// [1] button "Save" is covered by [2] dialog "Cookies"
}

func ExampleTarget() {
	fmt.Println(snapshot.Ref(17))
	fmt.Println(snapshot.Target{Name: "Delete", Near: "walk dog"})
	fmt.Println(snapshot.Target{Near: "walk dog"}.Validate())
	// Output:
	// [17]
	// name "Delete", near "walk dog"
	// there is no target: give a Ref, a Selector or a Name
}
