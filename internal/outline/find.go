package outline

import (
	"strings"
	"unicode"

	"github.com/espai/espai/internal/budget"
)

// maxRowLines is the size past which a row is taken for a layout, and a match in it comes alone.
const maxRowLines = 40

// maxParagraphLines is how far from a match its paragraph is followed.
const maxParagraphLines = 60

// unmark takes out the marks of struck, raised and lowered text, so that "H2O" finds "H_2O".
var unmark = strings.NewReplacer("~~", "", "^", "", "_", "")

// Find writes the lines that hold text, in any letter case, each with its whole
// row or paragraph and the regions and headings that it is in.
func (o *Outline) Find(text string, w Window) (string, error) {
	head := budget.Clip(o.head, w.Limit/4) + "\n"
	found := o.find(text)
	if len(found) == 0 {
		return head + "no line holds that text; what a virtual list has not drawn needs scroll with until\n", nil
	}
	return paged(head, found, max(w.From, 1), w.Limit)
}

func (o *Outline) find(text string) []line {
	t := newTree(o.lines)
	shown := make([]bool, len(o.lines))
	show := func(from, to int) {
		for row := from; row >= 0 && t.end[row]-row <= maxRowLines; row = t.owner[row] {
			if role := o.lines[row].role(); role == "row" || role == "listitem" {
				from, to = row, max(to, t.end[row])
				break
			}
		}
		for i := from; i < to; i++ {
			t.choose(o.lines, shown, i)
		}
	}
	wanted := strings.ToLower(strings.Join(strings.Fields(text), " "))
	words := wordsOf(wanted)
	unescape := strings.NewReplacer(`\"`, `"`, `\\`, `\`, `\n`, " ", `\t`, " ")
	for from := 0; from < len(o.lines); {
		to := from + 1
		for to < len(o.lines) && o.lines[to].flags&joined != 0 && o.lines[to].depth == o.lines[from].depth {
			to++
		}
		var sentence strings.Builder
		matched := false
		for i := from; i < to; i++ {
			l := o.lines[i]
			body := strings.ToLower(unescape.Replace(strings.TrimPrefix(l.body, "text ")))
			if strings.Contains(body, wanted) || strings.Contains(unmark.Replace(body), wanted) {
				matched = true
				// A long run of joined lines is a row of controls, not a paragraph.
				show(max(from, i-maxParagraphLines), min(to, i+maxParagraphLines))
			}
			if name, _ := l.name(); l.role() == "row" || l.role() == "cells" {
				sentence.WriteString(strings.TrimPrefix(body, l.role()))
			} else {
				sentence.WriteString(unescape.Replace(name))
			}
		}
		// The text may run across links or cells.
		if !matched && words != "" && strings.Contains(wanted, " ") && strings.Contains(wordsOf(sentence.String()), words) {
			show(from, to)
		}
		from = to
	}
	var found []line
	for i, l := range o.lines {
		if shown[i] {
			found = append(found, l)
		}
	}
	return found
}

// wordsOf keeps only letters and digits, in lower case.
func wordsOf(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}
