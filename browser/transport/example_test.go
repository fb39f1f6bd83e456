package transport_test

import (
	"context"
	"fmt"
	"log"

	"github.com/espai/espai/browser/transport"
)

// Commands keep their order, so several can be on their way at once.
func Example() {
	var link transport.Transport // such as an *extension.Relay
	ctx := context.Background()

	tab, err := link.Open(ctx, false)
	if err != nil {
		log.Fatal(err)
	}
	if err := link.Attach(ctx, tab); err != nil {
		log.Fatal(err)
	}
	link.Send(ctx, transport.Command{Tab: tab, Method: "Page.enable"})
	wait := link.Send(ctx, transport.Command{Tab: tab, Method: "Page.getFrameTree"})
	tree, err := wait()
	fmt.Println(string(tree), err)
}
