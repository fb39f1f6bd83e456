package browser_test

import (
	"context"
	"errors"
	"fmt"

	"github.com/espai/espai"
	"github.com/espai/espai/browser"
	"github.com/espai/espai/snapshot"
)

func Example() {
	ctx := context.Background()
	b, err := espai.Launch(ctx, nil)
	if err != nil {
		panic(err)
	}
	defer b.Close()
	tab, err := b.Open(ctx, `data:text/html,<button aria-pressed=false onclick="this.ariaPressed=true">Like</button><p>1<button>Hide</button><p>2<button>Hide</button>`)
	if err != nil {
		panic(err)
	}

	result, err := tab.Click(ctx, snapshot.Named("button", "Like"), nil)
	if err != nil {
		panic(err)
	}
	fmt.Println(result.Changes)

	_, err = tab.Click(ctx, snapshot.Named("button", "Hide"), nil)
	fmt.Println(errors.Is(err, browser.ErrAmbiguous))
	// Output:
	// [~ [1] button "Like" pressed focused]
	// true
}
