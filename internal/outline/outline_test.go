package outline

import (
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// What the script makes of a page is tested in internal/suite/behaviour. These are the properties of Go's half.

// eachOutline calls test with seeded random outlines, in which every line is different.
func eachOutline(t *testing.T, test func(t *testing.T, r *rand.Rand, lines []line)) {
	for seed := range uint64(150) {
		r := rand.New(rand.NewPCG(seed, 0))
		lines := make([]line, 1+r.IntN(300))
		for i := range lines {
			l := line{ref: i + 1, body: fmt.Sprintf(`%s "n%d%s"`, []string{"link", "navigation", "row", "heading", "text"}[r.IntN(5)], i, strings.Repeat("é", r.IntN(30)))}
			if l.role() == "heading" {
				l.body += fmt.Sprint(" level=", 1+r.IntN(3))
			} else if l.role() == "text" {
				l.ref = 0
			}
			if i > 0 {
				l.depth = r.IntN(min(lines[i-1].depth+1+min(lines[i-1].ref, 1), 6))
			}
			if r.IntN(20) == 0 {
				l.flags = inView
			}
			lines[i] = l
		}
		if !t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { test(t, r, lines) }) {
			return
		}
	}
}

var (
	shownName = regexp.MustCompile(`"n(\d+)`)
	foldedRef = regexp.MustCompile(`\[(\d+)\].* folded=(\d+)`)
	skipped   = regexp.MustCompile(`… (\d+) (?:more )?lines: from=(\d+)`)
)

func TestFoldingKeepsItsBudgetAndAccountsForEveryLine(t *testing.T) {
	eachOutline(t, func(t *testing.T, r *rand.Rand, lines []line) {
		limit := 300 + r.IntN(4000)
		text, err := (&Outline{head: "page", lines: lines}).Render(Window{Limit: limit})
		if err != nil || len(text) > limit {
			t.Fatalf("%d bytes for a budget of %d: %v", len(text), limit, err)
		}
		number := func(digits string) int { n, _ := strconv.Atoi(digits); return n }
		reached := make([]int, len(lines))
		reach := func(from, count int) {
			for i := range count {
				reached[from+i]++
			}
		}
		for _, m := range shownName.FindAllStringSubmatch(text, -1) {
			reach(number(m[1]), 1)
		}
		for _, m := range foldedRef.FindAllStringSubmatch(text, -1) {
			reach(number(m[1]), number(m[2]))
			if at := number(m[1]) - 1; newTree(lines).end[at] != at+1+number(m[2]) {
				t.Errorf("within=%s would not give the %s folded lines", m[1], m[2])
			}
		}
		for _, m := range skipped.FindAllStringSubmatch(text, -1) {
			reach(number(m[2])-1, number(m[1]))
		}
		if i := slices.IndexFunc(reached, func(times int) bool { return times != 1 }); i >= 0 {
			t.Errorf("line %d is accounted for %d times in:\n%s", i, reached[i], text)
		}
	})
}

func TestChangesNameWhatChangedAndNothingElse(t *testing.T) {
	eachOutline(t, func(t *testing.T, r *rand.Rand, old []line) {
		if changes := diff(old, old); len(changes) > 0 {
			t.Fatalf("an outline differs from itself: %v", changes)
		}
		now := slices.Clone(old)
		edited, at := r.IntN(len(now)), r.IntN(len(now)+1)
		now[edited].body += " edited"
		want := []string{"~ " + now[edited].String(), `+ [999] button "new"`}
		now = slices.Insert(now, at, line{depth: now[min(at, len(now)-1)].depth, ref: 999, body: `button "new"`})
		got := fit(diff(old, now))
		slices.Sort(got)
		if slices.Sort(want); !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}

func TestAChartsShapesAreLeftOutUnlessAskedFor(t *testing.T) {
	o := &Outline{head: "page"}
	for i := range 120 {
		o.lines = append(o.lines, line{ref: i + 1, body: `clickable ~"day" shape=rect color=#00ff00`})
	}
	o.lines = append(o.lines, line{ref: 121, body: `link "More"`})
	for w, want := range map[Window]int{
		{Limit: 16000}: 3, {Limit: 16000, Narrowed: true}: 120, {Limit: 16000, From: 4}: 117, {Limit: math.MaxInt}: 120,
	} {
		text, err := o.Render(w)
		if got := strings.Count(text, "shape="); err != nil || got != want || !strings.Contains(text, "More") {
			t.Errorf("%+v gives %d shapes, want %d: %v\n%.400s", w, got, want, err, text)
		}
	}
}
