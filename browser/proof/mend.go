package proof

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/espai/espai/internal/script"
	"github.com/espai/espai/snapshot"
)

var errNoSuccessor = errors.New("nothing has taken its place")

// Words that do not change what a control does, and words that do.
var (
	synonyms = strings.NewReplacer(" log in ", " sign in ", " login ", " sign in ", " signin ", " sign in ", " log out ", " sign out ",
		" logout ", " sign out ", " e mail ", " email ", " user name ", " username ", " continue ", " next ")
	negations = strings.Fields("no not don dont never without undo stop back discard clear reset decline reject all")
	// Forms are sent by these as a matter of course.
	mildRisks = []string{"send", "confirm"}
)

// mend changes a step whose element is not there, and returns the one to look at next.
func (h *healer) mend(i int, parts []snapshot.Part, lookErr error) (next int, err error) {
	a := h.spec.Act[i]
	if a.Target.Nth != nil || a.Target.Name == "" || placeholder.MatchString(a.Target.Name) {
		return 0, unresolved(lookErr.Error() + ". It was known by its position or by an argument, so any other would be a guess")
	}
	if openers := only(parts, func(p snapshot.Part) bool { return opens(p, a) }); len(openers) == 1 && len(h.spec.Act) < MaxSteps {
		open := Action{Op: "click", Target: elementFor(parts, openers[0], openers[0].Name)}
		if i > 0 && h.spec.Act[i-1].Op == "click" && h.spec.Act[i-1].Target.String() == open.Target.String() {
			return 0, unresolved(fmt.Sprintf("a click on %s did not show %s", open.Target, a.Target))
		}
		h.spec.insert(i, open)
		h.change(i, "", "", "click on "+open.Target.String(), a.Target.String()+" has moved into the section that this opens")
		return i + 1, nil
	}
	part, why, err := h.successor(i, parts)
	if errors.Is(err, errNoSuccessor) {
		if later := h.nextPage(i, parts); later > 0 {
			h.spec.Act = slices.Insert(slices.Delete(h.spec.Act, i, i+1), later, a)
			h.change(later, "", fmt.Sprintf("act[%d]", i), fmt.Sprintf("act[%d]", later), a.Target.String()+" is no longer on this page of the form, so it is set on the next")
			return i, nil
		}
		return 0, unresolved(lookErr.Error())
	} else if err != nil {
		return 0, err
	}
	mended, err := retarget(a, part, elementFor(parts, part, part.Name))
	if err != nil {
		return 0, err
	}
	if h.spec.Act[i] = mended; mended.Op != a.Op {
		h.change(i, ".op", a.Op, mended.Op, "so that it fits its element, and its risk is no lower")
	}
	h.change(i, ".target", a.Target.String(), mended.Target.String(), why)
	h.follow(a.Target, mended.Target)
	return i + 1, nil
}

func (h *healer) change(step int, field, from, to, why string) {
	h.patch.Changes = append(h.patch.Changes, Change{fmt.Sprintf("act[%d]%s", step, field), from, to, why})
}

// follow renames the observations of an element that a step has found again.
func (h *healer) follow(from, to Element) {
	for i, o := range h.spec.Observe {
		if o.Kind == "dom" && o.Target == from {
			h.spec.Observe[i].Target = to
			h.patch.Changes = append(h.patch.Changes, Change{fmt.Sprintf("observe[%d].target", i), from.String(), to.String(), "it is the same element as the step's"})
		}
	}
	for i, a := range h.spec.Assert {
		if a.Target == from {
			h.patch.Notes = append(h.patch.Notes, fmt.Sprintf("assert[%d] still names %s: heal changes no assertion", i, from))
		}
	}
}

func opens(part snapshot.Part, a Action) bool {
	return a.sets() && slices.ContainsFunc(part.Opens, func(name string) bool { return sameName(name, a.Target.Name) })
}

// nextPage returns the place of the click that turns a form's page after step i, or 0.
// No other button will do: it might send the form without the field.
func (h *healer) nextPage(i int, parts []snapshot.Part) int {
	j := slices.IndexFunc(h.spec.Act[i:], Action.presses)
	if j < 0 || !h.spec.Act[i].sets() {
		return 0
	}
	press := h.spec.Act[i+j]
	if _, err := pick(parts, press.Target); err != nil || press.isHigh() || !slices.Contains(meaning(press.Target.Name), "next") {
		return 0
	}
	return i + j
}

// successor finds the one element that has taken the place of a step's. Two that fit as well are an error.
func (h *healer) successor(i int, parts []snapshot.Part) (part snapshot.Part, why string, err error) {
	a := h.spec.Act[i]
	claimed, forms, lost := h.neighbours(i, parts)
	free := only(parts, func(p snapshot.Part) bool { return !claimed[p.Ref] && h.suits(a, p) })
	for _, clue := range []struct {
		why  string
		fits func(snapshot.Part) bool
	}{
		{"it has the same name, and another role", func(p snapshot.Part) bool { return sameName(p.Name, a.Target.Name) }},
		{"no other has a name like the old one", func(p snapshot.Part) bool {
			return p.Role == a.Target.role() && !p.InRow && alike(p.Name, a.Target.Name)
		}},
		{"the page's markup still calls it by the old name", func(p snapshot.Part) bool {
			key := snakeCase(p.Key, "?")
			return a.sets() && (key == snakeCase(a.Target.Name, "") || key == soleKey(a.Value))
		}},
		{"it is the only password field that no other step fills", func(p snapshot.Part) bool { return p.Secret && lost == 1 }},
		{"it is the only button that submits the form of the steps before it", func(p snapshot.Part) bool {
			return a.presses() && p.Submits && len(forms) == 1 && forms[p.Form] && !reverses(p.Name, a.Target.Name)
		}},
		{"it is the only button on the page whose fields the steps before it set", func(p snapshot.Part) bool {
			return a.presses() && forms[0] && len(forms) == 1 && p.Role == "button" && p.Form == 0 && !p.InRow && !reverses(p.Name, a.Target.Name)
		}},
	} {
		if found := only(free, clue.fits); len(found) == 1 {
			return found[0], clue.why, nil
		} else if len(found) > 1 {
			return part, "", unresolved(fmt.Sprintf("there is no %s, and these look alike: %s. Choose one, and edit the spec", a.Target, listed(found)))
		}
	}
	return part, "", errNoSuccessor
}

// neighbours returns the elements that other steps use, the forms of the fields that
// earlier steps set, 0 standing for none, and how many passwords have lost their field.
func (h *healer) neighbours(i int, parts []snapshot.Part) (claimed, forms map[int]bool, lost int) {
	claimed, forms = map[int]bool{}, map[int]bool{}
	for j, other := range h.spec.Act {
		part, err := pick(parts, h.args.element(other.Target))
		if err == nil {
			claimed[part.Ref] = true
		} else if h.isPassword(other) {
			lost++
		}
		if j < i && other.sets() && err == nil {
			forms[part.Form] = true
		}
	}
	return claimed, forms, lost
}

func (h *healer) isPassword(a Action) bool {
	return a.Op == "fill" && (secretWords.MatchString(a.Target.Name) || slices.ContainsFunc(keysIn(a.Value), h.spec.isSecret))
}

// suits reports whether a step could be done to part at all. A password goes into no field that shows it.
func (h *healer) suits(a Action, part snapshot.Part) bool {
	switch {
	case part.Inert || part.Name == "" || placeholder.MatchString(part.Name) || h.hidden.in(part.Name):
		return false
	case a.Op == "read":
		return part.Role == a.Target.role()
	case a.sets():
		return part.Kind != "" && part.Kind != script.File && part.Secret == h.isPassword(a) && (a.Op == "check") == (opFor(part) == "check")
	}
	isField := slices.Contains([]string{"textbox", "searchbox", "combobox", "spinbutton"}, a.Target.role())
	return part.Control && (part.Role == a.Target.role() || isField == (part.Kind != ""))
}

func meaning(name string) []string {
	return strings.Fields(synonyms.Replace(" " + strings.Join(wordsOf(name), " ") + " "))
}

// alike reports whether one name has all the words of the other, and does not turn it round.
func alike(a, b string) bool {
	short, long := meaning(a), meaning(b)
	if len(short) > len(long) {
		short, long = long, short
	}
	lacks := slices.ContainsFunc(short, func(word string) bool { return !slices.Contains(long, word) })
	return len(short) > 0 && !lacks && len(long) <= len(short)+3 && !reverses(a, b)
}

func reverses(a, b string) bool {
	return slices.ContainsFunc(negations, func(word string) bool {
		return slices.Contains(wordsOf(a), word) != slices.Contains(wordsOf(b), word)
	})
}

// retarget points a step at another element, unless that would lower its risk, or bring a new harm.
func retarget(a Action, part snapshot.Part, target Element) (Action, error) {
	mended := a
	if mended.Target = target; a.sets() {
		mended.Op = opFor(part)
	}
	if !a.presses() {
		return mended, nil
	}
	refuse := func(why string) (Action, error) {
		return a, unresolved(fmt.Sprintf("there is no %s, and %s may have its place, but %s. Edit the spec if that is meant", a.Target, target, why))
	}
	was, is := risksIn(a.Target.Name), risksIn(part.Name+" "+part.Pressed)
	harmful := func(word string) bool { return !slices.Contains(mildRisks, word) }
	switch {
	case slices.ContainsFunc(is, func(word string) bool { return harmful(word) && !slices.Contains(was, word) }):
		return refuse("its name tells of a harm that the old one did not")
	case slices.ContainsFunc(was, harmful) && !slices.Equal(wordsOf(a.Target.Name), wordsOf(part.Name)) && len(is) > 0 && !part.Submits:
		return refuse("it may not do its harm to the same thing")
	case a.isHigh() && !mended.isHigh() && !part.Submits:
		return refuse("that would lower the risk")
	case a.isHigh() && !mended.isHigh():
		mended.Op = "submit"
	}
	return mended, nil
}
