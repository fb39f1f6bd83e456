package storage_test

import (
	"context"
	"fmt"

	"github.com/espai/espai/browser/storage"
	"github.com/espai/espai/internal/testkit/testtab"
)

func Example() {
	ctx := context.Background()
	tab, done := testtab.Open(`<script>document.cookie = "theme=dark"</script>`) // any cdp.Session: a *browser.Tab, or a chromedp target
	defer done()

	cookies, err := storage.Cookies(ctx, tab, "http://127.0.0.1")
	if err != nil {
		fmt.Println(err)
		return
	}
	for _, cookie := range cookies {
		fmt.Println(cookie.Name, cookie.Value)
	}
	// Output: theme dark
}
