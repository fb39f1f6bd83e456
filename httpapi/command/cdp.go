package command

import (
	"context"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/internal/protocol"
)

type cdpArgs struct {
	Method  string         `json:"method"           jsonschema:"Domain.name"`
	Params  map[string]any `json:"params,omitzero"`
	Session string         `json:"session,omitzero" jsonschema:"a cross-site frame's or a worker's, as its events give it"`
}

func cdpRows() Table {
	return Table{OnTab(Spec{
		Name: "cdp", Group: groupWait, Example: `{"method":"Page.getLayoutMetrics","params":{}}`,
		Summary: "Runs any DevTools protocol method.",
		Help: "It returns the method's result. The browser's refusal is a 400 or a 422 with its message; through the extension it refuses " +
			"Browser.* and most of Target.*. The session is espai's own, so do not disable Page or Network, or change auto-attach.",
	}, runCDP)}
}

func runCDP(ctx context.Context, tab *browser.Tab, a cdpArgs) (map[string]any, error) {
	params, err := protocol.Marshal(a.Params)
	if err != nil {
		return nil, err
	}
	raw, err := browser.Raw(ctx, tab, a.Session, a.Method, params)
	if err != nil {
		return nil, err
	}
	var result map[string]any
	err = protocol.Unmarshal(raw, &result)
	return result, err
}
