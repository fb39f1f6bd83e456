package browser

import (
	"context"
	"encoding/json"

	"github.com/chromedp/cdproto/cdp"

	"github.com/espai/espai/browser/webmcp"
)

// PageTools lists the WebMCP tools of a tab's page and its frames.
func PageTools(ctx context.Context, t *Tab) ([]webmcp.Tool, error) {
	return using(ctx, t, needsPage, t.pageTools)
}

// CallPageTool runs one of them in the tab's queue of actions. frame may be empty unless several have that name.
func CallPageTool(ctx context.Context, t *Tab, name, frame string, input map[string]any) (json.RawMessage, error) {
	return using(ctx, t, needsPage, func(ctx context.Context) (json.RawMessage, error) {
		done, err := take(ctx, t.actionTurn)
		if err != nil {
			return nil, err
		}
		defer done()
		defer t.keepAwake()()
		tools, err := t.pageTools(ctx)
		if err != nil {
			return nil, err
		}
		tool, err := webmcp.Find(tools, name, frame)
		if err != nil {
			return nil, err
		}
		return tool.Call(ctx, input)
	})
}

func (t *Tab) pageTools(ctx context.Context) ([]webmcp.Tool, error) {
	var frames []cdp.Session
	for _, s := range get(t, t.sessions) {
		if s.frame != "" {
			frames = append(frames, s)
		}
	}
	tools, err := webmcp.Tools(ctx, t.root, frames...)
	return t.withoutBlockedTools(ctx, tools), err
}
