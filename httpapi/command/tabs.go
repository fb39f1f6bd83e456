package command

import (
	"cmp"
	"context"
	"time"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/fault"
)

// Opened is the result of open.
type Opened struct {
	ID              browser.TabID `json:"id"`
	*browser.Result `json:",inline"`
}

type openArgs struct {
	URL    string `json:"url,omitzero"`
	Active bool   `json:"active,omitzero" jsonschema:"open it in front, which takes the user's focus"`
	outlineArg
}

func (a openArgs) Validate() error { return cmp.Or(checkURL(a.URL), a.validate()) }

func checkURL(url string) error {
	if url == "" {
		return nil
	}
	return browser.CheckURL(url)
}

type navigateArgs struct {
	URL     string `json:"url,omitzero"`
	Back    bool   `json:"back,omitzero"`
	Forward bool   `json:"forward,omitzero"`
	Reload  bool   `json:"reload,omitzero"`
	outlineArg
}

func (a navigateArgs) Validate() error {
	if count(a.URL != "", a.Back, a.Forward, a.Reload) != 1 {
		return fault.BadRequest.Errorf("give exactly one of url, back, forward and reload")
	}
	return cmp.Or(checkURL(a.URL), a.validate())
}

func count(flags ...bool) (n int) {
	for _, flag := range flags {
		if flag {
			n++
		}
	}
	return n
}

type closeArgs struct {
	Force bool `json:"force,omitzero" jsonschema:"do not ask the page, whatever is unsaved there"`
}

type eventsArgs struct {
	Since int     `json:"since,omitzero" jsonschema:"the next of the last reply"`
	Wait  float64 `json:"wait,omitzero"  jsonschema:"seconds to wait if there are none yet, at most 300"`
}

func (a eventsArgs) Validate() error {
	if a.Wait < 0 || a.Wait > 300 {
		return fault.BadRequest.Errorf("wait is in seconds, from 0 to 300")
	}
	return nil
}

func tabRows() Table {
	rows := commonTabRows()
	step := func(name, summary string) *Command {
		return rows.row("navigate").With(Spec{Name: name, Group: groupTabs, Navigates: true, Summary: summary, Help: "It waits as navigate does."},
			fixing(name, true, "url", "back", "forward", "reload"))
	}
	return append(rows,
		step("back", "Goes back one page."),
		step("forward", "Goes forward one page."),
		step("reload", "Loads the page again, also one that has crashed."),

		OnTab(Spec{
			Name: "stop", Group: groupTabs, Navigates: true, Summary: "Stops the tab's loading.",
			Help: "It does not queue, so a navigate that still waits for its page fails.",
		}, func(ctx context.Context, tab *browser.Tab, _ None) (Acted, error) {
			return Report(browser.Stop(ctx, tab))
		}),

		OnTab(Spec{
			Name: "activate", Group: groupTabs, Summary: "Brings a tab to the front.",
			Help: "That takes the user's focus, and no command needs it.",
		}, func(ctx context.Context, tab *browser.Tab, _ None) (OK, error) { return Done(tab.Activate(ctx)) }),

		OnBrowser(Spec{Name: "windows", Group: groupTabs, ReadOnly: true, Summary: "Lists the windows, each with its tabs and the one in front."},
			func(ctx context.Context, b *browser.Browser, _ None) ([]browser.Window, error) { return b.Windows(ctx) }),

		OnTab(Spec{
			Name: "frames", Group: groupTabs, ReadOnly: true, Summary: "Lists the tab's frames but the main one: id, parent, url, name.",
			Help: "Only eval needs a frame: outlines and targets reach into all of them. A page that cannot answer lists none, and info says why.",
		}, func(ctx context.Context, tab *browser.Tab, _ None) (items[browser.Frame], error) {
			info, err := tab.Info(ctx)
			if err != nil {
				return items[browser.Frame]{}, err
			}
			return items[browser.Frame]{info.Frames}, nil
		}),

		OnTab(Spec{
			Name: "downloads", Group: groupTabs, ReadOnly: true, Summary: "Lists the tab's last 100 downloads since espai first used it.",
			Help: "One that has ended has a path or an error.",
		}, func(_ context.Context, tab *browser.Tab, _ None) (items[browser.Download], error) {
			return items[browser.Download]{browser.Downloads(tab)}, nil
		}),
		OnTab(Spec{
			Name: "release", Group: groupTabs,
			Summary: "Gives a tab back to its user: detaches, and ends its routes, emulation, permissions, init scripts and trace.",
			Help:    "The page stays as it is. The next call attaches again; take a new snapshot for refs.",
		}, func(ctx context.Context, tab *browser.Tab, _ None) (OK, error) { return Done(tab.Release(ctx)) }),
	)
}

func commonTabRows() Table {
	return Table{
		OnBrowser(Spec{
			Name: "tabs", Group: groupTabs, ReadOnly: true, Example: "-",
			Summary: "Lists the open tabs: id, url, title, window, active.",
		}, func(ctx context.Context, b *browser.Browser, _ None) ([]transport.Tab, error) { return b.Tabs(ctx) }),

		OnBrowser(Spec{
			Name: "open", Group: groupTabs, Route: "POST /tabs", Example: `{"url":"https://example.com"}`,
			Summary: "Opens a tab in the background, and returns its id and, once loaded, its short outline.",
			Help:    "Its requests are captured from the first. If the page cannot be loaded, the tab is closed again.",
		}, func(ctx context.Context, b *browser.Browser, a openArgs) (Opened, error) {
			tab, result, err := b.OpenTab(ctx, a.URL, &browser.OpenOptions{Active: a.Active})
			if err != nil {
				return Opened{}, err
			}
			a.addOutline(ctx, tab, result)
			return Opened{tab.ID(), result}, nil
		}),

		OnTab(Spec{
			Name: "navigate", Group: groupTabs, Navigates: true, Example: `{"url":"…"}`,
			Summary: `Loads a page; or {"back":true}, "forward", "reload". An HTTP error page is a success with its status.`,
			Help:    "It returns at the load event, or 3 s after DOMContentLoaded if the page stays loading.",
		}, navigate),

		OnTab(Spec{
			Name: "close", Group: groupTabs, Navigates: true, Route: "DELETE /tabs/{id}", Example: "-",
			Summary: "Closes a tab. If the page asks first, that is dialog_open, unless force=1.",
		}, func(ctx context.Context, tab *browser.Tab, a closeArgs) (OK, error) {
			return Done(tab.Close(ctx, &browser.CloseOptions{Force: a.Force}))
		}),

		OnTab(Spec{
			Name: "info", Group: groupTabs, Route: "GET /tabs/{id}", ReadOnly: true, Example: "-",
			Summary: "Gives url, title, loading, frames and any open dialog.",
		}, func(ctx context.Context, tab *browser.Tab, _ None) (*browser.Info, error) { return tab.Info(ctx) }),

		OnBrowser(Spec{
			Name: "events", Group: groupTabs, ReadOnly: true, Example: "since=0&wait=30",
			Summary: "Long poll on tabs opened, navigated and closed, dialogs and downloads.",
			Help:    "The last 1,000 are held; dropped counts those that were missed. Dialogs and downloads are seen only in tabs that espai has used.",
		}, func(ctx context.Context, b *browser.Browser, a eventsArgs) (*browser.Events, error) {
			ctx, cancel := context.WithTimeout(ctx, time.Duration(a.Wait*float64(time.Second)))
			defer cancel()
			return b.Events(ctx, a.Since)
		}),
	}
}

func navigate(ctx context.Context, tab *browser.Tab, a navigateArgs) (Acted, error) {
	var result *browser.Result
	var err error
	switch {
	case a.Back:
		result, err = tab.Go(ctx, -1)
	case a.Forward:
		result, err = tab.Go(ctx, 1)
	case a.Reload:
		result, err = tab.Reload(ctx)
	default:
		result, err = tab.Navigate(ctx, a.URL)
	}
	if err == nil {
		a.addOutline(ctx, tab, result)
	}
	return Report(result, err)
}
