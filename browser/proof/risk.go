package proof

import (
	"context"
	_ "embed" // for the script
	"fmt"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/espai/espai/input"
	"github.com/espai/espai/internal/protocol"
	"github.com/espai/espai/snapshot"
)

// Risk is how much harm a spec could do.
type Risk string

// The risks.
const (
	Low    Risk = "low"    // it only reads
	Medium Risk = "medium" // it acts
	High   Risk = "high"   // it submits, or clicks on what may delete, pay, send or publish
)

//go:embed language.js
var languageScript string

var (
	// harmfulCode is what programmers call such a control, whatever language the page speaks.
	harmfulCode = regexp.MustCompile(`\b(delete|remove|destroy|purge|erase|wipe|trash|pay|buy|deactivate|uninstall|danger|destructive)\b`)
	camelHump   = regexp.MustCompile(`([a-z])([A-Z])`)
)

// RiskOf computes a spec's risk from its actions as they are written. A run computes
// it again with the arguments in, and once more on each element that it finds.
func RiskOf(spec *Spec) Risk {
	return riskWith(spec.Act, nil)
}

func riskWith(actions []Action, v values) Risk {
	risk := Low
	for _, a := range actions {
		if a = v.action(a); a.isHigh() {
			return High
		} else if a.Op != "read" && a.Op != "wait" {
			risk = Medium
		}
	}
	return risk
}

func (a Action) isHigh() bool {
	switch name, role := a.Target.Name, a.Target.role(); a.Op {
	case "submit", "exec", "upload":
		return true
	case "click": // what lies at a point has no name to judge
		return a.At != nil || len(risksIn(name)) > 0 || publishes(role, name) || isCommand(role) && inUnlistedScript(name)
	case "key": // any other may be a shortcut for anything
		chord, _ := input.ParseChord(a.Value)
		chord.Modifiers = 0
		return !isKey(chord, "Tab", "Escape", "ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight", "Home", "End", "PageUp", "PageDown")
	case "type": // a line break is Enter to a terminal
		return strings.ContainsAny(a.Value, "\r\n")
	case "dialog":
		return a.Accept != nil && *a.Accept && a.As != "alert"
	case "drag":
		return len(risksIn(a.To.Name)) > 0
	case "navigate":
		to, err := url.Parse(a.URL)
		return err != nil || harmfulCode.MatchString(strings.ToLower(path.Base(to.Path)+" "+to.RawQuery))
	}
	return false
}

// publishes reports a name that puts something before other people. These words are nouns too, so in a link only the first counts.
func publishes(role, name string) bool {
	words := wordsOf(name)
	if !isCommand(role) && role != "link" {
		return false
	} else if role == "link" {
		words = words[:min(len(words), 1)]
	}
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains([]string{"publish", "post", "merge", "deploy"}, word) })
}

// isCommand is false for the roles that only lead somewhere, or hold a value.
func isCommand(role string) bool {
	return !slices.Contains([]string{"link", "tab", "option", "checkbox", "radio", "textbox", "searchbox", "combobox"}, role)
}

// markup is what a page tells of an element besides its [snapshot.Part]. The zero value tells nothing.
type markup struct {
	attributes map[string]string
	language   string // that the page declares
}

func (r *runner) markupOf(ctx context.Context, part snapshot.Part) (m markup, err error) {
	details, err := r.inspect(ctx, part.Ref)
	if err != nil {
		return m, err
	}
	m.attributes = details.Attributes
	err = protocol.CallIsolated(ctx, r.tab, languageScript, nil, &m.language)
	return m, err
}

// harmOn says why the action is a high risk on this element, or returns "".
// The format knows only English names, so what cannot be read as English gets no benefit of the doubt.
func (a Action) harmOn(part snapshot.Part, m markup) (why string) {
	says := part.Name + " " + part.Pressed
	if part.Name == "" || sameName(part.Text, a.Target.Name) {
		says += " " + part.Text
	}
	foreign := m.language != "" && m.language != "en" || strings.ContainsFunc(says, func(r rune) bool { return r > unicode.MaxASCII && unicode.IsLetter(r) })
	switch {
	case a.Op != "click" && !a.isHigh():
		return ""
	case a.isHigh(), len(risksIn(says)) > 0, publishes(part.Role, says):
		return fmt.Sprintf("is %s %q", part.Role, strings.Join(slices.Compact(strings.Fields(says)), " "))
	case m.harm(part) != "":
		return fmt.Sprintf("has %q in its markup", m.harm(part))
	case isCommand(part.Role) && (inUnlistedScript(says) || m.language != "" && riskyWords()[m.language] == nil):
		return "is in a language whose words espai does not know"
	case part.Submits && foreign:
		return "submits a form, under a name that is not English"
	}
	return ""
}

// harm returns a word of harm from what the element's programmer wrote, or "".
func (m markup) harm(part snapshot.Part) string {
	code := []string{part.Key}
	for _, name := range []string{"id", "class", "data-action", "data-method", "data-turbo-method", "data-testid", "data-variant"} {
		code = append(code, m.attributes[name])
	}
	for _, name := range []string{"data-confirm", "data-turbo-confirm", "hx-confirm", "hx-delete"} {
		if _, has := m.attributes[name]; has {
			return name
		}
	}
	// Only a whole last segment counts, since a link may lead to /help/how-to-delete.
	if to, err := url.Parse(part.Leads); err == nil && (part.Submits || part.Role == "link") {
		if last := strings.TrimSuffix(path.Base(to.Path), path.Ext(to.Path)); part.Submits || len(wordsOf(last)) == 1 {
			code = append(code, last)
		}
	}
	// A class with a variant, such as aria-invalid:border-destructive, is on every button of its site.
	code = only(strings.Fields(strings.Join(code, " ")), func(token string) bool { return !strings.Contains(token, ":") })
	return harmfulCode.FindString(strings.Join(wordsOf(camelHump.ReplaceAllString(strings.Join(code, " "), "$1 $2")), " "))
}
