package storage_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"

	"github.com/espai/espai"
	"github.com/espai/espai/browser/storage"
)

func Example() {
	ctx := context.Background()
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!doctype html><script>document.cookie = "theme=dark"</script>`)
	}))
	defer site.Close()
	b, err := espai.Launch(ctx, nil)
	if err != nil {
		panic(err)
	}
	defer b.Close()
	tab, err := b.Open(ctx, site.URL) // any cdp.Session: a *browser.Tab, or a chromedp target
	if err != nil {
		panic(err)
	}

	cookies, err := storage.Cookies(ctx, tab, site.URL)
	if err != nil {
		fmt.Println(err)
		return
	}
	for _, cookie := range cookies {
		fmt.Println(cookie.Name, cookie.Value)
	}
	// Output: theme dark
}
