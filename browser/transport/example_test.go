package transport_test

import (
	"context"
	"log"
	"os"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/extension"
)

// Commands keep their order, so several can be on their way at once.
func Example() {
	ctx := context.Background()
	link, err := extension.NewRelay(ctx, os.Stdin, os.Stdout, nil) // in a native host, which the browser has started
	if err != nil {
		panic(err)
	}
	defer link.Close()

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
	log.Println(string(reply), err) // {"result":{"type":"string","value":"first"}} <nil>
}
