package proof

import (
	_ "embed" // for the words
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// risksText has a line for each language: its code, and its words of harm. An underscore is a space.
//
//go:embed risks.txt
var risksText string

var riskyWords = sync.OnceValue(func() map[string][]string {
	byLanguage := map[string][]string{}
	for line := range strings.Lines(norm.NFKC.String(risksText)) {
		fields := strings.Fields(line)
		byLanguage[fields[0]] = fields[1:]
	}
	return byLanguage
})

var (
	// In joinedScripts a word has no spaces around it, or takes prefixes.
	joinedScripts = []*unicode.RangeTable{unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Arabic, unicode.So}
	listedScripts = append([]*unicode.RangeTable{unicode.Latin, unicode.Cyrillic, unicode.Devanagari, unicode.Common}, joinedScripts...)
)

// risksIn returns the words of harm in a name. All languages count, since pages declare theirs wrongly.
func risksIn(name string) (found []string) {
	spaced := "_" + strings.Join(wordsOf(name), "_") + "_"
	for _, words := range riskyWords() {
		for _, word := range words {
			joined := unicode.In([]rune(word)[0], joinedScripts...)
			if strings.Contains(spaced, "_"+word+"_") || joined && strings.Contains(spaced+name, word) {
				found = append(found, word)
			}
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

func inUnlistedScript(name string) bool {
	return strings.ContainsFunc(name, func(r rune) bool { return unicode.IsLetter(r) && !unicode.In(r, listedScripts...) })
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
