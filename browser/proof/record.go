package proof

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/origin"
	"github.com/espai/espai/snapshot"
)

const maxNotes = 20

// Recorder turns the actions on a tab, and on the tabs that they open, into a spec. It is safe for concurrent use.
type Recorder struct {
	tab *browser.Tab

	mu       sync.Mutex
	stops    []func()        // nil once it has ended
	tabs     []browser.TabID // the first, and those that the steps have opened
	current  int             // the one of the last step
	controls *snapshot.Parts // before the last step
	start    *page           // where the first step was done
	steps    []recorded
	notes    []string
	hidden   secrets
	// The page's text before the first step, and before the last.
	first, last string
}

// recorded is a step, with its value as it was given.
type recorded struct {
	Action
	field snapshot.Part
	// known means that the page showed the value already, so a later name that holds it is no echo.
	known bool
	// choice means that its target's name is one of several, and list that its value is several.
	choice, list bool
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
	r := &Recorder{tab: tab, stops: []func(){}}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.follow(tab.ID())
	return r
}

// Discard ends the recording with no spec.
func (r *Recorder) Discard() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.stop()
}

func (r *Recorder) stop() {
	for _, stop := range r.stops {
		stop()
	}
	r.stops = nil
}

func (r *Recorder) see(a browser.Action) {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch a.Verb {
	case "hover", "scroll", "collect", "focus", "blur", "highlight", "stop": // a run does what it needs of these
	case "click", "tap", "submit", "key", "fill", "type", "insert", "select", "check", "replace", "select_text", "upload", "drag":
		for _, step := range a.Steps {
			r.add(a, step)
		}
	case "navigate", "reload", "go", "dialog", "wait":
		r.addBare(a)
	default:
		if a.Err == nil {
			r.omit(a.Verb, "the format has no such step")
		}
	}
	if a.Result != nil {
		if r.follow(a.Result.NewTab); a.Result.Closed {
			r.current = 0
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
	action, why := actionOf(a.Verb, step)
	if r.start == nil && why == "" {
		r.start, _ = pageOf(cmp.Or(step.Controls, &snapshot.Parts{}))
		r.first = step.Text
	}
	next, found := recorded{Action: action, list: len(step.Input) > 1 && (a.Verb == "select" || a.Verb == "upload")}, r.start != nil
	switch {
	case !found:
	case step.Untargeted && (action.Op == "key" || action.Op == "select_text"):
		next.field = step.Element
	default:
		next.field, next.Target, next.anonymous, found = r.targetOf(step.Element, step.Peers)
	}
	if found && step.Goal.Ref != 0 {
		_, next.To, _, found = r.targetOf(step.Goal, step.GoalPeers)
	}
	if !found || why != "" {
		r.omit(a.Verb, cmp.Or(why, "its element has neither a role nor a text, or is on no web site"))
		return
	}
	next.known, next.choice = next.Value != "" && strings.Contains(step.Text, next.Value), r.isChoice(next, step.Controls)
	r.last, r.controls = step.Text, step.Controls
	r.keep(next, a, step)
	if step.Enter {
		next.Op, next.Value, next.Secret = "submit", "", ""
		r.push(next, a)
	}
}

// keep adds a step. Several that set one field are one, unless a key comes between.
func (r *Recorder) keep(next recorded, a browser.Action, step browser.Step) {
	n, typed, plain := len(r.steps)-1, a.Verb == "type" || a.Verb == "insert", !next.field.Secret && next.Secret == ""
	holds := next.Value
	if len(a.Steps) == 1 && a.Result != nil && a.Result.Value != nil {
		holds = cmp.Or(*a.Result.Value, holds)
	}
	switch follows := func(ops ...string) bool { return n >= 0 && next.Op == "fill" && slices.Contains(ops, r.steps[n].Op) }; {
	case follows("fill") && r.steps[n].field.Ref == next.field.Ref:
		if typed {
			next.Value = r.steps[n].Value + next.Value
		}
		r.steps = r.steps[:n]
	case typed && plain && follows("key", "select_text", "type") && (step.Untargeted || holds != next.Value):
		if next.Op = "type"; step.Untargeted {
			next.Target = Element{}
		}
	}
	if next.Op != "check" && next.sets() && plain && !next.list && len(a.Steps) == 1 && a.Result != nil && a.Result.Value != nil {
		next.Value = cmp.Or(*a.Result.Value, next.Value) // all that the field holds, and an option's label
	}
	r.push(next, a)
}

// lastTab returns the tab of the last step or, if that has since been closed, the first.
func (r *Recorder) lastTab(ctx context.Context) (tab *browser.Tab, closed bool) {
	r.mu.Lock()
	id := r.tabs[r.current]
	r.mu.Unlock()
	if id == r.tab.ID() {
		return r.tab, false
	}
	tab, err := r.tab.Browser().Tab(ctx, id)
	if err != nil {
		return r.tab, true
	}
	return tab, false
}

// Stop ends the recording, and returns its spec: what was typed or selected as
// arguments, and what the page shows now that it did not before as assertions.
// If it fails the recording goes on, so that nothing is lost.
func (r *Recorder) Stop(ctx context.Context, name, description string) (*Recording, error) {
	tab, left := r.lastTab(ctx)
	address, err := locationOf(ctx, tab)
	if err != nil {
		return nil, err
	}
	own, _ := sitesOf(address, nil) // a page on no site has nothing to assert
	text, _, err := own.prose(ctx, tab)
	if err != nil {
		return nil, err
	}
	layout := layoutOf(ctx, tab)
	r.mu.Lock()
	defer r.mu.Unlock()
	if left {
		r.steps, r.current = append(r.steps, recorded{Action: Action{Op: "tab", Index: new(0)}}), 0
	}
	if len(withoutIdleTabs(r.steps)) == 0 {
		return nil, fault.BadValue.Errorf("%s", strings.Join(append([]string{"no step has been recorded yet, and the recording goes on: click, fill or type in this tab"}, r.notes...), "; "))
	}
	d := r.draft(name, description)
	caveat := "the tab is on no web site, so the spec asserts nothing"
	if d.layout = layout; own != nil {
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
