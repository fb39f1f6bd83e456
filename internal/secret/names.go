package secret

import (
	"regexp"
	"strings"
	"unicode"
)

// These match a name in lower case, with a space between its words. A name is judged by
// its end: password_changed_at is a date, and next_page_token is data.
var (
	secretName = regexp.MustCompile(`(passw(or)?d|pass ?(phrase|code)|pwd|secret|(api|secret|private) ?key|secret ?access ?key|[cx]srf|` +
		`(access|refresh|auth|session|bearer|[cx]srf|middleware|authenticity|verification|forgery|security|api|login|reset|private|identity) ?token|` +
		`(card|\bcc) ?(number|num|no|code)|(security|verification|one ?time|otp|mfa|2 ?fa|auth|authorization|recovery|backup|\bpin) ?code|code ?verifier|` +
		`jsessionid|phpsessid|authorization|\b((id|user|app|bot|sso|jwt) ?token|pass|pw|pin|t?otp|cvv|cvc|csc|jwt))` +
		`( ?(confirm|confirmation|again|repeat|retype|new|old|current|hash|value|field|input|\d+))*$`)
	bareToken  = regexp.MustCompile(`^((user|x) )?token$|^(wp ?nonce|sesskey|form key)$`)
	cardName   = regexp.MustCompile(`\b(number|card|pan|cc)$`)
	dataName   = regexp.MustCompile(`\b(ids?|page|offset|limit|size|count|start|from|to|after|before|cursor|year|type|view|tab|sort|token)$`)
	headerName = regexp.MustCompile(`cookie|authorization|api-?key|token|secret|password|[cx]srf`)
	pagingName = regexp.MustCompile(`page|paging|pagination|next|continuation|cursor|sync`)
	// One of these is in every name that may be a secret's, and spares most names the slower tests.
	hints = strings.Fields("pass pw secret key srf token card cc code sess auth pin otp cv csc jwt nonce number pan")
)

// maxName is the longest that is read as a field's name.
const maxName = 100

// isSecret reports whether a field of a URL, a form or a JSON object holds a secret.
func isSecret(name, value string) bool {
	if value == "" || len(name) > maxName || !containsAny(strings.ToLower(name), hints) {
		return false
	}
	name = words(name)
	// A short "token" is a word or a currency.
	return secretName.MatchString(name) || len(value) >= 6 && bareToken.MatchString(name) || cardName.MatchString(name) && isCardNumber(value)
}

func containsAny(text string, parts []string) bool {
	for _, part := range parts {
		if strings.Contains(text, part) {
			return true
		}
	}
	return false
}

// words turns user[newPassword] into "user new password".
func words(name string) string {
	var out strings.Builder
	last := ' '
	for _, r := range name {
		if !isAlphanumeric(r) {
			r = ' '
		} else if unicode.IsUpper(r) && unicode.IsLower(last) {
			out.WriteByte(' ')
		}
		if r != ' ' || last != ' ' {
			out.WriteRune(unicode.ToLower(r))
		}
		last = r
	}
	return strings.TrimSpace(out.String())
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

var separators = strings.NewReplacer(" ", "", "-", "", "+", "")

// isCardNumber checks the length, the issuer's digit and the Luhn sum.
func isCardNumber(value string) bool {
	digits := separators.Replace(value)
	if len(digits) < 13 || len(digits) > 19 || !isNumber(digits) || digits[0] < '2' || digits[0] > '6' {
		return false
	}
	sum := 0
	for i := range len(digits) {
		digit := int(digits[len(digits)-1-i]-'0') << (i % 2)
		sum += digit/10 + digit%10
	}
	return sum%10 == 0
}

func isNumber(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

// looksGenerated tells a credential from a label or a placeholder, such as "Password" or YOUR_API_KEY.
func looksGenerated(value string) bool {
	return len(value) >= 8 && strings.ContainsAny(value, "0123456789") && !strings.ContainsAny(value, " \n")
}
