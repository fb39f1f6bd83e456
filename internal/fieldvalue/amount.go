package fieldvalue

import (
	"cmp"
	"regexp"
	"strings"
	"unicode"
)

// amount is a number as a person writes it. It keeps digits, since a float would round long ones.
type amount struct {
	negative        bool
	whole, fraction string // without leading and trailing zeros
	decimalMark     string // empty if it has none
	written         string // the digits and marks
	padded          bool   // it begins with a needless zero, as a code may
}

// The marks that group when they stand alone before three digits, where "1,250" could be read either way.
const (
	groupingComma = ","
	groupingDot   = "."
)

var (
	amountParts = regexp.MustCompile(`^(\D*)(\d(?:[\d.,' ]*\d)?)(\D*)$`)
	grouped     = regexp.MustCompile(`^(\d+|[1-9]\d{0,2}([.,' ]\d{2,3})*[.,' ]\d{3})$`)
	eitherWay   = regexp.MustCompile(`^[1-9]\d{0,2}[.,]\d{3}$`)
	bareMark    = regexp.MustCompile(`(^|\PL)([.,]\d)`) // as in .5, but not in Rs.5
	hyphen      = regexp.MustCompile(`(\pL)-`)
	plainMarks  = strings.NewReplacer("−", "-", "–", "-", "’", "'", "٫", ".", "٬", ",", "．", ".", "，", ",")
)

// compareAmounts reports whether two texts are one amount. It leaves undecided those
// that are no amounts, or could be a code of which one has been punctuated.
func compareAmounts(shown, given string) (same, decided bool) {
	unit := keep(given, unicode.L)
	if unit != "" { // AB-123 has no sign
		shown, given = hyphen.ReplaceAllString(shown, "$1 "), hyphen.ReplaceAllString(given, "$1 ")
	}
	want, isAmount := parseAmount(given, groupingComma)
	grouping := groupingComma + groupingDot
	if want.decimalMark != "" {
		grouping = strings.Trim(grouping, want.decimalMark)
	}
	got, showsAmount := parseAmount(shown, grouping)
	if !isAmount || !showsAmount || want.padded && want.decimalMark == "" {
		// A sign or a decimal mark that has come or gone is no mere punctuation.
		return false, want.negative || want.decimalMark != "" || !got.padded && (got.negative || got.decimalMark != "")
	}
	if got.decimalMark == "," && strings.HasPrefix(got.written, want.written+",") {
		want, _ = parseAmount(given, groupingDot) // 1.250 as 1.250,00
	}
	currency, shownCurrency := keep(given, unicode.Sc), keep(shown, unicode.Sc)
	sameUnit := (unit == "" || unit == keep(shown, unicode.L)) && cmp.Or(currency, shownCurrency) == cmp.Or(shownCurrency, currency)
	return sameUnit && got.negative == want.negative && got.whole == want.whole && got.fraction == want.fraction, true
}

// parseAmount reads a text that holds one number, with any unit or currency around it.
func parseAmount(text, grouping string) (amount, bool) {
	text = strings.TrimSpace(plainMarks.Replace(strings.Map(plainRune, text)))
	if first := strings.IndexAny(text, "0123456789"); first > 0 {
		text = bareMark.ReplaceAllString(text[:first+1], "${1}0$2") + text[first+1:]
	}
	parts := amountParts.FindStringSubmatch(text)
	if parts == nil {
		return amount{}, false
	}
	before, number, after := parts[1], parts[2], parts[3]
	a := amount{written: number, whole: number}
	if i := strings.LastIndexAny(number, ".,"); i >= 0 {
		mark := number[i : i+1]
		groups := strings.Count(number, mark) > 1 || eitherWay.MatchString(number) && strings.Contains(grouping, mark)
		if !groups {
			a.whole, a.decimalMark, a.fraction = number[:i], mark, number[i+1:]
		}
	}
	if !grouped.MatchString(a.whole) || strings.ContainsAny(a.fraction, "' ") {
		return amount{}, false
	}
	a.padded = len(a.whole) > 1 && a.whole[0] == '0'
	a.whole, a.fraction = strings.TrimLeft(keep(a.whole, unicode.Nd), "0"), strings.TrimRight(a.fraction, "0")
	// Accounts also write (12.50) and 12.50-, but "12345-" is a postal code's mask.
	signed := strings.Contains(before, "-") || strings.Contains(before, "(") && strings.HasSuffix(after, ")") ||
		a.decimalMark != "" && strings.HasPrefix(after, "-")
	a.negative = signed && a.whole+a.fraction != ""
	return a, true
}

// plainRune maps every script's digits, and every kind of space, to ASCII.
func plainRune(r rune) rune {
	switch {
	case unicode.IsSpace(r):
		return ' '
	case unicode.IsDigit(r):
		zero := r // Unicode keeps digits in runs of ten
		for unicode.IsDigit(zero - 1) {
			zero--
		}
		return '0' + (r-zero)%10
	}
	return r
}
