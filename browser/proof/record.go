package proof

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/input"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/origin"
	"github.com/espai/espai/internal/script"
	"github.com/espai/espai/snapshot"
)

const maxNotes = 20

// Recorder turns the actions on one tab into a spec. It is safe for concurrent use.
type Recorder struct {
	tab  *browser.Tab
	stop func()

	mu     sync.Mutex
	start  *page // where the first step was done
	steps  []recorded
	notes  []string
	hidden secrets
	// The page's text before the first step, and before the last.
	first, last string
}

// recorded is a step, with its value as it was given.
type recorded struct {
	Action
	field snapshot.Part
	// known means that the page showed the value already, so a later name that holds it is no echo.
	known bool
	// anonymous is the target without its name.
	anonymous Element
}

// Recording is a spec, and what its reader should know.
type Recording struct {
	Spec *Spec `json:"spec"`
	// Notes name the actions that the format has no step for, and anything else that a replay will lack.
	Notes []string `json:"notes,omitempty"`
}

// Record begins to note the actions on a tab, whoever calls them, until [Recorder.Stop] or [Recorder.Discard].
func Record(tab *browser.Tab) *Recorder {
	r := &Recorder{tab: tab}
	r.stop = browser.Observe(tab, r.see)
	return r
}

// Discard ends the recording with no spec.
func (r *Recorder) Discard() { r.stop() }

func (r *Recorder) see(a browser.Action) {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch a.Verb {
	case "hover", "scroll", "collect", "focus", "blur", "highlight", "stop": // a run does what it needs of these
	case "click", "tap", "submit", "key", "fill", "type", "insert", "select", "check":
		for _, step := range a.Steps {
			r.add(a, step)
		}
	case "navigate", "reload", "go":
		if a.Err == nil && len(r.steps) > 0 {
			r.omit(a.Verb, "a spec moves only by its clicks")
		}
	default:
		if a.Err == nil {
			r.omit(a.Verb, "the format has no such step")
		}
	}
}

func (r *Recorder) omit(verb, why string) {
	r.note(fmt.Sprintf("a %s after %d steps was left out: %s", verb, len(r.steps), why))
}

func (r *Recorder) note(text string) {
	if len(r.notes) < maxNotes && !slices.Contains(r.notes, text) {
		r.notes = append(r.notes, text)
	}
}

// noteSite reports whether an address is off the site where the recording began.
func (r *Recorder) noteSite(address string) bool {
	own, _ := sitesOf(r.start.url, nil) // a page has a site
	if own.check(address) == nil {
		return false
	}
	site, _ := origin.Parse(address)
	r.note(fmt.Sprintf(`a run needs "allow":[%q]`, site))
	return true
}

func (r *Recorder) add(a browser.Action, step browser.Step) {
	given := strings.Join(step.Input, " ")
	if step.Element.Secret && a.Verb != "key" {
		r.hidden.add(given)
	}
	op, why := opOf(a.Verb, step)
	if op == "" {
		if why != "" {
			r.omit(a.Verb, why)
		}
		return
	}
	peers := cmp.Or(step.Peers, &snapshot.Parts{})
	if r.start == nil {
		r.start, _ = pageOf(cmp.Or(step.Controls, peers))
		r.first = step.Text
	}
	here, err := pageOf(peers)
	i := slices.IndexFunc(peers.Items, func(p snapshot.Part) bool { return p.Ref == step.Element.Ref })
	if err != nil || i < 0 || step.Element.Role == "" {
		r.omit(a.Verb, "its element has no role, or is on no web site")
		return
	}
	part := peers.Items[i]
	if r.start = cmp.Or(r.start, here); r.noteSite(part.Origin) {
		here.parts = peers.Items
	}
	next := recorded{Action: Action{Op: op, Target: here.element(part)}, field: part, anonymous: elementFor(here.parts, part, "")}
	if next.sets() {
		next.Secret = step.Secret
		next.Value, next.known = given, strings.Contains(step.Text, given)
	}
	r.last = step.Text
	r.keep(next, a)
	if step.Enter {
		next.Op, next.Value, next.Secret = "submit", "", ""
		r.keep(next, a)
	}
}

// keep adds a step. Several that set one field are one.
func (r *Recorder) keep(next recorded, a browser.Action) {
	if n := len(r.steps) - 1; n >= 0 && next.Op == "fill" && r.steps[n].Op == "fill" && r.steps[n].field.Ref == next.field.Ref {
		if a.Verb != "fill" {
			next.Value = r.steps[n].Value + next.Value
		}
		r.steps = r.steps[:n]
	}
	if next.Op != "check" && next.sets() && !next.field.Secret && next.Secret == "" && len(a.Steps) == 1 && a.Result != nil && a.Result.Value != nil {
		next.Value = cmp.Or(*a.Result.Value, next.Value) // all that the field holds, and an option's label
	}
	if len(r.steps) == MaxSteps {
		r.omit(a.Verb, "a spec has no room for more")
		return
	}
	r.steps = append(r.steps, next)
}

// opOf returns the op for a step, or why there is none. A step that a replay does not need has neither.
func opOf(verb string, step browser.Step) (op, why string) {
	switch verb {
	case "click", "tap":
		if len(step.Input) > 0 {
			return "", "a spec has only plain clicks"
		}
		return "click", ""
	case "submit":
		return "submit", ""
	case "key":
		chord, _ := input.ParseChord(step.Input[0]) // the action has parsed it
		is := func(name string) bool { other, _ := input.ParseChord(name); return chord == other }
		switch {
		case is("Tab"), is("Shift+Tab"):
			return "", ""
		case is("Enter") && step.Element.Kind == script.Line:
			return "submit", ""
		case is("Enter") && (step.Element.Role == "button" || step.Element.Role == "link"):
			return "click", ""
		}
		return "", "the only key in a spec is Enter, on a field or a button"
	case "select":
		if len(step.Input) != 1 {
			return "", "a spec selects one option"
		}
		return "select", ""
	}
	return opFor(step.Element), ""
}

// Stop ends the recording, and returns its spec: what was typed or selected as
// arguments, and what the page shows now that it did not before as assertions.
// If it fails the recording goes on, so that nothing is lost.
func (r *Recorder) Stop(ctx context.Context, name, description string) (*Recording, error) {
	address, err := locationOf(ctx, r.tab)
	if err != nil {
		return nil, err
	}
	own, _ := sitesOf(address, nil) // a page on no site has nothing to assert
	text, _, err := own.prose(ctx, r.tab)
	if err != nil {
		return nil, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.steps) == 0 {
		return nil, fault.BadValue.Errorf("%s", strings.Join(append([]string{"no step has been recorded yet, and the recording goes on: click, fill or type in this tab"}, r.notes...), "; "))
	}
	d := r.draft(name, description)
	caveat := "the tab is on no web site, so the spec asserts nothing"
	if own != nil {
		caveat = d.assert(address, text, r.first, r.last)
		r.noteSite(address)
	}
	recording := &Recording{Spec: d.Spec, Notes: slices.Clone(r.notes)}
	if caveat != "" {
		recording.Notes = append(recording.Notes, caveat)
	}
	if err := d.Validate(); err != nil {
		return nil, fmt.Errorf("%w; the recording goes on", err)
	}
	r.stop()
	return recording, nil
}
