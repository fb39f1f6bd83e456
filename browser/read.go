package browser

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/espai/espai/browser/console"
	"github.com/espai/espai/internal/budget"
	"github.com/espai/espai/internal/protocol"
	"github.com/espai/espai/netcap"
	"github.com/espai/espai/snapshot"
)

// Read runs a function on the tab's page, with the tab attached and awake. A dialog
// or a crash ends its context, and it runs again if the debugger has to attach again.
// The methods below cover the common reads.
func Read[T any](ctx context.Context, t *Tab, read func(context.Context, *snapshot.Page) (T, error)) (T, error) {
	return reading(ctx, t, needsPage, func(ctx context.Context) (T, error) { return read(ctx, t.page) })
}

// Snapshot returns the page's outline: see [snapshot.Page.Outline].
func (t *Tab) Snapshot(ctx context.Context, options *snapshot.ReadOptions) (string, error) {
	return Read(ctx, t, func(ctx context.Context, p *snapshot.Page) (string, error) { return p.Outline(ctx, options) })
}

// Find returns the outline lines that hold text: see [snapshot.Page.Find].
func (t *Tab) Find(ctx context.Context, text string, options *snapshot.ReadOptions) (string, error) {
	return Read(ctx, t, func(ctx context.Context, p *snapshot.Page) (string, error) { return p.Find(ctx, text, options) })
}

// Text returns the visible text in the order shown.
func (t *Tab) Text(ctx context.Context, options *snapshot.ReadOptions) (string, error) {
	return Read(ctx, t, func(ctx context.Context, p *snapshot.Page) (string, error) { return p.Text(ctx, options) })
}

// HTML returns the markup as it stands now: see [snapshot.Page.HTML].
func (t *Tab) HTML(ctx context.Context, options *snapshot.ReadOptions) (string, error) {
	return Read(ctx, t, func(ctx context.Context, p *snapshot.Page) (string, error) { return p.HTML(ctx, options) })
}

// Query describes the elements that match a CSS selector: see [snapshot.Page.Query].
func (t *Tab) Query(ctx context.Context, selector string, options *snapshot.QueryOptions) (*snapshot.Matches, error) {
	return Read(ctx, t, func(ctx context.Context, p *snapshot.Page) (*snapshot.Matches, error) {
		return p.Query(ctx, selector, options)
	})
}

// Title returns the title from the live DOM.
func (t *Tab) Title(ctx context.Context) (string, error) {
	return Read(ctx, t, func(ctx context.Context, p *snapshot.Page) (string, error) {
		location, err := p.Location(ctx)
		return location.Title, err
	})
}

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

// Network returns the log of the tab's requests, which begins when espai first attaches.
func (t *Tab) Network(ctx context.Context) (*netcap.Log, error) {
	return reading(ctx, t, needsSession, func(context.Context) (*netcap.Log, error) { return t.network, nil })
}

// Console lists what the tab, its frames and its workers have logged. The first
// call gets the current page's last 1,000 lines; from then on lines outlive navigation.
func (t *Tab) Console(ctx context.Context, query *console.Query) (*console.Listing, error) {
	return reading(ctx, t, needsSession, func(ctx context.Context) (*console.Listing, error) {
		// The answer to any command comes after the lines that were logged before it.
		flushing, cancel := context.WithTimeout(ctx, 2*time.Second)
		defer cancel()
		var waits []func(any) error
		t.update(func() {
			for _, s := range t.sessions() {
				if !t.runtimeWanted {
					s.watchConsole()
				}
				if t.dialog == nil && !t.crashed {
					waits = append(waits, s.Start(flushing, "Runtime.evaluate", protocol.Params{"expression": "0"}))
				}
			}
			t.runtimeWanted = true
		})
		for _, wait := range waits {
			_ = wait(nil) // a session that is stuck or gone has no more to say
		}
		return t.console.List(ctx, query)
	})
}

func (s *session) watchConsole() {
	s.post("Runtime.enable", nil)
	s.post("Log.enable", nil)
}
