package browser

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/espai/espai/internal/budget"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/snapshot"
)

const mask = "••••"

func errNoField(f *snapshot.Field) error {
	verb := map[snapshot.Kind]string{
		snapshot.Picker: "fill", snapshot.Slider: "fill", snapshot.Select: "select", snapshot.Combobox: "select",
		snapshot.Checkbox: "check", snapshot.Radio: "check", snapshot.File: "upload",
		snapshot.Line: "fill", snapshot.Lines: "fill", snapshot.Rich: "fill", snapshot.Code: "fill",
	}[f.Kind]
	return fault.NotActionable.Errorf("%s is not that kind of control: use %s", f.Description, cmp.Or(verb, "click or key"))
}

// readBack ends typing, and returns all that the field holds.
func (r *run) readBack(ctx context.Context, f *snapshot.Field, typing *snapshot.Typing) (string, snapshot.Verdict, error) {
	if f.Kind != snapshot.Code {
		return typing.End(ctx)
	}
	if err := r.keys(ctx, "ControlOrMeta+a"); err != nil {
		return "", snapshot.Verdict{}, err
	}
	value, verdict, err := typing.End(ctx)
	return value, verdict, cmp.Or(err, r.keys(ctx, "ArrowRight"))
}

// unlessLeft lets pass the error of reading a value back from a page that the value has sent elsewhere.
func (r *run) unlessLeft(err error) error {
	if !errors.Is(err, snapshot.ErrLeft) {
		return err
	}
	r.note("the page navigated as it got the value, so that could not be read back")
	return nil
}

func (r *run) setValue(f *snapshot.Field, value string) {
	const maxEcho = 1000
	if value = budget.Clip(value, maxEcho); f.Secret && value != "" {
		value = mask
	}
	r.result.Value = &value
}

// sameText allows for what the browser itself does to line breaks, and an editor to spacing.
func sameText(f *snapshot.Field, got, wanted string) bool {
	if f.Kind == snapshot.Rich {
		return strings.Join(strings.Fields(got), " ") == strings.Join(strings.Fields(wanted), " ")
	}
	breaks := strings.NewReplacer("\r\n", "\n", "\r", "\n")
	return breaks.Replace(got) == breaks.Replace(wanted)
}

// sameCharacters allows for a field that formats its value, as those for phone and card numbers do.
func sameCharacters(got, wanted string) bool {
	if amount.MatchString(wanted) {
		// A sign or a decimal point is no mere formatting.
		if same := sameNumber(got, wanted); same || strings.ContainsAny(wanted, "-.") {
			return same
		}
	}
	significant := func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}
	wanted = strings.Map(significant, wanted)
	return wanted != "" && strings.Map(significant, got) == wanted
}

// confirm compares what a field holds with what it was given.
func (r *run) confirm(f *snapshot.Field, value, wanted string) error {
	r.setValue(f, value)
	if sameText(f, value, wanted) || f.Kind == snapshot.Code && wanted == "" && strings.TrimSpace(value) == "" {
		return nil
	}
	if f.Kind != snapshot.Code && sameCharacters(value, wanted) {
		r.note("the field formatted the text: see value")
		return nil
	}
	return fault.NotApplied.Errorf("%s was given the text, but now holds %q", f.Description, *r.result.Value)
}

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

var (
	// amount leaves out codes, which begin with a zero or are too long for a float.
	amount = regexp.MustCompile(`^-?(0|[1-9]\d{0,11})(\.\d{1,3})?$`)
	// In a number, all but its digits, its sign and one or the other decimal mark.
	groupings = []*regexp.Regexp{regexp.MustCompile(`[^\d.-]`), regexp.MustCompile(`[^\d,-]`)}
)

// sameNumber allows for a field that writes 1250.5 as $1,250.50 or 1.250,50 €.
func sameNumber(got, wanted string) bool {
	number, _ := strconv.ParseFloat(wanted, 64)
	return slices.ContainsFunc(groupings, func(grouping *regexp.Regexp) bool {
		shown, err := strconv.ParseFloat(strings.Replace(grouping.ReplaceAllString(got, ""), ",", ".", 1), 64)
		return err == nil && shown == number
	})
}
