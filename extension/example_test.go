package extension_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/espai/espai/extension"
)

// A native host's stdin and stdout lead to the browser that started it.
func Example() {
	ctx := context.Background()
	relay, err := extension.NewRelay(ctx, os.Stdin, os.Stdout, nil)
	if err != nil {
		log.Fatal(err)
	}
	defer relay.Close()

	tabs, err := relay.Tabs(ctx)
	log.Println(relay.About().Browser, tabs, err) // to stderr: stdout carries frames only
}

func ExampleIDOf() {
	id, err := extension.IDOf(extension.Key)
	fmt.Println(extension.Origin(id), err)
	// Output: chrome-extension://adhoffahpjbifdfalhocbdbkphfbobmk/ <nil>
}
