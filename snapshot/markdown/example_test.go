package markdown_test

import (
	"context"
	"fmt"
	"log"

	"github.com/espai/espai/snapshot/markdown"
)

func Example() {
	const page = `<title>Tea</title><p>Steep it for <b>three</b> minutes. <a href="/green">Green tea</a> needs less.`
	doc, err := markdown.FromHTML(context.Background(), page, "https://tea.example/black", nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(doc.Text)
	// Output:
	// # Tea
	//
	// Steep it for **three** minutes. [Green tea](https://tea.example/green) needs less.
}
