package command_test

import (
	"context"
	"fmt"

	"github.com/espai/espai/httpapi/command"
)

// Every step is checked before the first runs, so this batch never needs its browser.
func ExampleTable_Batch() {
	_, err := command.Core().Batch(context.Background(), nil, []command.Step{
		{Command: "open", Args: map[string]any{"url": "https://example.com"}},
		{Command: "click", Args: map[string]any{"nme": "More"}},
	})
	fmt.Println(err)
	// Output: step 1: there is no argument "nme"; the nearest is "name"; GET /help/click lists the arguments; no step was run
}
