package proof_test

import (
	"context"
	"fmt"
	"log"

	"github.com/espai/espai"
	"github.com/espai/espai/browser/proof"
)

func Example() {
	ctx := context.Background()
	b, err := espai.Launch(ctx, nil)
	if err != nil {
		log.Fatal(err)
	}
	defer b.Close()
	tab, err := b.Open(ctx, "https://shop.example/search")
	if err != nil {
		log.Panic(err)
	}
	scouted, err := proof.Scout(ctx, tab, nil)
	if err != nil {
		log.Panic(err)
	}
	evidence, err := proof.Run(ctx, tab, scouted.Specs[0], &proof.Options{Args: map[string]any{"query": "tea"}, Confirm: true})
	if err != nil {
		log.Panic(err)
	}
	fmt.Println(evidence.Status)
}

func ExampleParse() {
	_, err := proof.Parse([]byte(`{"version": "v0", "name": "leave", "target": {"url": "https://shop.example/"},
		"act": [{"op": "clik", "target": {"role": "link", "name": "Sign out"}}]}`))
	fmt.Println(err)
	// Output: the spec's act[0].op (line 2) cannot be "clik"; the nearest is "click", of check, click, exec, fill, read, select, submit
}
