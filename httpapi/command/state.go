package command

import (
	"context"
	"os"
	"path/filepath"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/browser/storage"
	"github.com/espai/espai/internal/fault"
)

type stateArgs struct {
	Path  string  `json:"path"           jsonschema:"an absolute path on this machine"`
	Sites Strings `json:"sites,omitzero" jsonschema:"required: origins, such as https://example.com; at most 50"`
}

func (a stateArgs) Validate() error {
	if !filepath.IsAbs(a.Path) {
		return fault.BadRequest.Errorf("the path must be absolute, since the host has a working directory of its own")
	}
	return nil
}

type saved struct {
	Path    string `json:"path"`
	Cookies int    `json:"cookies"`
	Origins int    `json:"origins"` // that have local storage
}

func stateRows() Table {
	return Table{
		OnTab(Spec{
			Name: "state_save", Group: groupStorage,
			Summary: "Saves the named sites' cookies and local storage to a file, as Playwright's storageState.",
			Help:    "The file holds the user's logins, so only its owner can read it. It replaces an earlier state, but no other file.",
		}, saveState),

		OnTab(Spec{
			Name: "state_load", Group: groupStorage,
			Summary: "Adds the named sites' cookies and local storage from a storageState file to the browser's.",
			Help:    "The whole file is checked first. The tab stays where it is; a page that is open needs a reload. Without sites, the error lists those in the file.",
		}, func(ctx context.Context, tab *browser.Tab, a stateArgs) (*storage.Loaded, error) {
			if err := tab.CheckFile(a.Path); err != nil {
				return nil, err
			}
			state, err := storage.ReadFile(a.Path)
			if err != nil {
				return nil, err
			}
			return storage.Load(ctx, tab, browser.Visit(tab), state, a.Sites...)
		}),
	}
}

func saveState(ctx context.Context, tab *browser.Tab, a stateArgs) (saved, error) {
	if err := tab.CheckFile(a.Path); err != nil {
		return saved{}, err
	}
	if info, err := os.Stat(a.Path); err == nil && (info.Size() > 0 || !info.Mode().IsRegular()) {
		if _, err := storage.ReadFile(a.Path); err != nil {
			return saved{}, fault.BadValue.Errorf("%s exists and is not a storageState, so it was left alone; choose another path", a.Path)
		}
	}
	state, err := storage.Save(ctx, tab, browser.Visit(tab), a.Sites...)
	if err != nil {
		return saved{}, err
	}
	return saved{a.Path, len(state.Cookies), len(state.Origins)}, state.WriteFile(a.Path)
}
