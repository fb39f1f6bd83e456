package proof

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/espai/espai/snapshot"
)

// Risk is how much harm a spec could do.
type Risk string

// The risks.
const (
	Low    Risk = "low"    // it only reads
	Medium Risk = "medium" // it acts
	High   Risk = "high"   // it submits, or clicks on a name such as Delete or Pay
)

var riskyWords = strings.Fields(`delete remove pay buy send confirm destroy cancel wipe exfiltrate purge erase trash
	charge deactivate uninstall`)

// RiskOf computes a spec's risk from its actions as they are written. A run computes
// it again with the arguments in, and once more on each element that it finds.
func RiskOf(spec *Spec) Risk {
	return riskWith(spec.Act, nil)
}

func riskWith(actions []Action, v values) Risk {
	risk := Low
	for _, a := range actions {
		if a.Target = v.element(a.Target); a.isHigh() {
			return High
		} else if a.Op != "read" {
			risk = Medium
		}
	}
	return risk
}

func (a Action) isHigh() bool {
	return a.Op == "submit" || a.Op == "exec" || a.Op == "click" && len(risksIn(a.Target.Name)) > 0
}

// isHighOn goes by all that the element says, since its label may differ from its text.
func (a Action) isHighOn(part snapshot.Part) bool {
	says := part.Name + " " + part.Pressed
	if part.Name == "" || sameName(part.Text, a.Target.Name) {
		says += " " + part.Text
	}
	return a.isHigh() || a.Op == "click" && len(risksIn(says)) > 0
}

func risksIn(name string) []string {
	return slices.DeleteFunc(wordsOf(name), func(word string) bool { return !slices.Contains(riskyWords, word) })
}

// wordsOf returns the words that a reader would see, in lower case.
func wordsOf(text string) []string {
	visible := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Cf, r) { // such as a soft hyphen
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKC.String(text))
	return strings.FieldsFunc(visible, func(r rune) bool { return !isWordChar(r) })
}

func isWordChar(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) }
