package browser

import (
	"context"
	"slices"
)

// Window is one of the browser's windows.
type Window struct {
	ID     int     `json:"id"`
	Tabs   []TabID `json:"tabs"`
	Active TabID   `json:"active,omitzero"` // the tab in front, if that is known
}

// Windows lists the windows that hold tabs. It attaches to nothing.
func (b *Browser) Windows(ctx context.Context) ([]Window, error) {
	tabs, err := b.Tabs(ctx)
	var windows []Window
	for _, tab := range tabs {
		i := slices.IndexFunc(windows, func(w Window) bool { return w.ID == tab.Window })
		if i < 0 {
			i, windows = len(windows), append(windows, Window{ID: tab.Window})
		}
		if windows[i].Tabs = append(windows[i].Tabs, tab.ID); tab.Active {
			windows[i].Active = tab.ID
		}
	}
	return windows, err
}
