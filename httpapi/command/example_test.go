package command_test

import (
	"context"
	"fmt"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/httpapi/command"
)

// A host adds a row of its own. The route and the checks on its arguments follow from it.
func Example() {
	type args struct {
		Prefix string `json:"prefix" jsonschema:"what to put before the title"`
	}
	label := command.OnTab(command.Spec{Name: "label", Summary: "Labels a tab.", ReadOnly: true},
		func(ctx context.Context, tab *browser.Tab, a args) (string, error) {
			title, err := tab.Title(ctx)
			return a.Prefix + title, err
		})
	fmt.Println(label.Route)

	_, err := label.Prepare(map[string]any{"prefx": "Tab: "})
	fmt.Println(err)
	// Output:
	// GET /tabs/{id}/label
	// there is no argument "prefx"; the nearest is "prefix"; GET /help/label lists the arguments
}
