package apimap

import (
	_ "embed" // for the vocabulary
	"slices"
	"strings"
	"sync"
)

// This file separates the names that a programmer chose from the data of a user. When in
// doubt it says data: that costs a map some detail, and the other mistake costs privacy.

//go:embed vocabulary.txt
var vocabularyText string

// vocabulary is words that are so common in APIs that they say nothing of a person.
var vocabulary = sync.OnceValue(func() map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(vocabularyText) {
		set[word] = true
	}
	return set
})

var (
	nameForm    = lazy(`^[@$]?[A-Za-z_][\w.:\[\]-]{0,63}$`)
	segmentForm = lazy(`^[$.]?[A-Za-z_][\w.-]{0,63}$`)
	wordForm    = lazy(`[A-Z]+[a-z]*|[a-z]+|\d+`)
	versionForm = lazy(`^(v\d{1,2}(\.\d{1,2})?((alpha|beta)\d?)?|\d\.\d|oauth2|2fa|i18n|s3)$`)
	numbered    = lazy(`^[A-Za-z_]+(\d|64|256)([_A-Z][A-Za-z_]+)?$`) // line1, sha256, h1Text
	vowel       = lazy(`[aeiouy]`)

	// identityField is the name of a field whose value may well turn up in a path, or as a key.
	identityField = lazy(`(?i)(id|name|login|user|owner|author|handle|nick|slug|mail|key|token|secret|code|account|org|team|tenant|workspace|member|city|alias)s?$`)
	// people is a part of a path that someone's name may follow, though it is no plural.
	people = lazy(`(?i)^(u|user|people|person|profile|member|account|org|team|workspace|tenant|customer|author|by|tag|search|token|invite|share|reset|verify)$`)
	// index is the name of an object that is looked up by key.
	index = lazy(`(^by|[a-z]By|_by|^per|[a-z]Per|_per)[A-Z_]|(^m|[a-z]M|_m)ap$|^people$`)
	// record is a plural that names a set of fields rather than a collection.
	record = lazy(`(?i)(ss|us|is|setting.|option.|pref.|preference.|param.|variable.|attribute.|propertie.|field.|detail.|` +
		`stat.|metric.|analytic.|filter.|flag.|feature.|link.|header.|credential.|arg.|prop.|service.|apis|^.{0,2}s)$`)

	// harmfulPath ends in a verb by which some sites change things on a GET.
	harmfulPath    = lazy(`(/(?i:delete|remove|destroy|purge|cancel|unsubscribe|log_?-?out|sign_?-?out))([A-Z_.-][^/]*)?(/\{\w+\})?/?$`)
	methodOverride = lazy(`(?i)^[_$]+(http)?method$|method[-_]?override|x-(http-)?method`)
)

func words(name string) []string {
	found := wordForm().FindAllString(name, -1)
	for i, word := range found {
		found[i] = strings.ToLower(word)
	}
	return found
}

func singular(word string) string {
	switch {
	case strings.HasSuffix(word, "ies"):
		return word[:len(word)-3] + "y"
	case strings.HasSuffix(word, "sses"), strings.HasSuffix(word, "ches"), strings.HasSuffix(word, "xes"):
		return word[:len(word)-2]
	case len(word) < 3, strings.HasSuffix(word, "ss"), strings.HasSuffix(word, "us"):
		return word
	}
	return strings.TrimSuffix(word, "s")
}

// common reports a name that is made of the vocabulary alone.
func common(name string) bool {
	parts := words(name)
	return len(parts) > 0 && !slices.ContainsFunc(parts, func(word string) bool { return !vocabulary()[word] && !vocabulary()[singular(word)] })
}

func isCollection(name string) bool { return strings.HasSuffix(name, "s") && !record.MatchString(name) }

// random reports text that does not read as words.
func random(text string) bool {
	parts, short := words(text), 0
	for _, word := range parts {
		if len(word) > 18 || len(word) > 5 && !vowel.MatchString(word) || len(word) > 7 && strings.Trim(word, "abcdef") == "" {
			return true
		}
		if (len(word) < 3 || !vowel.MatchString(word)) && !vocabulary()[word] {
			short++
		}
	}
	return short > 2
}

func hasDigit(text string) bool { return strings.ContainsAny(text, "0123456789") }

// dataKey reports a key that is data by its looks: a number, a date, an address, a token, a phrase.
func dataKey(key string) bool {
	if !nameForm.MatchString(key) || random(key) || hasDigit(key) && !numbered.MatchString(key) {
		return true
	}
	return strings.ContainsAny(key, ".:") && !common(key) // a host, a file, first.last
}

// dataSegment is dataKey for a part of a path.
func dataSegment(segment string) bool {
	return !versionForm.MatchString(segment) && (!segmentForm.MatchString(segment) || hasDigit(segment) || random(segment))
}

// identities are the values that the traffic has shown to name someone or something, in lower case.
type identities map[string]bool

const maxIdentities = 100_000

func (known identities) add(value string) {
	if len(value) > 100 || len(known) >= maxIdentities {
		return
	}
	value = strings.ToLower(value)
	known[value] = true
	// "Ada Byron" turns up as ada-byron or ada, and ada@example.com as ada.
	local, _, _ := strings.Cut(value, "@")
	known[strings.Join(words(local), "")] = true
	for part := range strings.FieldsSeq(local) {
		known[part] = true
	}
}

// has reports a name that is such a value, or holds one in brackets, as in roles[ada].
func (known identities) has(name string) bool {
	return slices.ContainsFunc(strings.Split(name, "["), func(part string) bool {
		part = strings.TrimSuffix(part, "]")
		return part != "" && (known[strings.ToLower(part)] || known[strings.Join(words(part), "")]) && !common(part)
	})
}
