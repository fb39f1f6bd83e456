package secret

import (
	_ "embed" // for the words
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/espai/espai/internal/budget"
)

// Lengths, in bytes.
const (
	shortestWeak = 4    // less is masked only in its own field, and under a secret's name
	shortest     = 6    // less would match by chance, and so is masked only as a whole parameter of a URL
	unmistakable = 10   // less must stand as a word of its own
	longest      = 2048 // of a longer secret, only so much is looked for
)

//go:embed ordinary.txt
var ordinaryWords string

// ordinary are the words of outlines, replies and markup, and the commonest passwords.
// To mask one everywhere would garble pages, and show what the password is.
var ordinary = strings.Fields(ordinaryWords)

// known is a secret's value.
type known struct {
	value   string
	pattern *regexp.Regexp // nil if it is too ordinary to be looked for in any text
	anchor  string         // is in every match
	whole   bool           // only as a word of its own
}

// IsWord reports whether a value is letters alone, and so may be an ordinary word too.
func IsWord(value string) bool {
	return value != "" && len(value) < 20 && !strings.ContainsFunc(value, func(r rune) bool { return !unicode.IsLetter(r) })
}

func newKnown(value, page string) *known {
	value = budget.Head(strings.ToValidUTF8(strings.TrimSpace(value), "\uFFFD"), longest)
	k := &known{value: value}
	lower := strings.ToLower(value)
	if len(value) < shortest || slices.Contains(ordinary, lower) || strings.Trim(value, "•*") == "" ||
		IsWord(value) && strings.Contains(strings.ToLower(page), lower) {
		return k
	}
	k.compile()
	return k
}

// compile makes the secret one that is looked for in any text.
func (k *known) compile() {
	value := k.value
	digits := separators.Replace(value)
	k.whole = len(value) < unmistakable || IsWord(value) || isNumber(digits)
	if isNumber(digits) && len(digits) >= 12 { // a card's number is grouped in many ways
		k.anchor, k.pattern = digits[:4], regexp.MustCompile(strings.Join(strings.Split(digits, ""), `(?:[ +-]|%20)?`))
		return
	}
	var pattern strings.Builder
	for _, r := range value {
		pattern.WriteString(spellings(r))
	}
	k.pattern = regexp.MustCompile(pattern.String())
	for run := range strings.FieldsFuncSeq(value, func(r rune) bool { return r >= utf8.RuneSelf || !isAlphanumeric(r) }) {
		if len(run) > len(k.anchor) {
			k.anchor = run
		}
	}
}

var otherSpellings = map[rune]string{
	' ': `|\+|%2B|&nbsp;`, '&': "|&amp;", '<': "|&lt;", '>': "|&gt;", '"': "|&quot;", '\'': "|&apos;", '\n': `|\\n|\r\n|%0D%0A`, '\t': `|\\t`,
}

// spellings is a pattern for a character as it is, and as URLs, JSON and HTML escape it.
func spellings(r rune) string {
	if r < utf8.RuneSelf && isAlphanumeric(r) {
		return string(r)
	}
	var percent, json strings.Builder
	for _, b := range []byte(string(r)) {
		fmt.Fprintf(&percent, `%%(?:25)*%02x`, b)
	}
	for _, unit := range utf16.AppendRune(nil, r) {
		fmt.Fprintf(&json, `\\+u%04x`, unit)
	}
	return fmt.Sprintf(`(?:(?i:%s|%s|&#x0*%x;|&#0*%[3]d;%s)|\\*%s)`, &percent, &json, r, otherSpellings[r], regexp.QuoteMeta(string(r)))
}

func (k *known) equals(other *known) bool { return k.value == other.value }

// find appends the places where the secret is, or its start before the mark of a cut.
func (k *known) find(text string, found []span) []span {
	if len(text) < min(shortest, len(k.value)) {
		return found
	}
	if strings.Contains(text, k.anchor) {
		for _, match := range k.pattern.FindAllStringIndex(text, -1) {
			if !k.whole || startsWord(text, match[0]) && (match[1] == len(text) || !isWordByte(text[match[1]])) {
				found = append(found, span{match[0], match[1]})
			}
		}
	}
	for at := 0; ; {
		i := strings.Index(text[at:], k.value[:min(shortest, len(k.value))])
		if i < 0 {
			return found
		}
		start := at + i
		for at = start; at < len(text) && at-start < len(k.value) && text[at] == k.value[at-start]; {
			at++
		}
		if at-start < len(k.value) && startsWord(text, start) && strings.HasPrefix(strings.TrimPrefix(text[at:], "\n"), "…") {
			found = append(found, span{start, at})
		}
	}
}

// startsWord allows for an escape before it, such as %20 or \n.
func startsWord(text string, at int) bool {
	return at == 0 || !isWordByte(text[at-1]) || at >= 2 && text[at-2] == '\\' || at >= 3 && text[at-3] == '%' || at >= 6 && text[at-6:at-4] == `\u`
}
