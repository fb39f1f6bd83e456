package apimap

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/espai/espai/internal/fault"
)

// Patch is how an operation has changed. Nothing is stored or altered: Map is a new one.
type Patch struct {
	Operation string `json:"operation"`
	// Changes is empty if the operation is as the map has it.
	Changes []Change `json:"changes"`
	// Verified means that the operation, as Map has it, was sent and succeeded. A write never is.
	Verified bool   `json:"verified"`
	Note     string `json:"note,omitzero"`
	// Map has the operation under its old id, with its old names for the parameters of the path.
	Map *Map `json:"map,omitzero"`
}

// Change is one difference.
type Change struct {
	What string `json:"what"` // server, path, document, query, body or headers
	From string `json:"from"`
	To   string `json:"to"`
	Why  string `json:"why"`
}

// Heal looks for an operation among the calls that the tab's page has made since it
// loaded, so the page must have been loaded, and have used the operation, since the site changed.
//
// A read is sent with call's arguments, first to see that it does fail, and then to
// verify the patch. A write is never sent, whatever call.Confirm says. The method
// never changes, and look-alikes are an browser.ErrAmbiguous.
func (m *Map) Heal(ctx context.Context, tab Tab, call Call) (*Patch, error) {
	old, err := m.findValid(&call)
	if err != nil {
		return nil, err
	}
	p, err := m.open(ctx, tab)
	if err != nil {
		return nil, err
	}
	fresh, scoutErr := p.scout(ctx, ScoutOptions{Since: p.loaded(ctx)})
	if !old.Writes() {
		switch reply, err := p.try(ctx, old, call.Args); {
		case fault.KindOf(err) == fault.BadRequest:
			return nil, fmt.Errorf("heal needs arguments with which to try a read: %w", err)
		case err != nil: // its origin or its tokens may be what has changed
		case reply.OK:
			return &Patch{Operation: old.ID, Changes: []Change{}, Verified: true, Note: "the operation works as it is"}, nil
		case reply.Status >= http.StatusInternalServerError || reply.Status == http.StatusTooManyRequests:
			return nil, fault.NoMatch.Errorf("%s answers %d, which is the server's trouble and no sign of a change: try again later", old, reply.Status)
		}
	}
	if scoutErr != nil {
		return nil, scoutErr
	}
	patch, err := m.patch(old, fresh)
	if err != nil || old.Writes() || patch.Map == nil {
		return patch, err
	}
	healed, _ := patch.Map.Find(old.ID)
	reply, err := p.try(ctx, healed, call.Args)
	switch {
	case err != nil:
		patch.Note = "not verified: " + err.Error()
	case !reply.OK:
		patch.Note = fmt.Sprintf("not verified: with these arguments %s answers %d: %s", healed, reply.Status, strings.Split(reply.Note, ";")[0])
	default:
		patch.Verified = true
	}
	return patch, nil
}

func (p *page) try(ctx context.Context, e Endpoint, args map[string]any) (*Reply, error) {
	r, err := e.request(args)
	if err != nil {
		return nil, err
	}
	if r.harmful() {
		return nil, fault.BadRequest.Errorf("with these arguments %s writes, and heal sends no write", e)
	}
	return p.send(ctx, e, r, 1)
}

func (m *Map) patch(old Endpoint, fresh *Map) (*Patch, error) {
	found, why, err := successor(old, m.Endpoints(), fresh.Endpoints())
	if err != nil {
		return nil, err
	}
	healed := inherit(old, found)
	patch := &Patch{Operation: old.ID, Changes: changes(old, healed, why)}
	if len(patch.Changes) == 0 {
		patch.Note = "the page still calls it as the map has it: check the arguments and the login or, if the page is from before the change, load it again"
		return patch, nil
	}
	endpoints := m.Endpoints()
	endpoints[slices.Index(endpoints, old)] = healed
	patch.Map = newMap(m.Site(), endpoints)
	patch.Map.Info = m.Info
	if old.Writes() {
		patch.Note = "it writes, so it was not sent: replay it with confirm"
	}
	return patch, patch.Map.Validate()
}

// inherit gives an operation the names by which callers know the old one.
func inherit(old, found Endpoint) Endpoint {
	healed := found
	healed.Operation = new(*found.Operation)
	healed.ID, healed.Path, healed.Parameters = old.ID, unnamed(found.Path), slices.Clone(found.Parameters)
	for i, name := range placeholders(old.Path) {
		healed.Path = strings.Replace(healed.Path, hole, "{"+name+"}", 1)
		healed.Parameters[i].Name = name // pathOf puts these first, in order
	}
	return healed
}

func changes(old, healed Endpoint, why string) []Change {
	list := []Change{}
	if old.Origin != healed.Origin {
		list = append(list, Change{"server", old.Origin, healed.Origin, why})
	}
	if old.Path != healed.Path {
		list = append(list, Change{"path", old.Path, healed.Path, why})
	}
	if old.GraphQL != nil && old.GraphQL.Query != healed.GraphQL.Query {
		list = append(list, Change{"document", old.GraphQL.Query, healed.GraphQL.Query, "this is what the page sends now"})
	}
	body := func(e Endpoint) []string {
		mediaType, schema := e.sends()
		return strings.Fields(mediaType + " " + strings.Join(sortedKeys(schema.fields(bodyArg, map[string]bool{})), " "))
	}
	// That the page has left something out this time is no change by itself.
	changed := len(list) > 0
	var inputs []Change
	compare := func(what string, before, after []string) {
		changed = changed || slices.ContainsFunc(after, func(name string) bool { return !slices.Contains(before, name) })
		if !slices.Equal(before, after) {
			inputs = append(inputs, Change{what, strings.Join(before, " "), strings.Join(after, " "), "this is what the page sends now"})
		}
	}
	compare("query", old.parameters("query"), healed.parameters("query"))
	compare("body", body(old), body(healed))
	compare("headers", old.headers(), healed.headers())
	if !changed {
		return list
	}
	return append(list, inputs...)
}
