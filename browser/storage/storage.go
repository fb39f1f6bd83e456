// Package storage reads and changes one site's cookies, local storage and session
// storage, and saves and loads them as Playwright's storageState.
//
// A site is an origin, such as https://example.com. Its cookies are those that the
// browser would send to its host on some path: the host's own and its parent
// domains', but no subdomain's. Cookies can be reached through any session, and the
// two storages only through one whose page is on the origin.
//
// Values are secrets. This package returns them as they are.
//
// Match its errors with errors.Is and browser.ErrBadValue, browser.ErrNotApplied or
// browser.ErrTooLarge.
package storage

import (
	"context"
	_ "embed" // for the script
	"encoding/json"
	"errors"

	"github.com/chromedp/cdproto/cdp"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/origin"
	"github.com/espai/espai/internal/protocol"
)

// Errors to be matched with errors.Is.
var (
	// ErrElsewhere means that the session's page is not on the origin. Nothing was changed.
	ErrElsewhere = fault.BadValue.Errorf("the tab is not on that origin")
)

//go:embed storage.js
var script string

// Area is one of an origin's two storages.
type Area string

// The areas.
const (
	Local   Area = "localStorage"
	Session Area = "sessionStorage" // each tab has its own
)

// Item is an entry in an area.
type Item struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Items returns what an area holds, by name.
func Items(ctx context.Context, s cdp.Session, site string, area Area) (items []Item, err error) {
	result, err := run(ctx, s, site, area, "get", nil)
	if err == nil {
		err = protocol.Unmarshal(result, &items)
	}
	return items, err
}

// Set stores all the items or, if they do not fit, none.
func Set(ctx context.Context, s cdp.Session, site string, area Area, items ...Item) error {
	_, err := run(ctx, s, site, area, "set", items)
	return err
}

// Delete removes the items with these names, and returns how many there were.
func Delete(ctx context.Context, s cdp.Session, site string, area Area, names ...string) (int, error) {
	return count(run(ctx, s, site, area, "delete", names))
}

// Clear removes every item, and returns how many there were.
func Clear(ctx context.Context, s cdp.Session, site string, area Area) (int, error) {
	return count(run(ctx, s, site, area, "clear", nil))
}

func count(result json.RawMessage, err error) (n int, _ error) {
	if err == nil {
		err = json.Unmarshal(result, &n)
	}
	return n, err
}

// run passes JSON as text both ways, so that a value with half a surrogate pair,
// as compressed ones have, can be saved and loaded unharmed.
func run(ctx context.Context, s cdp.Session, site string, area Area, action string, input any) (json.RawMessage, error) {
	site, err := origin.Parse(site)
	if err != nil {
		return nil, err
	}
	if area != Local && area != Session {
		return nil, fault.BadValue.Errorf("there is no storage area %.40q", area)
	}
	encoded, err := json.Marshal(input)
	if err != nil {
		return nil, err
	}
	var reply struct {
		Result    string `json:"result"`
		Elsewhere bool   `json:"elsewhere"`
	}
	err = protocol.CallIsolated(ctx, s, script, protocol.Params{"origin": site, "area": area, "action": action, "input": string(encoded)}, &reply)
	switch {
	case errors.Is(err, fault.ScriptError):
		return nil, fault.NotApplied.Errorf("the %s of %s is as it was, since the browser refused: %w", area, site, err)
	case reply.Elsewhere:
		return nil, ErrElsewhere
	}
	return json.RawMessage(reply.Result), err
}
