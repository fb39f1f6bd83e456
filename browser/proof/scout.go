package proof

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/script"
	"github.com/espai/espai/snapshot"
)

const (
	scoutName  = "espai scout"
	maxScouted = 20
)

// ScoutOptions configure [Scout]. Nil means a spec for each form and control.
type ScoutOptions struct {
	// Task asks Model for one spec that does it. It is sent as it is, so it should hold no password.
	Task  string
	Model *Model
}

// Scouted is what a page can do.
type Scouted struct {
	Fingerprint string `json:"fingerprint"`
	// Specs has at least one: the forms, the largest first, and then the other controls.
	Specs []*Spec `json:"specs"`
	More  int     `json:"more,omitzero"` // how many were left out, past 20
	Usage *Usage  `json:"usage,omitzero"`
}

// Scout writes specs for the page that a tab shows, and changes nothing there.
// Each form is filled from arguments and submitted, and each other button clicked.
// A page with neither gets a gate.
func Scout(ctx context.Context, tab *browser.Tab, options *ScoutOptions) (*Scouted, error) {
	opts := cmp.Or(options, &ScoutOptions{})
	if opts.Task != "" && opts.Model == nil {
		return nil, fault.BadValue.Errorf("a task needs a model: set name under [model] in the settings, or leave the task out, or record it")
	}
	p, err := survey(ctx, tab)
	if err != nil {
		return nil, err
	}
	if opts.Task != "" {
		return p.synthesize(ctx, opts)
	}
	specs := slices.Concat(p.formSpecs(), p.controlSpecs())
	// A page past the format's limits, such as a form of 500 fields, gives what it can.
	if specs = only(specs, func(s *Spec) bool { return s.Validate() == nil }); len(specs) == 0 {
		specs = append(specs, p.gate())
	}
	scouted := &Scouted{Fingerprint: p.fingerprint(), Specs: specs[:min(len(specs), maxScouted)], More: max(len(specs)-maxScouted, 0)}
	taken := map[string]bool{}
	for _, spec := range scouted.Specs {
		spec.Name, spec.Risk = unique(spec.Name, taken), RiskOf(spec)
	}
	return scouted, nil
}

func isSettable(part snapshot.Part) bool {
	return part.Control && part.Kind != "" && part.Kind != script.File && !part.Disabled && !part.Inert && part.Role != "option"
}

func isButton(part snapshot.Part) bool {
	return part.Kind == "" && !part.Inert && (part.Role == "button" || part.Role == "clickable" || part.Role == "tab")
}

func (p *page) formSpecs() (specs []*Spec) {
	var forms []int
	members := map[int][]snapshot.Part{}
	for _, part := range p.parts {
		if part.Form != 0 && (isSettable(part) || part.Submits && !part.Inert) {
			if members[part.Form] == nil {
				forms = append(forms, part.Form)
			}
			members[part.Form] = append(members[part.Form], part)
		}
	}
	slices.SortStableFunc(forms, func(a, b int) int { return len(members[b]) - len(members[a]) })
	for _, form := range forms[:min(len(forms), 5*maxScouted)] {
		parts := members[form]
		// Without a submit button, a form's only button or Enter in a field sends it.
		last := Action{Op: "submit", Target: p.element(parts[len(parts)-1])}
		buttons := only(p.parts, func(part snapshot.Part) bool { return part.Form == form && isButton(part) && part.Type != "reset" })
		if i := slices.IndexFunc(buttons, func(part snapshot.Part) bool { return part.Submits }); i >= 0 {
			last.Target = p.element(buttons[i])
		} else if len(buttons) == 1 {
			last.Target = p.element(buttons[0])
		}
		title := cmp.Or(parts[0].FormName, last.Target.Name)
		spec := p.newSpec(snakeCase(title, "submit_form"), fmt.Sprintf("Fills in and submits the form %q.", title), scoutName)
		p.addFields(spec, only(parts, isSettable))
		spec.Act = append(spec.Act, last)
		specs = append(specs, spec)
	}
	return specs
}

// controlSpecs are for what is in no form. The controls of a list's rows are data, and are left to [Record].
func (p *page) controlSpecs() (specs []*Spec) {
	loose := only(p.parts, func(part snapshot.Part) bool { return part.Form == 0 && !part.InRow })
	fields := only(loose, isSettable)
	buttons := only(loose, func(part snapshot.Part) bool { return isButton(part) && part.Name != "" })
	if len(fields) > 0 && len(fields) < MaxSteps {
		spec := p.newSpec("set_fields", "Sets the fields that are in no form.", scoutName)
		if len(fields) == 1 {
			spec.Name = snakeCase("set "+fields[0].Name, spec.Name)
		}
		p.addFields(spec, fields)
		if len(buttons) == 1 {
			spec.Name, spec.Description = snakeCase(buttons[0].Name, spec.Name), fmt.Sprintf("Sets the fields and clicks %q.", clip(buttons[0].Name))
			spec.Act = append(spec.Act, Action{Op: "click", Target: p.element(buttons[0])})
			buttons = nil
		}
		specs = append(specs, spec)
	}
	for _, button := range buttons[:min(len(buttons), 5*maxScouted)] {
		spec := p.newSpec(snakeCase("click "+button.Name, "click"), fmt.Sprintf("Clicks %q.", button.Name), scoutName)
		spec.Act = []Action{{Op: "click", Target: p.element(button)}}
		specs = append(specs, spec)
	}
	return specs
}

func (p *page) gate() *Spec {
	spec := p.newSpec("check_page", "Checks that the page is there.", scoutName)
	spec.Assert = []Assertion{{Kind: "urlMatches", Pattern: pathPattern(p.url, nil)}}
	if i := slices.IndexFunc(p.parts, func(part snapshot.Part) bool { return part.Role == "heading" }); i >= 0 {
		spec.Observe = []Observation{{Kind: "dom", Target: p.element(p.parts[i])}}
	}
	return spec
}
