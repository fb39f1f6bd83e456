package proof

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/internal/fault"
)

// Patch is a spec as it should be for a site that has changed.
type Patch struct {
	// Healed means that something was changed, and nothing is unresolved.
	Healed bool `json:"healed"`
	// Spec is a copy with the changes. Its assertions are as they were, and its risk is no lower.
	Spec    *Spec    `json:"spec"`
	Changes []Change `json:"changes"`
	// Unresolved are the steps that are broken, and that it would take a guess to mend.
	Unresolved []string `json:"unresolved,omitempty"`
	// Performed counts the steps that were really done, in order to see the page after them.
	Performed int `json:"performed"`
	// Notes say what was not checked, and how to go on.
	Notes []string `json:"notes,omitempty"`
}

// Change is one difference between a spec and its patch.
type Change struct {
	Path string `json:"path"` // in the patched spec
	From string `json:"from,omitzero"`
	To   string `json:"to"`
	Why  string `json:"why"`
}

// HealOptions configure [Heal]. Confirm has no effect.
type HealOptions struct {
	Options
	// From is the step to start at, on the page that the tab shows. After a failed run
	// that is the last of its [Evidence.Actions], and no step is done a second time.
	From int
}

// Heal looks for each step's element again, and mends those that the site has renamed
// or moved. It does a step only if it must in order to see a later one's page, and
// never one of high risk; if it has clicked, it loads the target again at the end.
// It proves nothing: run the patch's spec for that.
func Heal(ctx context.Context, tab *browser.Tab, spec *Spec, options *HealOptions) (*Patch, error) {
	opts := cmp.Or(options, &HealOptions{})
	r, err := newRunner(tab, spec, &opts.Options)
	if err != nil {
		return nil, err
	}
	if opts.From < 0 || opts.From > 0 && opts.From >= len(r.spec.Act) {
		return nil, fault.BadRequest.Errorf("from is %d, and the spec has %d steps, counted from 0; nothing was done", opts.From, len(r.spec.Act))
	}
	r.Confirm, r.Here, r.exact = false, r.Here || opts.From > 0, true
	h := &healer{runner: r, patch: Patch{Spec: r.spec, Changes: []Change{}}, done: opts.From}
	// A form can be mended without its arguments, which only doing a step needs.
	if r.args, h.unbound = r.spec.bind(r.Args, &r.hidden); h.unbound != nil && (len(r.Args) > 0 || placeholder.MatchString(r.spec.Target.URL)) {
		return nil, h.unbound
	}
	err = h.heal(ctx, opts.From)
	h.closeDialog(ctx, false)
	if r.tab = r.first; err == nil && h.pressed && !opts.Here {
		// A run would otherwise start on a page that is half way through the steps.
		err = h.reopen(ctx)
	}
	if err != nil {
		return nil, hiddenError{err, r.hidden.hide(err.Error())}
	}
	return h.finish(), nil
}

// hiddenError is an error whose message has lost its secrets.
type hiddenError struct {
	cause   error
	message string
}

func (e hiddenError) Error() string { return e.message }
func (e hiddenError) Unwrap() error { return e.cause }

type healer struct {
	*runner
	patch    Patch
	unbound  error     // why the arguments would not do for a run
	pressed  bool      // heal has done a click
	done     int       // the steps before this one have been done
	deadline time.Time // for the present page to show its elements
	print    string    // the target's fingerprint now
}

func (h *healer) heal(ctx context.Context, from int) error {
	if err := h.arrive(ctx); err != nil {
		return err
	}
	h.deadline = time.Now().Add(h.Patience)
	if !h.Here && h.spec.needsPage() {
		h.print, _ = Fingerprint(ctx, h.tab) // without one the old stays
	}
	lost, err := h.lostObservations(ctx, from)
	if err != nil {
		return err
	}
	for i := from; i < len(h.spec.Act); {
		if i == h.done {
			if h.done = h.alreadyDone(ctx, i); h.done > i {
				h.patch.Notes, i = append(h.patch.Notes, fmt.Sprintf("act[%d] to act[%d] were done already, and not checked", i, h.done-1)), h.done
				continue
			}
		}
		next, err := h.step(ctx, i)
		if why, ok := errors.AsType[unresolved](err); ok {
			h.patch.Unresolved = append(h.patch.Unresolved, fmt.Sprintf("act[%d]: %s", i, why))
			break
		} else if why, ok := errors.AsType[unjudgeable](err); ok {
			h.patch.Notes = append(h.patch.Notes, fmt.Sprintf("the steps from act[%d] were not checked: %s", i, string(why)))
			break
		} else if err != nil {
			return err
		}
		i = next
	}
	for i, o := range h.spec.Observe {
		if lost[i] == o.Target.String() {
			h.patch.Unresolved = append(h.patch.Unresolved, fmt.Sprintf("observe[%d]: there is no %s, and no step shows what became of it", i, o.Target))
		}
	}
	return nil
}

func (h *healer) reopen(ctx context.Context) error {
	result, err := h.tab.Navigate(ctx, h.args.url(h.spec.Target.URL))
	if err == nil && result.Status == 0 && result.Dialog == nil { // only the fragment has changed
		result, err = h.tab.Reload(ctx)
	}
	if err != nil || result.Dialog == nil {
		return err
	}
	// Unless heal has loaded the page, the unsaved work may be the user's.
	if h.dialog = result.Dialog; !h.loaded {
		h.patch.Notes = append(h.patch.Notes, "the page guards unsaved work, so it was left as the steps left it: load it again before you run the spec")
	}
	h.closeDialog(ctx, h.loaded && h.dialog.Type == "beforeunload")
	return nil
}

// closeDialog answers the dialog that heal's own action has opened, if there is one.
func (h *healer) closeDialog(ctx context.Context, accept bool) {
	if h.dialog != nil {
		h.dialog = nil
		_, _ = h.tab.AnswerDialog(ctx, accept, nil, nil) // staying cancels a navigation, which is an error
	}
}

// unresolved is why a step cannot be mended.
type unresolved string

func (u unresolved) Error() string { return string(u) }

// lostObservations returns the targets of the observations that fail, by their place.
func (h *healer) lostObservations(ctx context.Context, from int) (map[int]string, error) {
	lost := map[int]string{}
	for i, o := range h.spec.Observe {
		if o.Kind != "dom" || from > 0 || h.args.missing(true, o.Target.Name) != "" {
			continue
		}
		if _, err := h.await(ctx, h.args.element(o.Target).anyOne(), h.deadline, false); fault.KindOf(err) == fault.NoMatch {
			lost[i] = o.Target.String()
		} else if err != nil {
			return nil, err
		}
	}
	return lost, nil
}

// step checks and mends one step, and returns the one to look at next.
func (h *healer) step(ctx context.Context, i int) (next int, err error) {
	a := h.spec.Act[i]
	if a.Target.Role == "" {
		return i + 1, nil
	}
	if slices.ContainsFunc(h.spec.Act[h.done:i], Action.presses) {
		if err := h.catchUp(ctx, i); err != nil {
			return 0, err
		}
	}
	if h.args.missing(true, a.Target.Name) != "" {
		h.patch.Notes = append(h.patch.Notes, fmt.Sprintf("act[%d] was not checked, since its target needs an argument", i))
		return i + 1, nil
	}
	_, lookErr := h.await(ctx, h.args.element(a.Target), h.deadline, false)
	switch kind := fault.KindOf(lookErr); {
	case lookErr == nil:
		return i + 1, nil
	case kind == fault.Ambiguous, errors.Is(lookErr, ErrOffSite):
		return 0, unresolved(lookErr.Error())
	case kind != fault.NoMatch:
		return 0, lookErr
	case h.done < i && h.unbound == nil:
		// An earlier field's value may be what shows this element.
		return i, h.catchUp(ctx, i)
	}
	parts, err := partsOf(ctx, h.tab, "")
	if err != nil {
		return 0, err
	}
	return h.mend(i, h.sites.parts(parts), lookErr)
}

// presses reports a step that may bring another page, or another part of this one.
func (a Action) presses() bool { return !a.sets() && a.Op != "read" }

// catchUp does the steps before one, so that its page shows.
func (h *healer) catchUp(ctx context.Context, to int) error {
	const later = `; run the spec, and if it fails heal again with "from"`
	for i, a := range h.spec.Act[h.done:to] {
		if h.args.action(a).isHigh() {
			return unjudgeable(fmt.Sprintf("act[%d] is a high risk, which heal never does", h.done+i) + later)
		}
	}
	if h.unbound != nil {
		return unjudgeable("the steps before them must be done, which needs the spec's arguments")
	}
	for ; h.done < to; h.done++ {
		a := h.spec.Act[h.done]
		if a.Op == "read" || h.args.skips(a) {
			continue
		}
		if _, err := h.act(ctx, a, false); errors.Is(err, ErrUnconfirmed) {
			return unjudgeable(fmt.Sprintf("act[%d] is a high risk, which heal never does", h.done) + later)
		} else if err != nil {
			return unresolved(fmt.Sprintf("it could not be reached, since act[%d] failed: %v", h.done, err))
		}
		if h.dialog != nil && !h.spec.answersNext(h.done) {
			h.pressed = true
			return unresolved(fmt.Sprintf("it could not be reached, since act[%d] opened a %s dialog, which heal has dismissed", h.done, h.dialog.Type))
		}
		if h.patch.Performed++; a.presses() {
			h.pressed, h.deadline = true, time.Now().Add(h.Patience)
		}
	}
	h.deadline = slices.MaxFunc([]time.Time{h.deadline, time.Now().Add(h.Patience / 5)}, time.Time.Compare)
	return nil
}

func (h *healer) finish() *Patch {
	p := &h.patch
	if p.Healed = len(p.Changes) > 0 && len(p.Unresolved) == 0; len(p.Changes) > 0 {
		if RiskOf(h.spec) == High || h.spec.Risk != High {
			h.spec.Risk = RiskOf(h.spec)
		}
		if target := &h.spec.Target; h.print != "" && target.Fingerprint != "" && target.Fingerprint != h.print {
			p.Changes = append(p.Changes, Change{"target.fingerprint", target.Fingerprint, h.print, "the page's controls have changed"})
			target.Fingerprint, target.FingerprintStrategy = h.print, fingerprintStrategy
		}
	} else if len(p.Unresolved)+len(p.Notes) == 0 {
		p.Notes = []string{"every step finds its element; if an assertion fails, the outcome has changed, which heal leaves to you"}
	}
	for _, texts := range [][]string{p.Unresolved, p.Notes} {
		for i := range texts {
			texts[i] = h.hidden.hide(texts[i])
		}
	}
	return p
}
