package storage

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/origin"
	"github.com/espai/espai/internal/safefile"
)

// Limits on a state.
const (
	MaxStateBytes = 64 << 20
	MaxSites      = 50
)

// State is cookies and local storage, as Playwright's storageState has them.
type State struct {
	Cookies []Cookie      `json:"cookies"`
	Origins []OriginState `json:"origins"`
}

// OriginState is one origin's local storage.
type OriginState struct {
	Origin string `json:"origin"`
	// LocalStorage is a list of [Item]. It stays JSON, since a Go string cannot hold every value.
	LocalStorage json.RawMessage `json:"localStorage"`
	// IndexedDB is what Playwright may have saved of it. It is not loaded.
	IndexedDB json.RawMessage `json:"indexedDB,omitempty"`
}

// Visit runs work on a session whose page is on an origin. browser.Visit makes one for a tab.
type Visit func(ctx context.Context, origin string, work func(context.Context, cdp.Session) error) error

func originsOf(sites []string) ([]string, error) {
	if len(sites) == 0 || len(sites) > MaxSites {
		return nil, fault.BadValue.Errorf("name from 1 to %d sites, such as https://example.com; nothing was changed", MaxSites)
	}
	origins := map[string]bool{}
	for _, site := range sites {
		site, err := origin.Parse(site)
		if err != nil {
			return nil, err
		}
		origins[site] = true
	}
	return slices.Sorted(maps.Keys(origins)), nil
}

// Save returns the state of these sites, and of no other.
func Save(ctx context.Context, s cdp.Session, visit Visit, sites ...string) (*State, error) {
	origins, err := originsOf(sites)
	if err != nil {
		return nil, err
	}
	state := &State{Origins: []OriginState{}}
	if state.Cookies, err = Cookies(ctx, s, origins...); err != nil {
		return nil, err
	}
	for _, site := range origins {
		err := visit(ctx, site, func(ctx context.Context, s cdp.Session) error {
			items, err := run(ctx, s, site, Local, "get", nil)
			if err == nil && string(items) != "[]" {
				state.Origins = append(state.Origins, OriginState{Origin: site, LocalStorage: items})
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return state, nil
}

// Loaded says what [Load] did.
type Loaded struct {
	Cookies int `json:"cookies"`
	Origins int `json:"origins"`
	// Skipped names what the state holds besides: other sites, expired cookies, IndexedDB.
	Skipped []string `json:"skipped,omitempty"`
}

// Load adds a state's cookies and local storage for these sites to what the browser
// has. It checks the whole state first, and changes nothing if that is not valid.
func Load(ctx context.Context, s cdp.Session, visit Visit, state *State, sites ...string) (*Loaded, error) {
	if err := state.check(); err != nil {
		return nil, err
	}
	origins, err := originsOf(sites)
	if err != nil {
		return nil, fmt.Errorf("%w. The state has %.1000s", err, strings.Join(state.sites(), ", "))
	}
	named, skipped := state.only(origins)
	if len(named.Cookies)+len(named.Origins) == 0 {
		return nil, fault.NoMatch.Errorf("the state has nothing to load for those sites; it has %.1000s", strings.Join(skipped, ", "))
	}
	if err := setCookies(ctx, s, named.Cookies); err != nil {
		return nil, err
	}
	for i, o := range named.Origins {
		err := visit(ctx, o.Origin, func(ctx context.Context, s cdp.Session) error {
			_, err := run(ctx, s, o.Origin, Local, "set", o.LocalStorage)
			return err
		})
		if err != nil {
			return nil, fmt.Errorf("loaded the cookies and %d of %d origins, then: %w", i, len(named.Origins), err)
		}
	}
	return &Loaded{len(named.Cookies), len(named.Origins), skipped[:min(len(skipped), MaxSites)]}, nil
}

// only returns the part of a valid state that can be loaded for some origins, and names the rest.
func (state *State) only(origins []string) (named State, skipped []string) {
	hosts, _ := hostsOf(origins) // they have been parsed
	for _, c := range state.Cookies {
		switch {
		case !slices.ContainsFunc(hosts, c.sentTo):
			skipped = append(skipped, "cookies of "+c.Domain)
		case c.expired():
			skipped = append(skipped, "an expired cookie of "+c.Domain)
		default:
			named.Cookies = append(named.Cookies, c.loadable())
		}
	}
	for _, o := range state.Origins {
		if o.Origin, _ = origin.Parse(o.Origin); !slices.Contains(origins, o.Origin) {
			skipped = append(skipped, "storage of "+o.Origin)
			continue
		}
		if named.Origins = append(named.Origins, o); len(o.IndexedDB) > len("[]") {
			skipped = append(skipped, "IndexedDB of "+o.Origin)
		}
	}
	slices.Sort(skipped)
	return named, slices.Compact(skipped)
}

// loadable allows for other browsers, which save None for a cookie that named no SameSite.
func (c Cookie) loadable() Cookie {
	if c.SameSite == "None" && !c.Secure {
		c.SameSite = ""
	}
	return c
}

func (state *State) sites() []string {
	_, all := state.only(nil)
	return all
}

func (state *State) check() error {
	if state.Cookies == nil && state.Origins == nil {
		return fault.BadValue.Errorf(`a storageState has "cookies" and "origins", and this has neither; nothing was changed`)
	}
	for i, c := range state.Cookies {
		if err := c.loadable().check(); err != nil {
			return fmt.Errorf("cookies[%d]: %w", i, err)
		}
	}
	for i, o := range state.Origins {
		if _, err := origin.Parse(o.Origin); err != nil {
			return fmt.Errorf("origins[%d]: %w", i, err)
		}
		var items []map[string]any
		lacksText := func(item map[string]any) bool {
			_, hasName := item["name"].(string)
			_, hasValue := item["value"].(string)
			return !hasName || !hasValue
		}
		if json.Unmarshal(o.LocalStorage, &items) != nil || slices.ContainsFunc(items, lacksText) {
			return fault.BadValue.Errorf(`origins[%d]: localStorage must be a list of {"name","value"}, both strings; nothing was changed`, i)
		}
	}
	return nil
}

// WriteFile replaces the file at path in one step. Only its owner can read it.
func (state *State) WriteFile(path string) error {
	data, err := json.MarshalIndent(state, "", "  ")
	if err == nil && len(data) >= MaxStateBytes {
		return fault.TooLarge.Errorf("a state is at most %d MiB: name fewer sites; nothing was written", MaxStateBytes>>20)
	} else if err == nil {
		err = safefile.Write(path, bytes.NewReader(append(data, '\n')), 0o600)
	}
	if err != nil {
		return fault.BadValue.Errorf("the state was not saved: %w", err)
	}
	return nil
}

// ReadFile reads and checks a state. The file may have a byte order mark.
func ReadFile(path string) (*State, error) {
	switch info, err := os.Stat(path); {
	case err != nil:
		return nil, fault.BadValue.Errorf("the state cannot be read: %w", err)
	case !info.Mode().IsRegular():
		return nil, fault.BadValue.Errorf("%s is not a file", path)
	case info.Size() > MaxStateBytes:
		return nil, fault.TooLarge.Errorf("a state is at most %d MiB; nothing was changed", MaxStateBytes>>20)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, fault.BadValue.Errorf("the state cannot be read: %w", err)
	}
	defer file.Close()
	return readState(file)
}

func readState(r io.Reader) (*State, error) {
	data, err := io.ReadAll(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	var state State
	if err == nil {
		err = json.Unmarshal(data, &state)
	}
	if err != nil {
		return nil, fault.BadValue.Errorf("the file is not a storageState in JSON: %w; nothing was changed", err)
	}
	if err := state.check(); err != nil {
		return nil, err
	}
	return &state, nil
}
