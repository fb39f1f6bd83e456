// Package fileguard keeps a browser's tabs out of private places on disk.
//
// It wraps the transport, which the engine's commands and outside clients' all pass.
// It refuses a command that names a private file, and a tab that shows one. A local page can
// link to other files and embed them, so in a tab that has shown one it intercepts file requests too.
package fileguard

import (
	"context"
	"errors"
	"sync"
	"time"

	cdpfetch "github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/policy"
	"github.com/espai/espai/internal/protocol"
	"github.com/espai/espai/internal/wire/link"
)

// framesLimit is how long a local page has to list its frames, when it is attached to.
const framesLimit = 2 * time.Second

// Rules are what [policy.Files] decides.
type Rules interface {
	Check(path string) error
	CheckTree(path string) error
	CheckURL(url string) error
}

// Guard is a transport that is held to Rules.
type Guard struct {
	transport.Transport
	rules   Rules
	stopped func(tab transport.TabID, frame string, why error)

	mu   sync.Mutex
	tabs map[transport.TabID]*tab
}

// tab is what is known of one debugger session.
type tab struct {
	file         string         // the URL that it shows, if that is a file's
	history      map[int]string // the files in its history, by entry
	intercepting bool
	fetch        []byte // the parameters of the driver's own Fetch.enable, if that is on
}

// New wraps t. stopped is told of each request of a page that the guard fails, with the
// frame if it was for a document. It must not block.
func New(t transport.Transport, rules Rules, stopped func(tab transport.TabID, frame string, why error)) *Guard {
	return &Guard{Transport: t, rules: rules, stopped: stopped, tabs: map[transport.TabID]*tab{}}
}

// update changes a tab's state, if it has been attached to, and returns a copy.
func (g *Guard) update(id transport.TabID, change func(*tab)) tab {
	g.mu.Lock()
	defer g.mu.Unlock()
	t := g.tabs[id]
	if t == nil {
		return tab{}
	}
	if change != nil {
		change(t)
	}
	return *t
}

// Attach implements transport.Transport. It refuses a tab that shows a private file, also in a frame.
func (g *Guard) Attach(ctx context.Context, id transport.TabID) error {
	g.mu.Lock()
	g.tabs[id] = &tab{}
	g.mu.Unlock()
	tabs, err := g.Tabs(ctx)
	if err != nil {
		return err
	}
	for _, listed := range tabs {
		if listed.ID == id && policy.IsFileURL(listed.URL) {
			return g.attachToFile(ctx, id, listed.URL)
		}
	}
	return g.Transport.Attach(ctx, id)
}

func (g *Guard) attachToFile(ctx context.Context, id transport.TabID, url string) error {
	if err := g.rules.CheckURL(url); err != nil {
		return err
	}
	if err := g.Transport.Attach(ctx, id); err != nil {
		return err
	}
	g.shows(id, url)
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), framesLimit)
	defer cancel()
	var reply struct {
		Tree frameTree `json:"frameTree"`
	}
	// A page that has crashed or is stuck must still be reached, to cure it.
	if data, err := g.Transport.Send(ctx, transport.Command{Tab: id, Method: page.GetFrameTree.Method})(); err == nil {
		_ = protocol.Unmarshal(data, &reply) // the browser's own JSON
	}
	if err := reply.Tree.check(g.rules); err != nil {
		return errors.Join(err, g.Do(ctx, id, transport.Detach))
	}
	return nil
}

type frameTree struct {
	Frame struct {
		URL    string `json:"url"`
		Parent string `json:"parentId"`
	} `json:"frame"`
	Children []frameTree `json:"childFrames"`
}

func (t frameTree) check(rules Rules) error {
	for _, child := range t.Children {
		if err := child.check(rules); err != nil {
			return err
		}
	}
	return rules.CheckURL(t.Frame.URL)
}

// Send implements transport.Transport.
func (g *Guard) Send(ctx context.Context, c transport.Command) link.Wait {
	if err := g.checkCommand(c); err != nil {
		return link.Failed(err)
	}
	switch c.Method {
	case page.Navigate.Method, page.NavigateToHistoryEntry.Method, page.Close.Method, page.HandleJavaScriptDialog.Method:
		return g.Transport.Send(ctx, c) // the ways out of a private file
	case page.GetNavigationHistory.Method:
		return g.noteHistory(c.Tab, g.Transport.Send(ctx, c))
	case cdpfetch.Enable.Method, cdpfetch.Disable.Method:
		c = g.keepIntercepting(c)
	}
	if err := g.checkTab(c.Tab); err != nil {
		return link.Failed(err)
	}
	before := g.update(c.Tab, nil).file
	wait := g.Transport.Send(ctx, c)
	return func() ([]byte, error) {
		reply, err := wait()
		if g.update(c.Tab, nil).file != before {
			if err := g.checkTab(c.Tab); err != nil {
				return nil, err
			}
		}
		return reply, err
	}
}

// checkTab refuses a tab that has come to a private file all the same, as when the user takes it there.
func (g *Guard) checkTab(id transport.TabID) error {
	if file := g.update(id, nil).file; file != "" {
		return g.rules.CheckURL(file)
	}
	return nil
}

// Listen implements transport.Transport.
func (g *Guard) Listen(handle func(transport.Event)) {
	g.Transport.Listen(func(event transport.Event) {
		switch e := event.(type) {
		case transport.Message:
			if g.consumes(e) {
				return
			}
		case transport.Navigated: // all that is heard of a driver that leaves the Page domain off
			if policy.IsFileURL(e.URL) {
				g.intercept(e.Tab)
			}
		case transport.Closed:
			g.mu.Lock()
			delete(g.tabs, e.Tab)
			g.mu.Unlock()
		}
		handle(event)
	})
}

// consumes reports whether an event is not for the driver.
func (g *Guard) consumes(m transport.Message) bool {
	switch m.Method {
	case page.FrameNavigated.Method:
		var e frameTree
		if m.Session == "" && protocol.Unmarshal(m.Params, &e) == nil && e.Frame.Parent == "" {
			g.shows(m.Tab, e.Frame.URL)
		}
	case cdpfetch.RequestPaused.Method:
		return m.Session == "" && g.answers(m)
	case page.ScreencastFrame.Method, runtime.ConsoleAPICalled.Method, runtime.ExceptionThrown.Method, runtime.BindingCalled.Method:
		return g.checkTab(m.Tab) != nil
	}
	return false
}

func (g *Guard) shows(id transport.TabID, url string) {
	if !policy.IsFileURL(url) {
		url = ""
	}
	if g.update(id, func(t *tab) { t.file = url }); url != "" {
		g.intercept(id)
	}
}
