package outline

import (
	"slices"
	"strings"
	"unicode"

	"github.com/espai/espai/internal/budget"
)

// maxRowLines is the size past which a row is taken for a layout, and a match in it comes alone.
const maxRowLines = 40

// hitReach is about how many bytes of text are given on each side of a hit.
const hitReach = 300

// unmark takes out the marks of struck, raised and lowered text, so that "H2O" finds "H_2O".
var unmark = strings.NewReplacer("~~", "", "^", "", "_", "")

var unescape = strings.NewReplacer(`\"`, `"`, `\\`, `\`, `\n`, " ", `\t`, " ")

// Find writes the lines that hold text, in any letter case, each with its row,
// the text around it, and the regions and headings that it is in.
func (o *Outline) Find(text string, w Window) (string, error) {
	head := budget.Clip(o.head, w.Limit/4) + "\n"
	s := o.search(text)
	if len(s.hits) == 0 {
		return head + "no line holds that text; what a person cannot see is left out, and what a virtual list has not drawn needs scroll with until\n", nil
	}
	for _, h := range s.hits {
		from, to := s.surroundings(h)
		for i := from; i < to; i++ {
			s.choose(s.lines, s.shown, i)
		}
	}
	var found []line
	for i, shown := range s.shown {
		if shown {
			found = append(found, s.windowed(i))
		}
	}
	return paged(head, found, max(w.From, 1), w.Limit)
}

// FirstLine returns the line of the best hit for a text, or "".
func (o *Outline) FirstLine(text string) string {
	s := o.search(text)
	if len(s.hits) == 0 {
		return ""
	}
	h := s.best()
	s.noteSpans(h)
	return budget.Clip(s.windowed(h.from).String(), 3*hitReach)
}

// FirstRow returns the best hit for a text with its row, and nothing that holds that.
func (o *Outline) FirstRow(text string) []string {
	s := o.search(text)
	row := []string{}
	if len(s.hits) == 0 {
		return row
	}
	h := s.best()
	s.noteSpans(h)
	from, to := s.row(h.from, h.to)
	if from == h.from && to == h.to {
		from, to = s.surroundings(h)
	}
	for i := from; i < to; i++ {
		l := s.windowed(i)
		l.depth -= min(l.depth, s.lines[from].depth)
		row = append(row, budget.Clip(string(appendLine(nil, l)), 3*hitReach))
	}
	return row
}

// search is one search of an outline.
type search struct {
	lines []line
	tree
	wanted, words string
	hits          []hit
	shown         []bool
	spans         map[int][]span // the parts of each line's name that a hit needs
}

// hit is a run of lines that hold the text, and the paragraph that they are a part of.
type hit struct{ from, to, first, end int }

func (o *Outline) search(text string) *search {
	s := &search{lines: o.lines, tree: newTree(o.lines), shown: make([]bool, len(o.lines)), spans: map[int][]span{}}
	s.wanted = strings.ToLower(strings.Join(strings.Fields(text), " "))
	s.words = wordsOf(s.wanted)
	var end int
	for first := 0; first < len(s.lines); first = end {
		for end = first + 1; end < len(s.lines) && s.lines[end].flags&joined != 0 && s.lines[end].depth == s.lines[first].depth; {
			end++
		}
		before := len(s.hits)
		for i := first; i < end; i++ {
			if body := s.lines[i].plain(); strings.Contains(body, s.wanted) || strings.Contains(unmark.Replace(body), s.wanted) {
				s.hits = append(s.hits, hit{i, i + 1, first, end})
			}
		}
		if len(s.hits) == before && s.words != "" && strings.Contains(s.wanted, " ") {
			s.searchAcross(first, end)
		}
	}
	return s
}

func (l line) plain() string {
	return strings.ToLower(unescape.Replace(strings.TrimPrefix(l.body, "text ")))
}

// searchAcross finds the text where it runs across links or cells.
func (s *search) searchAcross(first, end int) {
	var sentence strings.Builder
	var ends []int
	for _, l := range s.lines[first:end] {
		name, _ := l.name()
		if role := l.role(); role == "row" || role == "cells" {
			name = strings.TrimPrefix(l.body, role)
		}
		sentence.WriteString(wordsOf(unescape.Replace(name)))
		ends = append(ends, sentence.Len())
	}
	for done := 0; ; {
		at := strings.Index(sentence.String()[done:], s.words)
		if at < 0 {
			return
		}
		from, _ := slices.BinarySearch(ends, done+at+1)
		done += at + len(s.words)
		last, _ := slices.BinarySearch(ends, done)
		s.hits = append(s.hits, hit{first + from, first + last + 1, first, end})
	}
}

// best returns the first of the best hits: the page's own words before what is typed in a field, then in view, then as whole words.
func (s *search) best() hit {
	score := func(h hit) (n int) {
		l := s.lines[h.from]
		said, _, _ := strings.Cut(l.plain(), ` value="`)
		_, after, own := strings.Cut(said, s.wanted)
		for _, good := range []bool{own || h.to-h.from > 1, l.flags&inView != 0, after == "" || wordsOf(after[:1]) == ""} {
			if n *= 2; good {
				n++
			}
		}
		return n
	}
	return slices.MaxFunc(s.hits, func(a, b hit) int { return score(a) - score(b) })
}

// surroundings returns the lines that go with a hit: the near part of its paragraph, and its row.
func (s *search) surroundings(h hit) (from, to int) {
	s.noteSpans(h)
	first, last := s.spans[h.from], s.spans[h.to-1]
	from, to = h.from, h.to
	for room := hitReach - slices.MinFunc(first, byStart).from; room > 0 && from > h.first; {
		from--
		name, _ := s.lines[from].name()
		s.spans[from], room = append(s.spans[from], span{len(name), len(name)}), room-len(name)-1
	}
	name, _ := s.lines[to-1].name()
	for room := hitReach - len(name) + slices.MaxFunc(last, byStart).to; room > 0 && to < h.end; to++ {
		name, _ := s.lines[to].name()
		s.spans[to], room = append(s.spans[to], span{}), room-len(name)-1
	}
	return s.row(from, to)
}

func byStart(a, b span) int { return a.from - b.from }

// row widens a run of lines to the row that it begins in, if there is one.
func (s *search) row(from, to int) (int, int) {
	for row := from; s.isSmall(row); row = s.owner[row] {
		if role := s.lines[row].role(); role == "row" || role == "listitem" {
			return row, max(to, s.end[row])
		}
	}
	return from, to
}

// noteSpans records where in its lines a hit is.
func (s *search) noteSpans(h hit) {
	for i := h.from; i < h.to; i++ {
		name, _ := s.lines[i].name()
		var found []span
		switch {
		case h.to-h.from == 1:
			found = s.spansIn(name)
		case i == h.from:
			found = []span{{max(0, len(name)-len(s.wanted)), len(name)}}
		default:
			found = []span{{0, min(len(name), len(s.wanted))}}
		}
		if len(found) == 0 {
			found = []span{{}}
		}
		s.spans[i] = append(s.spans[i], found...)
	}
}

// spansIn finds the text in a name that still has its escapes and marks, by its letters and digits if it has any.
func (s *search) spansIn(name string) (found []span) {
	var letters strings.Builder
	var places []int // in name, of each byte of letters
	escaped := false
	for at, r := range name {
		isSpace := escaped && (r == 'n' || r == 't')
		if escaped = !escaped && r == '\\'; escaped || isSpace || s.words != "" && !isWordRune(r) {
			continue
		}
		size, _ := letters.WriteRune(unicode.ToLower(r))
		for range size {
			places = append(places, at)
		}
	}
	wanted := s.words
	if wanted == "" {
		wanted = s.wanted
	}
	for done := 0; wanted != ""; {
		at := strings.Index(letters.String()[done:], wanted)
		if at < 0 {
			break
		}
		done += at + len(wanted)
		found = append(found, span{places[done-len(wanted)], places[done-1]})
	}
	return found
}

// windowed returns a line, and of a long name only what is near the hits.
func (s *search) windowed(i int) line {
	l := s.lines[i]
	name, _ := l.name()
	if len(name) <= 2*hitReach {
		return l
	}
	spans := s.spans[i]
	if len(spans) == 0 {
		spans = []span{{}}
	}
	slices.SortFunc(spans, byStart)
	return l.withName(excerpt(name, spans, hitReach))
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// wordsOf keeps only letters and digits, in lower case.
func wordsOf(text string) string {
	return strings.Map(func(r rune) rune {
		if isWordRune(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}
