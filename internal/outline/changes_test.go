package outline

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/espai/espai/internal/pdftext"
)

// read takes an outline as a reader sees it. A line may end in " !FLAGS".
func read(text string) *Outline {
	records := []byte("page\n")
	for l := range strings.Lines(strings.TrimPrefix(text, "\n")) {
		l, marks, _ := strings.Cut(strings.TrimSuffix(l, "\n"), " !")
		body := strings.TrimLeft(l, " ")
		depth, ref, flags := (len(l)-len(body))/2, "0", 0
		if body[0] == '[' {
			ref, body, _ = strings.Cut(body[1:], "] ")
		}
		if body[0] == '[' {
			depth = -1 // the formats of an editor
		}
		for _, mark := range marks {
			flags |= map[rune]int{'t': ticking, 'j': joined, 'v': inView}[mark]
		}
		records = fmt.Appendln(records, depth, ref, flags, body)
	}
	o, _ := Parse(string(records), func(id int) int { return id })
	return o
}

func repeated(n int, each func(i int) string) (text string) {
	for i := range n {
		text += each(i) + "\n"
	}
	return text
}

func TestChanges(t *testing.T) {
	long := strings.Repeat("word ", 200)
	for name, c := range map[string]struct {
		old, now string
		want     []string
	}{
		"a new row has the cells that an old one had": {
			"[1] row\n  text \"A\"\n  text \"late\"", "[2] row\n  text \"B\"\n  text \"late\"",
			[]string{`+ [2] row`, `+ text "B"`, `+ text "late"`, `- text "A"`},
		},
		"a new row's button is not an old row's": {
			"[1] list\n  [2] listitem \"A\"\n    [3] button \"Delete\"\n[4] list", "[1] list\n[4] list\n  [5] listitem \"B\"\n    [6] button \"Delete\"",
			[]string{`+ [5] listitem "B"`, `+ [6] button "Delete"`, `- [2] listitem "A" and 1 lines in it`},
		},
		"a row that moves takes its text along": {
			"[1] row\n  text \"x\"\n[2] row \"B\"\n  text \"x\"\n[3] row \"C\"\n  text \"x\"", "[2] row \"B\"\n  text \"x\"\n[3] row \"C\"\n  text \"x\"\n[1] row\n  text \"x\"",
			[]string{`~ [1] row moved after [3] row "C"`},
		},
		"to the top": {
			"[1] list \"L\"\n  [2] link \"a\"\n  [3] link \"b\"\n  [4] link \"c\"", "[1] list \"L\"\n  [4] link \"c\"\n  [2] link \"a\"\n  [3] link \"b\"",
			[]string{`~ [4] link "c" moved to the top of [1] list "L"`},
		},
		"into the next column, in the same order": {
			"[1] list\n  [2] link \"a\"\ntext \"Done\"\n[3] list\n  [4] link \"b\"", "[1] list\ntext \"Done\"\n[3] list\n  [2] link \"a\"\n  [4] link \"b\"",
			[]string{`~ [2] link "a" moved into [3] list under text "Done"`},
		},
		"under another heading": {
			"[1] heading \"To do\"\n[2] link \"a\"\n[3] heading \"Done\"", "[1] heading \"To do\"\n[3] heading \"Done\"\n[2] link \"a\"",
			[]string{`~ [2] link "a" moved into [3] heading "Done"`},
		},
		"a new heading moves nothing": {
			"[1] heading \"A\"\n[2] link \"a\"", "[1] heading \"A\"\n[3] heading \"B\"\n[2] link \"a\"", []string{`+ [3] heading "B"`},
		},
		"drawn anew elsewhere": {
			"[1] cell \"Mon\"\n  [2] button \"Review\"\n[3] cell \"Fri\"\n  text \"free\"", "[1] cell \"Mon\"\n[3] cell \"Fri\"\n  text \"free\"\n  [4] button \"Review\"",
			[]string{`+ [4] button "Review" moved into [3] cell "Fri" after text "free"`},
		},
		"drawn anew in its place":    {"[1] button \"Go\"", "[2] button \"Go\"", []string{`+ [2] button "Go"`}},
		"a text that begins to tick": {`text "Left: 90"`, "text \"Left:\"\ntext \"89\" !tj", []string{}},
		"a change beside a ticker": {
			"text \"Left (\"\ntext \"9\" !tj\ntext \")\" !j", "text \"Paused (\"\ntext \"8\" !tj\ntext \")\" !j", []string{`~ text "Paused (8)"`},
		},
		"a ticker that stops": {"text \"Left:\"\ntext \"9\" !tj", `text "Left: none"`, []string{`~ text "Left: none"`}},
		"an edit far into a text": {
			`text "` + long + `old"`, `text "` + long + `new"`, []string{`~ text "…` + strings.Repeat("word ", 19) + `new"`},
		},
		"formats": {
			`[1] [["one "],["two","italic"],[" three","size=9px"]]`, `[1] [["one","bold"],[" two"],[" three","size=20px"]]`,
			[]string{`~ [1] "one" is now bold`, `~ [1] "two" is no longer italic`, `~ [1] "three" is now size=20px`},
		},
		"the formats of other text": {`[1] [["one"]]`, `[1] [["two","bold"]]`, []string{}},
	} {
		if diff := cmp.Diff(c.want, Changes(read(c.old), read(c.now))); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestChangesOverBudgetKeepWhatMatters(t *testing.T) {
	menu := "[1] menu\n" + repeated(90, func(i int) string { return fmt.Sprintf(`  [%d] menuitem "Entry %d"`, 100+i, i) })
	gutter := repeated(200, func(i int) string { return fmt.Sprintf(`text "%d"`, i+1) })
	rows := repeated(90, func(i int) string { return fmt.Sprintf("[%d] row\n  text \"id%d\"\n  text \"end\"", 300+i, i) })
	dialog := "[2] dialog \"Help\"\n" + repeated(200, func(i int) string { return fmt.Sprintf(`  text "step %d"`, i) })
	for now, want := range map[string]string{
		menu + gutter + `text "total 5"`:         "total 5",
		gutter + menu:                            "Entry 3",
		rows + `[3] dialog "Sure?"`:              "Sure?",
		dialog + `[3] alert "Lost"`:              "Lost",
		rows + `[3] textbox "Mail" invalid`:      "Mail",
		rows + `text "TypeError: x is no thing"`: "TypeError",
	} {
		changes := Changes(read(""), read(now))
		got := strings.Join(changes, "\n")
		if !strings.Contains(got, want) || !strings.Contains(got, "more changes") || len(got) > maxChangesBytes {
			t.Errorf("%q is not among:\n%s", want, got)
		}
		if strings.Count(got, "] row") != strings.Count(got, `"end"`) {
			t.Errorf("a row is cut:\n%s", got)
		}
	}
}

func TestALargeNewPageSaysWhatCameOfAForm(t *testing.T) {
	got := NewPage(read(`
[1] link "Home" /
text "The order"
[2] link "Seeds" /7 !j
text "was added successfully." !j
[3] listitem "This field is required."
text "To sow successfully, wait for rain."
` + repeated(200, func(i int) string { return fmt.Sprintf(`[%d] row "Bed %d"`, 10+i, i) })))
	want := `+ text "The order"|+ [2] link "Seeds" /7|+ text "was added successfully."|+ [3] listitem "This field is required."|…`
	if !strings.HasPrefix(strings.Join(got, "|"), want) {
		t.Errorf("got %q", got)
	}
}

func TestScrolled(t *testing.T) {
	old := read("[1] link \"a\" !v\n[2] link \"b\" !v\n[3] link \"c\"\n[4] link \"d\"")
	now := read("[2] link \"b\" !v\n[3] link \"c\" !v\n[5] link \"e\" !v\n[4] link \"d\"\n[6] link \"f\"\n[7] status \"Loaded\"")
	if got, want := Scrolled(old, now), []string{`+ [3] link "c"`, `+ [5] link "e"`, `+ [7] status "Loaded"`}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if got, want := Notices(old, now), []string{`+ [7] status "Loaded"`}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestFindGivesAWindow(t *testing.T) {
	log := repeated(900, func(i int) string { return "línea " + strconv.Itoa(i) + ` "ok"` })
	o := OfPDF("page", pdftext.Of([]string{"cover", log}))
	first, _ := o.lines[3].name()
	second, _ := o.lines[4].name()
	secondStart, _, _ := strings.Cut(second, `\n`)
	across := unescape.Replace(first[strings.LastIndex(first, "línea"):] + secondStart)
	for text, want := range map[string]string{`LÍNEA 450 "ok"`: `línea 449 \"ok\"\nlínea 450`, "línea 899": `899 \"ok\"\n"`, across: second[:20]} {
		got, err := o.Find(text, Window{Limit: 16000})
		if err != nil || !strings.Contains(got, want) || !strings.Contains(got, `heading "Page 2 of 2"`) || len(got) > 3*hitReach {
			t.Errorf("%q: %v, %d bytes:\n%s", text, err, len(got), got)
		}
	}
}

func TestExcerptSplitsNoCharacterAndNoEscape(t *testing.T) {
	name := strings.Repeat(`é\"\\語\u0007\n`, 20)
	for at := range len(name) {
		got := excerpt(name, []span{{at, at}}, 9)
		if text, err := strconv.Unquote(`"` + got + `"`); err != nil || strings.ContainsAny(text, "\ufffdun0") || len(got) > 40 {
			t.Errorf("at %d: %s", at, got)
		}
	}
}

func TestFirstHit(t *testing.T) {
	o := read(`
[1] textbox "Search" value="Order 5" !v
[2] table
  [3] row "Order 5"
  [4] row "Order 50" !v
  [5] row "Order 5" !v
    [6] button "Pay" !v`)
	if got, want := o.FirstRow("order 5"), []string{`[5] row "Order 5"`, `  [6] button "Pay"`}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if got, none := o.FirstLine("pay"), o.FirstLine("refund"); got != `[6] button "Pay"` || none != "" {
		t.Errorf("got %q and %q", got, none)
	}
}

func TestALongRunOfRemovedLinesIsCounted(t *testing.T) {
	days := repeated(31, func(i int) string { return fmt.Sprintf(`[%d] button "%d"`, i+3, i+1) })
	got := Changes(read(days+"[1] link \"Home\"\n[2] link \"Help\"\n"), read("[1] link \"Home\"\n"))
	want := []string{`- [14] button "12"`, `- and the next 19 lines`, `- [2] link "Help"`}
	if len(got) != 14 || !slices.Equal(got[11:], want) {
		t.Errorf("got %q, want it to end in %q", got, want)
	}
}
