package proof

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/espai/espai/snapshot"
)

const (
	// shortestEcho is the length from which a value in the page is taken for an echo of what was typed.
	shortestEcho = 3
	maxAsserted  = 120
	maxTexts     = 2
)

// draft is a recording on its way to a spec.
type draft struct {
	*Spec
	hidden     *secrets
	echoes     []echo   // the longest first
	identities []string // the placeholders that say who the user is
	layout     layout   // of the last page
}

// echo is a value that was given, which the page may repeat.
type echo struct {
	value, placeholder string
	known              bool
}

func (r *Recorder) draft(name, description string) *draft {
	d := &draft{Spec: r.start.newSpec(name, "", "espai record"), hidden: &r.hidden}
	if d.hidden.in(strings.TrimPrefix(d.Target.URL, authority.FindString(d.Target.URL))) {
		d.Target.URL, _, _ = strings.Cut(d.Target.URL, "?")
	}
	passwords := map[string]string{}
	steps := withoutIdleTabs(r.steps)
	for i, step := range steps {
		a := step.Action
		if d.hidden.in(a.Target.Name) && !step.field.Secret {
			a.Target = step.anonymous
		} else if !a.sets() || a.Op == "check" {
			a.Target.Name = d.withArguments(a.Target.Name, false)
		}
		if step.choice && a.Target == step.Target {
			a.Target.Name = d.choice(step, steps[:i])
		}
		a.To.Name, a.URL = d.withArguments(a.To.Name, false), d.addressWithArguments(a.URL)
		switch {
		case step.field.Secret && a.sets() && a.Secret == "":
			// A password that is typed twice is one argument.
			if passwords[a.Value] == "" {
				passwords[a.Value] = d.addParameter(step.field, propertyOf(step.field), true)
			}
			a.Value = passwords[a.Value]
		case a.sets() && a.Op != "check" && a.Value != "":
			a.Value = d.parameter(step)
		default:
			d.addValues(&a, step)
		}
		if d.extends(a) {
			d.Version = ExtendedVersion
		}
		d.Act = append(d.Act, a)
	}
	d.SkipIfDone = signIn(steps)
	last := d.Act[len(d.Act)-1]
	d.Name = cmp.Or(name, snakeCase(last.Target.Name, "recorded"))
	d.Description = cmp.Or(d.hidden.hide(description), fmt.Sprintf("%d recorded steps, ending in %s.", len(d.Act), last.describe()))
	if d.Risk = RiskOf(d.Spec); slices.ContainsFunc(r.steps, func(s recorded) bool { return s.harmOn(s.field, markup{}) != "" }) {
		d.Risk = High
	}
	return d
}

// addValues makes arguments of what one of espai's own steps was given, or finds earlier ones in it.
func (d *draft) addValues(a *Action, step recorded) {
	named := func(name, value string) string {
		return d.parameter(recorded{Action: Action{Value: value}, field: snapshot.Part{Name: name}, known: true})
	}
	switch a.Op {
	case "upload":
		a.Value = d.addParameter(snapshot.Part{Name: "file"}, listIf(step.list), true)
		d.InputSchema.Properties[soleKey(a.Value)].Description = "an absolute path"
	case "type":
		a.Value = d.parameter(step)
	case "replace":
		a.Old, a.Value = named("old text", a.Old), named("new text", a.Value)
	case "select_text":
		if a.Value = d.withArguments(a.Value, true); soleKey(a.Value) == "" {
			a.Value = named("phrase", step.Value)
		}
	case "dialog":
		if a.Value != "" {
			a.Value = named("answer", a.Value)
		}
	case "wait":
		if a.Until == "text" {
			a.Value = cmp.Or(d.stablePart(d.withArguments(a.Value, true)), a.Value)
		} else if a.Until != "sel" {
			a.Value = d.withArguments(a.Value, true)
		}
	}
}

func listIf(several bool) *jsonschema.Schema {
	if several {
		return &jsonschema.Schema{Type: "array", Items: &jsonschema.Schema{Type: "string"}}
	}
	return &jsonschema.Schema{Type: "string"}
}

// choice makes an argument of the name that was clicked, which is its default. It is called after its group, or what opened it.
func (d *draft) choice(step recorded, before []recorded) string {
	label := step.field.Group
	for _, earlier := range slices.Backward(before) {
		if label != "" || step.field.Role == "radio" {
			break
		} else if !earlier.choice {
			label = cmp.Or(earlier.Target.Name, "choice")
		}
	}
	name, _ := json.Marshal(step.Target.Name) // a string
	placeholder := d.addParameter(snapshot.Part{Name: d.hidden.hide(label), Key: "choice"}, &jsonschema.Schema{Type: "string", Default: name}, false)
	d.addEcho(echo{step.Target.Name, placeholder, true})
	return placeholder
}

// addressWithArguments puts placeholders in the places of the segments and the query's values that were typed.
func (d *draft) addressWithArguments(address string) string {
	site := authority.FindString(address)
	return site + addressPart.ReplaceAllStringFunc(strings.TrimPrefix(address, site), func(part string) string {
		value, _ := url.QueryUnescape(part[1:]) // a broken escape is no value
		if i := slices.IndexFunc(d.echoes, func(e echo) bool { return e.value == value && len(value) >= shortestEcho }); i >= 0 {
			return part[:1] + d.echoes[i].placeholder
		}
		return part
	})
}

var addressPart = regexp.MustCompile(`[/=][^/?&#=]+`)

func (d *draft) addEcho(e echo) {
	d.echoes = append(d.echoes, e)
	slices.SortStableFunc(d.echoes, func(a, b echo) int { return len(b.value) - len(a.value) })
}

func (d *draft) parameter(step recorded) string {
	if step.list {
		return d.addParameter(step.field, listIf(true), true)
	}
	step.field.Secret = d.hidden.in(step.Value) && slices.Contains(d.hidden.texts, step.Value)
	step.field.Options = only(step.field.Options, func(label string) bool { return !d.hidden.in(label) })
	placeholder := d.addParameter(step.field, propertyOf(step.field), true)
	if value := strings.TrimSpace(step.Value); !step.field.Secret {
		d.addEcho(echo{value, placeholder, step.known && step.Op != "select"})
	}
	if identityWords.MatchString(step.field.Name) && len(d.Act) < 3 {
		d.identities = append(d.identities, placeholder)
	}
	return placeholder
}

// withArguments puts placeholders where a text repeats a value as whole words, in any letter case.
func (d *draft) withArguments(text string, evenKnown bool) string {
	var out strings.Builder
	for at, inWord := 0, false; at < len(text); {
		i := slices.IndexFunc(d.echoes, func(e echo) bool {
			end := min(at+len(e.value), len(text))
			next, _ := utf8.DecodeRuneInString(text[end:])
			return strings.EqualFold(text[at:end], e.value) && !inWord && !isWordChar(next) && len(e.value) >= shortestEcho && (evenKnown || !e.known)
		})
		if i >= 0 {
			out.WriteString(d.echoes[i].placeholder)
			at += len(d.echoes[i].value)
			continue
		}
		char, size := utf8.DecodeRuneInString(text[at:])
		out.WriteRune(char)
		at, inWord = at+size, isWordChar(char)
	}
	return out.String()
}

// assert adds the address if it has changed, and the most telling texts that are new since the last
// step or, failing that, since the first. It returns what those do not prove.
func (d *draft) assert(address, text, first, last string) (caveat string) {
	pattern := pathPattern(address, d.argumentIn)
	if pattern != pathPattern(d.Target.URL, d.argumentIn) && !d.hidden.in(pattern) {
		d.Assert = append(d.Assert, Assertion{Kind: "urlMatches", Pattern: pattern})
	}
	texts := d.newTexts(text, last)
	if d.NewSince = lastStep; len(texts) == 0 {
		d.NewSince = firstStep
		texts, caveat = d.newTexts(text, first), "the last step showed no new text, so the assertions may hold though it does nothing"
	}
	for _, value := range texts {
		d.Assert = append(d.Assert, Assertion{Kind: "textPresent", Value: value})
	}
	if len(d.Assert) == 0 {
		d.NewSince = ""
		return "the page shows nothing new, so the spec asserts nothing"
	}
	return caveat
}

func (d *draft) withValues(text string) string {
	for _, e := range d.echoes {
		text = strings.ReplaceAll(text, e.placeholder, e.value)
	}
	return text
}

func (d *draft) argumentIn(segment string) string {
	segment, _ = url.PathUnescape(segment)
	if i := slices.IndexFunc(d.echoes, func(e echo) bool { return e.value == segment && segment != "" }); i >= 0 {
		return d.echoes[i].placeholder
	}
	// A slug that the site has made of a value, or of the user's address.
	words := wordsOf(segment)
	if strings.Contains(segment, "@") || len(words) > 0 && slices.ContainsFunc(d.echoes, func(e echo) bool { return slices.Equal(wordsOf(e.value), words) }) {
		return anySegment
	}
	return ""
}

var outcomeWords = regexp.MustCompile(`(?i)\b(thank|success|welcome|saved|added|created|placed|sent|updated|deleted|removed|done|complete|signed)`)

func (d *draft) newTexts(text, before string) (texts []string) {
	const mostLines = 500
	before, now := folded(before), folded(text)
	lines := strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '\t' })
	old := func(part string) bool { return strings.Count(now, folded(part)) <= strings.Count(before, folded(part)) }
	for _, line := range lines[:min(len(lines), mostLines)] {
		line = strings.Join(strings.Fields(line), " ")
		if len(line) > 5*maxAsserted || old(line) || d.hidden.in(line) || strings.Contains(line, mask) || strings.Contains(line, "{{") {
			continue
		}
		// What would have held before the steps proves nothing.
		steady := d.stablePart(d.own(line))
		if steady != "" && !old(d.withValues(steady)) && !slices.Contains(texts, steady) {
			texts = append(texts, steady)
		}
	}
	rank := func(text string) (rank int) {
		if placeholder.MatchString(text) {
			rank += 2
		}
		if outcomeWords.MatchString(text) {
			rank++
		}
		return rank
	}
	slices.SortStableFunc(texts, func(a, b string) int { return rank(b) - rank(a) })
	// A second text that tells nothing would only be one more thing to break.
	if len(texts) > 1 && rank(texts[1]) == 0 {
		return texts[:1]
	}
	return texts[:min(len(texts), maxTexts)]
}

// stablePart returns the best run of words that another run will show too: one without
// numbers, which are ids, dates and counts, without mail addresses, and without values too short to be sure of.
func (d *draft) stablePart(line string) (best string) {
	score := func(text string) int { return len(text) + maxAsserted*len(keysIn(text)) }
	run := ""
	for word := range strings.FieldsSeq(line) {
		bare := strings.TrimFunc(placeholder.ReplaceAllString(word, ""), unicode.IsPunct)
		given := bare != "" && slices.ContainsFunc(d.echoes, func(e echo) bool { return strings.EqualFold(e.value, bare) })
		if given || strings.Contains(bare, "@") || strings.ContainsFunc(bare, unicode.IsDigit) || len(run)+len(word) > maxAsserted {
			run = ""
			continue
		}
		run = strings.TrimSpace(run + " " + word)
		if score(run) > score(best) && len(run) >= shortestEcho && strings.ContainsFunc(run, unicode.IsLetter) {
			best = run
		}
	}
	return best
}
