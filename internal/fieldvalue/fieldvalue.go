// Package fieldvalue compares what a field shows with the text that it was given.
package fieldvalue

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Formatted reports whether shown means the same as given, in a field that formats its value.
// Amounts are compared as numbers. Other text, such as a phone number, may differ in case and punctuation.
func Formatted(shown, given string) bool {
	if same, decided := compareAmounts(shown, given); decided {
		return same
	}
	wanted := keep(given, unicode.L, unicode.Nd)
	return wanted != "" && keep(shown, unicode.L, unicode.Nd) == wanted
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
