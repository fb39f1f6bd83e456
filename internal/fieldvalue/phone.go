package fieldvalue

import (
	"regexp"
	"strings"
	"unicode"
)

var countryCode = regexp.MustCompile(`^\+\d{1,3}\b`)

// AfterCountryCode returns a phone number with the country's code that its field showed before, if the field
// has taken the number's first digits for the code of another country. Otherwise it returns "".
func AfterCountryCode(before, given, shown string) string {
	code, digits := countryCode.FindString(before), keep(given, unicode.Nd)
	misread := strings.HasPrefix(shown, "+") && !strings.Contains(given, "+") && keep(shown, unicode.Nd) == digits
	if code == "" || !misread || digits == "" || strings.HasPrefix(digits, code[1:]) {
		return ""
	}
	return code + " " + given
}
