package proof_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"

	"github.com/espai/espai"
	"github.com/espai/espai/browser/proof"
)

func Example() {
	ctx := context.Background()
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!doctype html><form role=search onsubmit="found.value = 'Found ' + query.value; return false">
		<input type=search name=query aria-label=Query><button>Search</button><output id=found></output></form>`)
	}))
	defer site.Close()
	b, err := espai.Launch(ctx, nil)
	if err != nil {
		panic(err)
	}
	defer b.Close()
	tab, err := b.Open(ctx, site.URL)
	if err != nil {
		panic(err)
	}

	scouted, err := proof.Scout(ctx, tab, nil)
	if err != nil {
		panic(err)
	}
	spec := scouted.Specs[0]
	spec.Assert = append(spec.Assert, proof.Assertion{Kind: "textPresent", Value: "Found tea"})
	evidence, err := proof.Run(ctx, tab, spec, &proof.Options{Args: map[string]any{"query": "tea"}, Confirm: true})
	if err != nil {
		panic(err)
	}
	fmt.Println(evidence.Status)
	// Output: pass
}

func ExampleParse() {
	_, err := proof.Parse([]byte(`{"version": "v0", "name": "leave", "target": {"url": "https://shop.example/"},
		"act": [{"op": "clik", "target": {"role": "link", "name": "Sign out"}}]}`))
	fmt.Println(err)
	// Output: the spec's act[0].op (line 2) cannot be "clik"; the nearest is "click", of check, click, dialog, drag, exec, fill, go, key, navigate, read, reload, replace, select, select_text, submit, tab, type, upload, wait
}
