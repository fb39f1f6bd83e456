package espai_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"os"

	"github.com/espai/espai"
)

func Example() {
	ctx := context.Background()
	b, err := espai.Launch(ctx, nil)
	if err != nil {
		panic(err)
	}
	defer b.Close()
	tab, err := b.Open(ctx, "data:text/html,<title>Hello</title>")
	if err != nil {
		panic(err)
	}
	fmt.Println(tab.Title(ctx))
	// Output: Hello <nil>
}

func ExampleConnect() {
	ctx := context.Background()
	b, err := espai.Connect(ctx, nil)
	if err != nil {
		log.Print(err)
		return
	}
	defer b.Close()
	fmt.Println(b.Tabs(ctx))
}

func ExampleAttach() {
	ctx := context.Background()
	b, err := espai.Attach(ctx, "wss://grid.example/session", &espai.AttachOptions{
		Header: http.Header{"Authorization": {"Bearer " + os.Getenv("GRID_TOKEN")}},
	})
	if err != nil {
		log.Print(err)
		return
	}
	defer b.Close()
	fmt.Println(b.Tabs(ctx))
}
