package search_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/espai/espai/httpapi/web/search"
)

func Example() {
	// With no key, DuckDuckGo answers.
	client := search.Client{Brave: search.BraveOptions{APIKey: os.Getenv("BRAVE_SEARCH_API_KEY")}}
	answer, err := client.Search(context.Background(), search.Query{Text: "tide mills", MaxResults: 3})
	if err != nil {
		log.Fatal(err)
	}
	for _, result := range answer.Results {
		fmt.Println(result.Title, result.URL)
	}
}
