package specs

import (
	"context"
	"slices"
	"sync"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/browser/proof"
	"github.com/espai/espai/httpapi/command"
	"github.com/espai/espai/internal/fault"
)

const maxRecordings = 16

type recordArgs struct {
	Action      string `json:"action"               jsonschema:"one of start|stop|discard"`
	Name        string `json:"name,omitzero"        jsonschema:"with stop: the spec's, in snake_case"`
	Description string `json:"description,omitzero" jsonschema:"with stop: what the spec does"`
}

func (a recordArgs) Validate() error {
	if a.Action != "stop" && a.Name+a.Description != "" {
		return fault.BadRequest.Errorf("name and description go with stop; nothing was done")
	}
	return nil
}

// recorded is the result of record. Only stop gives a spec.
type recorded struct {
	// Recording reports whether the tab is being recorded now.
	Recording bool        `json:"recording"`
	Spec      *proof.Spec `json:"spec,omitzero"`
	Notes     []string    `json:"notes,omitempty"`
}

// recordings are those under way, the oldest first.
type recordings struct {
	mu   sync.Mutex
	list []recording
}

type recording struct {
	tab *browser.Tab
	*proof.Recorder
}

func (r *recordings) row() *command.Command {
	return command.OnTab(command.Spec{
		Name: "record", Group: group, Example: `{"action":"start"}`,
		Summary: "Notes your actions in the tab until stop, which answers with a spec for run.",
		Help: "What you type or select becomes an argument, and what the page shows at the end an assertion, so stop on the outcome. " +
			"No value is kept. notes name what a spec cannot hold, such as a held key; eval is not seen. " +
			"Sixteen tabs can be recorded at once; one more discards the oldest recording.",
	}, r.record)
}

func (r *recordings) record(ctx context.Context, tab *browser.Tab, a recordArgs) (*recorded, error) {
	if a.Action == "start" {
		return &recorded{Recording: true}, r.start(tab)
	}
	r.mu.Lock()
	recorder := r.of(tab)
	r.mu.Unlock()
	if recorder == nil {
		return nil, fault.BadValue.Errorf(`tab %d is not being recorded; begin with {"action":"start"}`, tab.ID())
	}
	result := &recorded{}
	if a.Action == "stop" {
		recording, err := recorder.Stop(ctx, a.Name, a.Description)
		if err != nil {
			return nil, err
		}
		result.Spec, result.Notes = recording.Spec, recording.Notes
	}
	recorder.Discard()
	r.mu.Lock()
	defer r.mu.Unlock()
	r.list = slices.DeleteFunc(r.list, func(other recording) bool { return other.Recorder == recorder })
	return result, nil
}

func (r *recordings) start(tab *browser.Tab) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.of(tab) != nil {
		return fault.BadValue.Errorf("tab %d is being recorded already, and that goes on; stop or discard it first", tab.ID())
	}
	if oldest := r.add(recording{tab, proof.Record(tab)}); oldest != nil {
		oldest.Discard()
	}
	return nil
}

// add needs r.mu. If there is no room it drops the oldest, which is most likely of a tab that has been closed.
func (r *recordings) add(one recording) (dropped *proof.Recorder) {
	if r.list = append(r.list, one); len(r.list) > maxRecordings {
		dropped, r.list = r.list[0].Recorder, r.list[1:]
	}
	return dropped
}

// of needs r.mu.
func (r *recordings) of(tab *browser.Tab) *proof.Recorder {
	if i := slices.IndexFunc(r.list, func(one recording) bool { return one.tab == tab }); i >= 0 {
		return r.list[i].Recorder
	}
	return nil
}
