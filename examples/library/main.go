// Command library drives a browser from Go: it opens a page, reads its outline,
// and adds two items to a list.
//
//	go run ./examples/library [browser flags]
//
// With espai.Connect in place of espai.Launch, it runs in the browser that you are logged into.
package main

import (
	"context"
	"fmt"
	"log"
	"net/url"
	"os"

	"github.com/espai/espai"
	"github.com/espai/espai/browser"
	"github.com/espai/espai/snapshot"
)

const page = `<title>Shopping</title>
<form onsubmit="list.append(Object.assign(document.createElement('li'), {textContent: item.value})); this.reset(); return false">
  <input id=item aria-label="Item"> <button>Add</button>
</form>
<ul id=list></ul>`

func main() {
	if err := run(context.Background(), os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, flags []string) error {
	b, err := espai.Launch(ctx, &espai.LaunchOptions{Flags: flags})
	if err != nil {
		return err
	}
	defer b.Close()

	tab, err := b.Open(ctx, "data:text/html,"+url.PathEscape(page))
	if err != nil {
		return err
	}
	outline, err := tab.Snapshot(ctx, nil)
	if err != nil {
		return err
	}
	fmt.Print(outline)

	for _, item := range []string{"leeks", "rye bread"} {
		result, err := tab.Type(ctx, snapshot.Named("textbox", "Item"), item, &browser.TypeOptions{Submit: true})
		if err != nil {
			return err
		}
		fmt.Println(result.Changes)
	}
	return nil
}
