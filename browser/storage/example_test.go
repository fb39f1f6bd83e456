package storage_test

import (
	"context"
	"fmt"
	"log"

	"github.com/chromedp/cdproto/cdp"

	"github.com/espai/espai/browser/storage"
)

func Example() {
	var tab cdp.Session // a *browser.Tab, or a chromedp target
	ctx := context.Background()

	cookies, err := storage.Cookies(ctx, tab, "https://example.com")
	if err != nil {
		log.Fatal(err)
	}
	for _, cookie := range cookies {
		fmt.Println(cookie.Name, cookie.Domain)
	}
}
