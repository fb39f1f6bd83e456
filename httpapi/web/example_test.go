package web_test

import (
	"fmt"
	"slices"

	"github.com/espai/espai/httpapi/command"
	"github.com/espai/espai/httpapi/web"
	"github.com/espai/espai/httpapi/web/fetch"
)

func Example() {
	rows := web.Commands(&web.Options{
		Fetch: func() (*fetch.Client, error) { return &fetch.Client{PublicOnly: true}, nil },
	})
	table := slices.Concat(command.Core(), rows) // for httpapi.Options.Commands
	for _, c := range table[len(table)-len(rows):] {
		fmt.Println(c.Route)
	}
	// Output:
	// GET /tabs/{id}/markdown
	// POST /fetch
	// POST /search
}
