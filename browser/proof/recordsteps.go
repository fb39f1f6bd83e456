package proof

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/input"
	"github.com/espai/espai/internal/script"
	"github.com/espai/espai/snapshot"
)

// actionOf returns the action for a step, without its target, or why there is none.
func actionOf(verb string, step browser.Step) (a Action, why string) {
	a.Op = verb
	switch verb {
	case "click", "tap":
		a.Op = "click"
		if len(step.Input) >= 3 {
			a.Modifiers, a.Button = step.Input[0], strings.TrimPrefix(step.Input[1], string(input.Left))
			if clicks, _ := strconv.Atoi(step.Input[2]); clicks > 1 {
				a.Times = clicks
			}
		}
		a.readPoints(step.Input)
	case "drag":
		a.readPoints(step.Input)
	case "submit", "upload":
	case "key":
		return keyAction(step)
	case "replace":
		if len(step.Input) != 2 || step.Element.Secret {
			return a, "a spec replaces no part of a password"
		}
		a.Old, a.Value = step.Input[0], step.Input[1]
	case "select_text":
		a.Value = step.Input[0]
	case "select":
		a.Value = strings.Join(step.Input, " ")
	default:
		a.Op, a.Value, a.Secret = opFor(step.Element), strings.Join(step.Input, " "), step.Secret
	}
	return a, ""
}

func keyAction(step browser.Step) (a Action, why string) {
	chord, _ := input.ParseChord(step.Input[0]) // the action has parsed it
	switch once := len(step.Input) == 1; {
	case once && isKey(chord, "Enter") && step.Element.Kind == script.Line:
		return Action{Op: "submit"}, ""
	case once && isKey(chord, "Enter") && (step.Element.Role == "button" || step.Element.Role == "link"):
		return Action{Op: "click"}, ""
	case step.Element.Secret && !isKey(chord, "Tab", "Shift+Tab"):
		return a, "a key in a password field may be a part of the password"
	case !once:
		a.Times = len(step.Input)
	}
	a.Op, a.Value = "key", step.Input[0]
	return a, ""
}

func isKey(chord input.Chord, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		other, _ := input.ParseChord(name) // these are constants
		return chord == other
	})
}

// readPoints takes the entries of a step's input such as "at 10,20" and "place before".
func (a *Action) readPoints(entries []string) {
	for _, entry := range entries {
		name, value, _ := strings.Cut(entry, " ")
		p := new(Point)
		_, _ = fmt.Sscanf(value, "%g,%g", &p[0], &p[1]) // not every entry is a point
		switch name {
		case "at":
			a.At = p
		case "to":
			a.ToAt = p
		case "by":
			a.By = p
		case "path":
			a.Path = append(a.Path, *p)
		case "place":
			a.Place = value
		}
	}
}

// targetOf returns the element that picks a part among its peers, and the same without its name.
func (r *Recorder) targetOf(part snapshot.Part, peers *snapshot.Parts) (found snapshot.Part, e, anonymous Element, ok bool) {
	peers = cmp.Or(peers, &snapshot.Parts{})
	here, err := pageOf(peers)
	i := slices.IndexFunc(peers.Items, func(p snapshot.Part) bool { return p.Ref == part.Ref })
	switch text := cmp.Or(part.Name, part.Text); {
	case err != nil || part.Ref == 0:
	case i >= 0 && part.Role != "":
		if part = peers.Items[i]; r.noteSite(part.Origin) {
			here.parts = peers.Items
		}
		return part, here.element(part), elementFor(here.parts, part, ""), true
	case part.Kind == script.File && !placeholder.MatchString(part.Key):
		e = Element{Role: fileRole, Name: part.Key}
		return part, e, e, true
	case text != "" && len(text) < maxAsserted && !placeholder.MatchString(text) && !r.hidden.in(text):
		e = Element{Role: textRole, Name: text}
		return part, e, e, true
	}
	return part, e, e, false
}

// isChoice reports a click on one of several alternatives: an option, or an entry of a list that the last click has opened.
func (r *Recorder) isChoice(next recorded, controls *snapshot.Parts) bool {
	part := next.field
	switch {
	case next.Op != "click" && (next.Op != "check" || part.Kind != script.Radio), next.Target.Name == "", next.Target.Nth != nil, next.isHigh():
		return false
	case slices.Contains([]string{"option", "radio", "menuitemradio", "menuitemcheckbox"}, part.Role):
		return true
	case len(r.steps) == 0 || r.steps[len(r.steps)-1].Op != "click" && !r.steps[len(r.steps)-1].sets() || r.controls == nil || controls == nil || r.controls.URL != controls.URL:
		return false
	case part.Role == "button" && !part.InRow, part.Kind != "":
		return false
	}
	shown := map[int]bool{}
	for _, p := range r.controls.Items {
		shown[p.Ref] = true
	}
	fresh := only(controls.Items, func(p snapshot.Part) bool { return p.Role == part.Role && !shown[p.Ref] })
	return !shown[part.Ref] && len(fresh) > 1 && len(fresh) < len(controls.Items)
}

// addBare adds a step that has no element. Those before the first that has one only lead to where the recording starts.
func (r *Recorder) addBare(a browser.Action) {
	if a.Err != nil || len(r.steps) == 0 {
		return
	}
	if len(a.Steps) == 0 {
		r.omit(a.Verb, "the format has no such step")
	}
	for _, step := range a.Steps {
		next := Action{Op: a.Verb}
		switch given := step.Input; a.Verb {
		case "navigate":
			if !strings.HasPrefix(given[0], "http") || r.hidden.in(strings.TrimPrefix(given[0], authority.FindString(given[0]))) {
				r.omit(a.Verb, "its address is on no web site, or holds a password")
				continue
			}
			r.noteSite(given[0])
			next.URL = strings.ReplaceAll(withoutAccess(given[0]), "{", "%7B")
		case "go":
			next.Value = given[0]
		case "dialog":
			next.As, next.Accept, next.Value = given[0], new(given[1] == "true"), strings.Join(given[2:], "")
		case "wait":
			if next.Until, next.Value = given[0], given[1]; next.Until == "dialog" || next.Until == "new_tab" {
				continue // the step that uses it waits for it
			} else if next.Until == "js" || r.hidden.in(next.Value) || placeholder.MatchString(next.Value) {
				r.omit(a.Verb, "a spec holds no script and no password")
				continue
			}
		}
		r.push(recorded{Action: next}, a)
	}
}

// follow notes the actions in a tab that a step has opened, too.
func (r *Recorder) follow(tab browser.TabID) {
	if tab != 0 && !slices.Contains(r.tabs, tab) && r.stops != nil {
		r.tabs = append(r.tabs, tab)
		r.stops = append(r.stops, r.tab.Browser().Observe(r.see, &browser.ObserveOptions{Tab: tab, Steps: true}))
	}
}

// push adds a step, after one that goes to its tab if the last was in another.
func (r *Recorder) push(next recorded, a browser.Action) {
	if len(r.steps) >= MaxSteps-2 {
		r.omit(a.Verb, "a spec has no room for more")
		return
	}
	if index := slices.Index(r.tabs, a.Tab); index != r.current {
		r.steps, r.current = append(r.steps, recorded{Action: Action{Op: "tab", Index: &index}}), index
	}
	r.steps = append(r.steps, next)
}

// withoutIdleTabs drops the Tab keys after which the focus is given anew, so that a form stays plain v0.
func withoutIdleTabs(steps []recorded) (kept []recorded) {
	focusMatters := false
	for _, step := range slices.Backward(steps) {
		if chord, _ := input.ParseChord(step.Value); step.Op == "key" && isKey(chord, "Tab", "Shift+Tab") && !focusMatters &&
			step.field.Kind != script.Rich && step.field.Kind != script.Code {
			continue
		}
		focusMatters = step.Target.Role == "" && (step.Op == "key" || step.Op == "type")
		kept = append(kept, step)
	}
	slices.Reverse(kept)
	return kept
}
