package command

import (
	"context"
	"fmt"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/internal/budget"
)

type clipboardArgs struct {
	Max *int `json:"max,omitzero" jsonschema:"at most this many bytes; 0 is all, and the default 16 KB"`
}

type copied struct {
	Text string `json:"text"`
	Note string `json:"note,omitzero"`
}

func clipboardRows() Table {
	return Table{OnTab(Spec{
		Name: "clipboard", Group: groupInput, ReadOnly: true, Summary: "Gives the text that an action last copied.",
		Help: "Copy, cut and paste keys, and a page's Copy button, use a clipboard of espai's own, which all tabs share. It is never the user's.",
	}, func(_ context.Context, tab *browser.Tab, a clipboardArgs) (copied, error) {
		text, limit := tab.Clipboard(), budget.Default
		if a.Max != nil {
			limit = *a.Max
		}
		if limit <= 0 || len(text) <= limit {
			return copied{Text: text}, nil
		}
		return copied{budget.Clip(text, limit), fmt.Sprintf("cut short: max=0 gets all %d bytes", len(text))}, nil
	})}
}
