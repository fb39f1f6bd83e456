package command

import (
	"fmt"

	"github.com/espai/espai/internal/budget"
	"github.com/espai/espai/internal/protocol"
)

type pageArgs struct {
	Since int `json:"since,omitzero" jsonschema:"skip this many"`
	Limit int `json:"limit,omitzero" jsonschema:"at most this many; by default as many as fit in 16 KB"`
}

// Page is a part of a list.
type Page[T any] struct {
	Items []T    `json:"items"`
	More  int    `json:"more"` // later items that were left out
	Note  string `json:"note,omitzero"`
}

// pageOf gives at least one item, whatever its size.
func pageOf[T any](items []T, a pageArgs) *Page[T] {
	items = items[min(a.Since, len(items)):]
	page := &Page[T]{Items: []T{}}
	size := 0
	for i, item := range items {
		encoded, _ := protocol.Marshal(item) // the reply reports what does not encode
		if size += len(encoded) + 1; i > 0 && (i == a.Limit || a.Limit == 0 && size > budget.Default-budget.Least) {
			page.More, page.Note = len(items)-i, fmt.Sprintf("since=%d gets the next ones", a.Since+i)
			break
		}
		page.Items = append(page.Items, item)
	}
	return page
}
