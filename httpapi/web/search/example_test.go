package search_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"

	"github.com/espai/espai/httpapi/web/search"
)

func Example() {
	brave := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"type":"search","web":{"results":[{"title":"Tide mills","url":"https://mills.example/"}]}}`)
	}))
	defer brave.Close()

	client := search.Client{Brave: search.BraveOptions{APIKey: "key", BaseURL: brave.URL}} // with no key, DuckDuckGo answers
	answer, err := client.Search(context.Background(), search.Query{Text: "tide mills", Provider: "brave", MaxResults: 1})
	if err != nil {
		panic(err)
	}
	for _, result := range answer.Results {
		fmt.Println(result.Title, result.URL)
	}
	// Output: Tide mills https://mills.example/
}
