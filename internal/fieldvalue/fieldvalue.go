// Package fieldvalue compares what a field shows with the text that it was given.
package fieldvalue

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Formatted reports whether shown means the same as given, in a field that formats its value.
// Amounts are compared as numbers, and dates as dates. Other text may differ in case and punctuation.
func Formatted(shown, given string) bool {
	if same, decided := compareDates(shown, given); decided {
		return same
	}
	if samePhone(shown, given) {
		return true
	}
	if same, decided := compareAmounts(shown, given); decided {
		return same
	}
	wanted := keep(given, unicode.L, unicode.Nd)
	return wanted != "" && keep(shown, unicode.L, unicode.Nd) == wanted
}

var phoneForm = regexp.MustCompile(`^\+?[\d ()-]+$`)

// samePhone reports whether one text is a phone number with its country's code, and the other is the same without.
func samePhone(a, b string) bool {
	if strings.HasPrefix(b, "+") {
		a, b = b, a
	}
	if !strings.HasPrefix(a, "+") || strings.HasPrefix(b, "+") || !phoneForm.MatchString(a) || !phoneForm.MatchString(b) {
		return false
	}
	national := strings.TrimPrefix(keep(b, unicode.Nd), "0")
	code, ends := strings.CutSuffix(keep(a, unicode.Nd), national)
	return ends && len(national) >= 7 && len(code) >= 1 && len(code) <= 3
}

// Scrambled reports whether shown has the letters and digits of given in another order.
func Scrambled(shown, given string) bool {
	got, wanted := []rune(keep(shown, unicode.L, unicode.Nd)), []rune(keep(given, unicode.L, unicode.Nd))
	if slices.Equal(got, wanted) {
		return false
	}
	slices.Sort(got)
	slices.Sort(wanted)
	return slices.Equal(got, wanted)
}

var plainDecimal = regexp.MustCompile(`^-?\d+[.,]\d\d?$`)

// OtherMark returns an amount such as 12.50 with the other decimal mark, and "" for any other text.
func OtherMark(text string) string {
	if !plainDecimal.MatchString(text) {
		return ""
	}
	return strings.NewReplacer(".", ",", ",", ".").Replace(text)
}

// OtherAmount reports whether both texts are amounts, and are not the same one.
func OtherAmount(shown, given string) bool {
	a, isAmount := parseAmount(given, groupingComma)
	_, showsAmount := parseAmount(shown, groupingComma)
	return isAmount && !a.padded && showsAmount && !Formatted(shown, given)
}

// Truncated reports whether shown is only the beginning of given. Trailing spaces, and zeros after a decimal mark, are no loss.
func Truncated(shown, given string) bool {
	rest, isPrefix := strings.CutPrefix(given, shown)
	if !isPrefix || strings.TrimSpace(rest) == "" {
		return false
	}
	same, _ := compareAmounts(shown, given)
	return !same
}

// Concealed reports whether shown has a dot for each character of given, as the boxes of a PIN may.
func Concealed(shown, given string) bool {
	return given != "" && strings.Trim(shown, "•●*") == "" && utf8.RuneCountInString(shown) == utf8.RuneCountInString(given)
}

// keep returns the characters of text that are in these classes, in lower case.
func keep(text string, classes ...*unicode.RangeTable) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, classes...) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

// LinesJoined reports whether shown has fewer lines with words in them than given. Editors differ about blank ones.
func LinesJoined(shown, given string) bool {
	count := func(text string) (lines int) {
		for line := range strings.Lines(text) {
			if keep(line, unicode.L, unicode.Nd) != "" {
				lines++
			}
		}
		return lines
	}
	return count(shown) < count(given)
}

var blankForm = regexp.MustCompile(`^([^\pL\d]*|\+\d{1,3}[^\pL\d]*|(?i:[dmy]{2,4}(\W[dmy]{2,4})+))$`)

// Blank reports whether a field shows only what its mask puts there, as in "+1 (___)" or "dd/mm/yyyy".
func Blank(shown string) bool { return blankForm.MatchString(shown) }
