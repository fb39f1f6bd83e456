package outline

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/espai/espai/internal/budget"
)

// format is how an editor's text is set, as formats.js writes it: a JSON list of runs, each a text and then its styles.
// It is no line of the outline, and shows only in [Changes].
type format struct {
	ref  int
	runs string
}

// restyled lists the stretches whose styles have changed, in the editors whose text has not.
func restyled(old, now []format) []change {
	var changes []change
	for _, editor := range now {
		at := slices.IndexFunc(old, func(f format) bool { return f.ref == editor.ref })
		if at < 0 || old[at] == editor {
			continue
		}
		oldText, before := old[at].styles()
		text, after := editor.styles()
		if text != oldText {
			continue
		}
		var to int
		for from := 0; from < len(text); from = to {
			what := styleChange(before[from], after[from])
			for to = from + 1; to < len(text) && styleChange(before[to], after[to]) == what; {
				to++
			}
			if stretch := strings.TrimSpace(text[from:to]); what != "" && wordsOf(stretch) != "" {
				changes = append(changes, change{text: fmt.Sprintf("~ [%d] %q is %s", editor.ref, budget.Clip(stretch, 100), what), rank: rankChanged, line: -1})
			}
		}
	}
	return changes
}

// styles returns an editor's text, and the styles of each of its bytes.
func (f format) styles() (text string, styles [][]string) {
	var runs [][]string
	_ = json.Unmarshal([]byte(f.runs), &runs) // what cannot be read has no text to compare
	var b strings.Builder
	for _, run := range runs {
		if len(run) > 0 {
			b.WriteString(run[0])
			styles = append(styles, slices.Repeat([][]string{run[1:]}, len(run[0]))...)
		}
	}
	return b.String(), styles
}

// styleChange is empty if nothing has changed. A style is a word, or a property and its value.
func styleChange(before, after []string) string {
	if slices.Equal(before, after) {
		return ""
	}
	var parts []string
	for _, style := range after {
		if !slices.Contains(before, style) {
			parts = append(parts, "now "+style)
		}
	}
	for _, style := range before {
		property, _, _ := strings.Cut(style, "=")
		if !slices.ContainsFunc(after, func(s string) bool { return s == style || strings.HasPrefix(s, property+"=") }) {
			parts = append(parts, "no longer "+style)
		}
	}
	return strings.Join(parts, ", ")
}
