package snapshot_test

import (
	"context"
	"errors"
	"fmt"

	"github.com/chromedp/cdproto/cdp"

	"github.com/espai/espai/snapshot"
)

// session is any cdp.Session on a tab, such as a chromedp target.
var session cdp.Session

func Example() {
	ctx := context.Background()
	page := snapshot.New(session, nil)
	outline, err := page.Outline(ctx, nil)
	if err != nil {
		return
	}
	fmt.Print(outline)

	button, err := page.Resolve(ctx, snapshot.Named("button", "Save"))
	if err != nil {
		return
	}
	point, _, err := button.Aim(ctx, snapshot.Press, 0)
	if errors.Is(err, snapshot.ErrNotActionable) {
		fmt.Println(err) // [7] button "Save" is covered by [9] dialog "Cookies"
	}
	fmt.Println(point)
}

func ExampleTarget() {
	fmt.Println(snapshot.Ref(17))
	fmt.Println(snapshot.Target{Name: "Delete", Near: "walk dog"})
	fmt.Println(snapshot.Target{Near: "walk dog"}.Validate())
	// Output:
	// [17]
	// name "Delete", near "walk dog"
	// there is no target: give "ref", "sel" or "name"
}
