package watch_test

import (
	"fmt"

	"github.com/chromedp/cdproto/cdp"

	"github.com/espai/espai/internal/watch"
)

type printer struct{}

func (printer) Observe(_ cdp.Session, method string, params []byte) {
	fmt.Println(method, string(params))
}
func (printer) Forget(cdp.Session) { fmt.Println("the end") }

func Example() {
	var session cdp.Session // such as a browser.Tab, or a chromedp target
	stop := watch.Start(session, printer{}, "Page.loadEventFired", "Page.frameNavigated")
	defer stop()
}
