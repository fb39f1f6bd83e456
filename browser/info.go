package browser

import (
	"cmp"
	"context"
	"time"

	"github.com/espai/espai/internal/prompt"
	"github.com/espai/espai/internal/session"
)

// Info is the state of a tab.
type Info struct {
	ID      TabID   `json:"id"`
	URL     string  `json:"url"`
	Title   string  `json:"title"`
	Active  bool    `json:"active"`
	Loading bool    `json:"loading"`
	Frames  []Frame `json:"frames"` // all but the main one
	Dialog  *Dialog `json:"dialog,omitzero"`
	Crashed bool    `json:"crashed,omitzero"`
}

// Frame is a frame in a tab.
type Frame struct {
	ID     string `json:"id"`
	Parent string `json:"parent"`
	URL    string `json:"url"`
	Name   string `json:"name,omitzero"`
}

// Info returns the tab's state. It answers also while the page cannot, and then lists no frames.
func (t *Tab) Info(ctx context.Context) (*Info, error) {
	return session.Read(ctx, t.conn, session.NeedsSession, func(ctx context.Context) (*Info, error) {
		listed, err := t.conn.Describe(ctx)
		if err != nil {
			return nil, err
		}
		status, asked := t.conn.State.Status(), t.conn.Prompts.Since(0)
		info := &Info{
			ID: t.ID(), URL: listed.URL, Title: listed.Title, Active: listed.Active,
			Loading: status.LoadingURL() != "", Dialog: (*Dialog)(cmp.Or(status.Dialog, asked.Dialog())), Crashed: status.Crashed,
		}
		if status.Dialog != nil || status.Crashed || status.Fetching || asked != nil && asked.Type == prompt.Print {
			return info, nil
		}
		ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
		defer cancel()
		for _, f := range t.conn.Frames(ctx).List {
			info.Frames = append(info.Frames, Frame(f))
		}
		if location, err := t.conn.Page.Location(ctx); err == nil {
			info.Title, info.Loading = location.Title, info.Loading || location.ReadyState != "complete"
		}
		return info, nil
	})
}
