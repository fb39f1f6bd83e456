package browser

import (
	"context"
	"slices"
	"strings"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/snapshot"
)

// setField is a field that an action has changed.
type setField struct {
	field  *snapshot.Field
	before string
}

// expect notes a field to be read again once the page has settled.
func (r *run) expect(f *snapshot.Field, before, after string) {
	r.set = slices.DeleteFunc(r.set, func(s setField) bool { return s.field == f })
	if before != after && f.Kind != snapshot.Code {
		r.set = append(r.set, setField{f, before})
	}
}

// recheck catches a page that takes a value, and sets it back when its server or a timer says no.
func (r *run) recheck(ctx context.Context) error {
	for _, s := range r.set {
		state, err := s.field.State(ctx, false)
		if s.field.Kind == snapshot.Checkbox || s.field.Kind == snapshot.Radio {
			state.Value = state.Checked
		}
		if err != nil || state.Value != s.before {
			continue // one that has left the page was not set back
		}
		sent := ""
		if len(r.result.Requests) > 0 {
			sent = ", after the requests " + strings.Join(r.result.Requests, ", ")
		}
		return fault.NotApplied.Errorf("%s took the value, but the page then set it back%s; snapshot may show why", s.field.Description, sent)
	}
	return nil
}
