package specs

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"strings"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/browser/proof/directory"
	"github.com/espai/espai/httpapi/command"
	"github.com/espai/espai/internal/budget"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/protocol"
	"github.com/espai/espai/netcap/apimap"
)

type replayArgs struct {
	Operation string         `json:"operation"        jsonschema:"an operationId, or a method and a path: GET /orders/{orderId}, or GET /orders/8"`
	Args      map[string]any `json:"args,omitzero"    jsonschema:"the parameters of the path and the query by name, and the body as body"`
	Confirm   bool           `json:"confirm,omitzero" jsonschema:"lets an operation that writes be sent, once; give it only if the user wants that done"`
	Map       map[string]any `json:"map,omitzero"     jsonschema:"an API map from scout; by default the one saved for the tab's site, or else its traffic so far"`
	Max       *int           `json:"max,omitzero"     jsonschema:"the most bytes of the answer: 16000 by default, and 0 for all"`
	tierArgs
}

func (r *rows) apiRows() command.Table {
	return command.Table{
		command.OnTab(command.Spec{
			Name: "replay", Group: group, Example: `{"operation":"GET /api/orders/{orderId}","args":{"orderId":8}}`,
			Summary: "Calls an operation of the site's API as the user, by fetch in the tab. One that writes needs confirm.",
			Help: "scout maps the operations from the tab's traffic. The tab must be on the map's site. Cookies go as usual, and CSRF and " +
				"Authorization headers are borrowed from the page. Any answer is a 200: ok says whether it was a success. If the operation has moved, call heal.",
		}, r.replay),
		sendRow(),
	}
}

func (r *rows) replay(ctx context.Context, tab *browser.Tab, a replayArgs) (*apimap.Reply, error) {
	m, err := r.knownMap(ctx, tab, a.Map, a.tierArgs)
	if err == nil && a.Map == nil {
		_, err = m.Find(a.Operation)
	}
	if errors.Is(err, fault.NoMatch) {
		m, err = liveMap(ctx, tab, a.Operation, err)
	}
	if err != nil {
		return nil, err
	}
	call := apimap.Call{Operation: a.Operation, Args: a.Args, Confirm: a.Confirm, Max: *cmp.Or(a.Max, new(budget.Default))}
	return m.Replay(ctx, tab, call)
}

// liveMap returns the map of the tab's traffic, for an operation that no saved map has.
func liveMap(ctx context.Context, tab *browser.Tab, operation string, unsaved error) (*apimap.Map, error) {
	m, err := apimap.Scout(ctx, tab, nil)
	var e apimap.Endpoint
	if err == nil {
		e, err = m.Find(operation)
	}
	if errors.Is(err, fault.NoMatch) {
		return nil, fault.NoMatch.Errorf("%w; and as for the tab's traffic, %w", unsaved, err)
	}
	// More traffic can give an id to another operation than the one that was confirmed.
	if err == nil && e.Writes() && !strings.Contains(operation, " ") {
		return nil, fault.BadRequest.Errorf("with no saved or given map, name an operation that writes by its method and path, such as %q; nothing was sent", e)
	}
	return m, err
}

// knownMap returns the map that was given, or else the one saved for the tab's site.
// Never a hosted one: its author would choose what an id stands for.
func (r *rows) knownMap(ctx context.Context, tab *browser.Tab, given map[string]any, tier tierArgs) (*apimap.Map, error) {
	if given != nil {
		data, _ := json.Marshal(given) // it came from JSON
		return apimap.Load(data)
	}
	site, err := browser.Origin(ctx, tab, "")
	if err != nil {
		return nil, err
	}
	none := fault.NoMatch.Errorf(`no "map" was given, and none is saved for %s`, site)
	if r.Directory.Local == nil && tier.Repository == "" {
		return nil, none
	}
	local, err := r.local(tier)
	if err != nil {
		return nil, err
	}
	found, err := directory.Directory{Local: local}.Lookup(ctx, directory.Query{URL: site, Kind: directory.API})
	switch {
	case err != nil:
		return nil, err
	case len(found.Entries) > 0:
		return found.Entries[0].API, nil
	case len(found.Notes) > 0:
		return nil, fault.NoMatch.Errorf("%w (%s)", none, found.Notes[0])
	}
	return nil, none
}

// scouted is a map in brief.
type scouted struct {
	Site       string   `json:"site"`
	Operations []string `json:"operations"`
	More       int      `json:"more,omitzero"`
	Note       string   `json:"note"`
}

func scoutTraffic(ctx context.Context, tab *browser.Tab, a scoutArgs) (any, error) {
	m, err := apimap.Scout(ctx, tab, &apimap.ScoutOptions{Filter: a.Filter, Since: a.Since})
	if err != nil || a.Full {
		return m, err
	}
	result := &scouted{Site: m.Site(), Operations: []string{}, Note: `replay calls one; "filter" narrows the list, and "full":true gives the OpenAPI map`}
	room := budget.ForItems(*cmp.Or(a.Max, new(budget.Default))) - protocol.Size(result)
	for _, e := range m.Endpoints() {
		line := e.Summary()
		if room -= protocol.Size(line) + 1; room < 0 {
			result.More++
		} else {
			result.Operations = append(result.Operations, line)
		}
	}
	return result, nil
}

func (r *rows) healOperation(ctx context.Context, tab *browser.Tab, a healArgs) (*apimap.Patch, error) {
	m, err := r.knownMap(ctx, tab, a.Map, a.tierArgs)
	if err != nil {
		return nil, err
	}
	return m.Heal(ctx, tab, apimap.Call{Operation: a.Operation, Args: a.Args})
}
