package browser

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/espai/espai/internal/budget"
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
	return reading(ctx, t, needsSession, func(ctx context.Context) (*Info, error) {
		listed, err := t.browser.describe(ctx, t.id)
		if err != nil {
			return nil, err
		}
		info := &Info{ID: t.id, URL: listed.URL, Title: listed.Title, Active: listed.Active}
		var sessions []*session
		stalled := false
		t.update(func() {
			info.Loading, info.Dialog, info.Crashed, sessions = t.loadingURL() != "", t.dialog, t.crashed, t.sessions()
			stalled = t.dialog != nil || t.crashed || t.frame(t.mainFrame).phase == started
		})
		if stalled {
			return info, nil
		}
		ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
		defer cancel()
		info.Frames, _ = t.frameList(ctx, sessions)
		if location, err := t.page.Location(ctx); err == nil {
			info.Title, info.Loading = location.Title, info.Loading || location.ReadyState != "complete"
		}
		return info, nil
	})
}

// frameList joins the sessions' frame trees, each of which leaves out the frames in other processes.
// owners has the session of each frame.
func (t *Tab) frameList(ctx context.Context, sessions []*session) (frames []Frame, owners map[string]*session) {
	type tree struct {
		Frame struct {
			ID     string `json:"id"`
			Parent string `json:"parentId"`
			URL    string `json:"url"`
			Name   string `json:"name"`
		} `json:"frame"`
		Children []tree `json:"childFrames"`
	}
	sessions = slices.DeleteFunc(sessions, func(s *session) bool { return s != t.root && s.frame == "" })
	slices.SortFunc(sessions, func(a, b *session) int { return cmp.Compare(a.frame, b.frame) })
	waits := make([]func(any) error, len(sessions))
	for i, s := range sessions {
		waits[i] = s.Start(ctx, "Page.getFrameTree", nil)
	}
	owners = map[string]*session{}
	var add func(tree, *session)
	add = func(node tree, s *session) {
		owners[node.Frame.ID] = s
		if f := Frame(node.Frame); f.Parent != "" {
			f.URL = budget.Clip(t.browser.sites.shown(f.URL), 300)
			frames = append(frames, f)
		}
		for _, child := range node.Children {
			add(child, s)
		}
	}
	for i, wait := range waits {
		var reply struct {
			Tree tree `json:"frameTree"`
		}
		if wait(&reply) == nil {
			add(reply.Tree, sessions[i])
		}
	}
	return withhold(frames), owners
}
