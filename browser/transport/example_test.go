package transport_test

import (
	"context"
	"fmt"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/testkit/testbrowser"
)

// Commands keep their order, so several can be on their way at once.
func Example() {
	chrome, err := testbrowser.Start(testbrowser.Options{})
	if err != nil {
		panic(err)
	}
	defer chrome.Close()
	ctx, link := context.Background(), chrome.Transport // an *extension.Relay

	tab, err := link.Open(ctx, false)
	if err == nil {
		err = link.Attach(ctx, tab)
	}
	if err != nil {
		panic(err)
	}
	link.Send(ctx, transport.Command{Tab: tab, Method: "Runtime.evaluate", Params: []byte(`{"expression":"word = 'first'"}`)})
	wait := link.Send(ctx, transport.Command{Tab: tab, Method: "Runtime.evaluate", Params: []byte(`{"expression":"word"}`)})
	reply, err := wait()
	fmt.Println(string(reply), err)
	// Output: {"result":{"type":"string","value":"first"}} <nil>
}
