// Command chromedp uses three of espai's packages inside a chromedp program, with
// no host and no extension: snapshot reads the page, input types and clicks, and
// netcap has the reply that the page fetched. Each takes chromedp's own Target.
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"time"

	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"

	"github.com/espai/espai/input"
	"github.com/espai/espai/netcap"
	"github.com/espai/espai/snapshot"
)

func main() {
	if err := run(context.Background(), os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, out io.Writer, options ...chromedp.ContextOption) error {
	shop := startShop()
	defer shop.Close()
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()

	requests := netcap.New(nil)
	defer requests.Close()
	var page *snapshot.Page

	// A cross-site frame or a worker has a session of its own, which the parts must be given.
	ctx, closeBrowser := chromedp.NewContext(ctx, append(options, chromedp.WithChildTargets(
		func(ctx context.Context, child *chromedp.Target, info *target.Info) error {
			if info.Type == "iframe" {
				page.AddFrame(string(info.TargetID), child)
			}
			_, err := requests.Watch(ctx, child) // until the child goes
			return err
		}))...)
	defer closeBrowser()

	return chromedp.Do(ctx,
		chromedp.Func(func(ctx context.Context, tab *chromedp.Target) error {
			page = snapshot.New(tab, nil)
			_, err := requests.Watch(ctx, tab)
			return err
		}),
		chromedp.Navigate(shop.URL+"/shop.html"),
		chromedp.Func(func(ctx context.Context, tab *chromedp.Target) error {
			return search(ctx, out, tab, page, requests)
		}),
	)
}

func search(ctx context.Context, out io.Writer, tab *chromedp.Target, page *snapshot.Page, requests *netcap.Log) error {
	outline, err := page.Outline(ctx, nil)
	if err != nil {
		return err
	}
	fmt.Fprintln(out, outline)

	mouse := input.NewMouse(tab)
	if err := click(ctx, page, mouse, snapshot.Named("textbox", "Product")); err != nil {
		return err
	}
	if err := input.NewKeyboard(tab).Type(ctx, "kettle"); err != nil {
		return err
	}
	if err := click(ctx, page, mouse, snapshot.Named("button", "Search")); err != nil {
		return err
	}

	id, err := awaitRequest(ctx, requests, "/api/stock")
	if err != nil {
		return err
	}
	detail, err := requests.Get(ctx, id, &netcap.DetailOptions{Path: "/stock"})
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "%s %s has the stock %s\n", detail.Method, detail.URL, detail.Value)
	return nil
}

// click presses a point that is the element's own, once the page says that the pointer is on it.
func click(ctx context.Context, page *snapshot.Page, mouse *input.Mouse, what snapshot.Target) error {
	element, err := page.Resolve(ctx, what)
	if err != nil {
		return err
	}
	for attempt := 0; ; attempt++ {
		point, _, err := element.Aim(ctx, snapshot.Press, attempt)
		if err != nil {
			return err
		}
		if err := mouse.Move(ctx, input.Point(point), 0); err != nil {
			return err
		}
		// Input misses a frame that has yet to be drawn.
		if element.Hovered(ctx) == nil {
			return mouse.Click(ctx, input.Point(point), nil)
		}
	}
}

// awaitRequest returns the id of the first request to a URL, once it has ended.
// It polls, since a cdp.Session may report a request's end before its response.
func awaitRequest(ctx context.Context, requests *netcap.Log, url string) (int, error) {
	for {
		listing, err := requests.List(ctx, &netcap.Query{Filter: url})
		if err != nil {
			return 0, err
		}
		if len(listing.Items) > 0 && listing.Items[0].Status != 0 && len(requests.Pending()) == 0 {
			return listing.Items[0].ID, nil
		}
		select {
		case <-time.After(20 * time.Millisecond):
		case <-ctx.Done():
			return 0, context.Cause(ctx)
		}
	}
}
