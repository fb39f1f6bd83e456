package browser

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/chromedp/cdproto/cdp"

	"github.com/espai/espai/browser/webmcp"
	"github.com/espai/espai/internal/session"
)

// PageTools lists the WebMCP tools of a tab's page and its frames.
func PageTools(ctx context.Context, t *Tab) ([]webmcp.Tool, error) {
	return session.Do(ctx, t.conn, session.NeedsPage, t.pageTools)
}

// CallPageTool runs one of them in the tab's queue of actions. frame may be empty unless several have that name.
func CallPageTool(ctx context.Context, t *Tab, name, frame string, input map[string]any) (json.RawMessage, error) {
	return session.Do(ctx, t.conn, session.NeedsPage, func(ctx context.Context) (json.RawMessage, error) {
		done, err := t.actor.Queue(ctx)
		if err != nil {
			return nil, err
		}
		defer done()
		defer t.conn.KeepAwake()()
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
	var sessions []cdp.Session
	for _, s := range t.conn.Sessions() {
		if s.Frame != "" {
			sessions = append(sessions, s)
		}
	}
	tools, err := webmcp.Tools(ctx, t.conn.Root, sessions...)
	if !t.conn.Host.Sites.AreSet() || len(tools) == 0 {
		return tools, err
	}
	frames := t.conn.Frames(ctx)
	return slices.DeleteFunc(tools, func(tool webmcp.Tool) bool { return frames.Owners[tool.Frame] == nil || frames.IsBlocked(tool.Frame) }), err
}
