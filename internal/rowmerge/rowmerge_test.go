package rowmerge

import (
	"fmt"
	"strings"
	"testing"

	"github.com/espai/espai/internal/script"
)

func TestAdd(t *testing.T) {
	// A read is "SIZE moved|still", then "TEXT:REF@OFFSET" for each row. "2>4" is a size that grew during the step.
	for name, c := range map[string]struct {
		reads   []string
		want    string
		repeats int
	}{
		"equal rows together":      {[]string{"9 still a:1@0 a:2@1 b:3@2", "9 still a:1@0 a:2@1 b:3@2"}, "aab", 0},
		"equal rows side by side":  {[]string{"9 still a:1@0 a:2@0", "9 still a:3@0 a:4@0"}, "aa", 0},
		"batches that overlap":     {[]string{"3 still a:1@0 b:2@1 c:3@2", "6 still a:1@0 b:2@1 c:3@2 b:4@3 c:5@4 d:6@5", "6 still a:1@0 b:2@1 c:3@2 b:4@3 c:5@4 d:6@5"}, "abcd", 2},
		"an overlap in mid-scroll": {[]string{"2 moved a:1@0 b:2@1", "4 moved a:1@0 b:2@1 b:3@2 c:4@3"}, "abc", 1},
		"a batch during the step":  {[]string{"2>4 moved a:1@0 b:2@1", "4 moved a:1@0 b:2@1 b:3@2 c:4@3"}, "abc", 1},
		"equal rows in a batch":    {[]string{"2 still a:1@0 b:2@1", "5 still a:1@0 b:2@1 c:3@2 c:4@3 a:5@4"}, "abcca", 0},
		"a batch that replaces":    {[]string{"3 still a:1@0 b:2@1 c:3@2", "3 still", "3 still d:4@0 e:5@1 a:6@2"}, "abcdea", 0},
		"recycled, and all equal":  {[]string{"9 moved a:1@0 a:2@1 a:3@2", "9 moved a:3@2 a:1@3 a:2@4", "9 still a:2@4 a:3@5 a:1@6"}, "aaaaaaa", 0},
		"equal across two reads":   {[]string{"9 moved a:1@0 b:2@1", "9 moved b:3@1 b:4@2"}, "abb", 0},
		"a layout that shifts":     {[]string{"3 moved a:1@0 a:2@1 b:3@2", "8 still a:1@1 a:2@4 b:3@7"}, "aab", 0},
		"redrawn and shifted":      {[]string{"9 moved a:1@0 b:2@10 c:3@20", "9 moved b:4@12 c:5@22 a:6@32"}, "abca", 0},
		"sorted anew":              {[]string{"3 still a:1@0 b:2@1 c:3@2", "3 still c:3@0 b:2@1 a:1@2"}, "abc", 0},
		"a pinned row":             {[]string{"9 moved p:1@0 a:2@1 b:3@2 c:4@3", "9 moved b:3@2 p:1@2 c:4@3 d:5@4"}, "pabcd", 0},
		"a row that comes back":    {[]string{"9 moved a:1@0 b:2@1", "9 moved b:2@1 c:3@2", "9 still a:4@0 b:2@1 c:3@2"}, "abc", 0},
	} {
		var list List
		var got strings.Builder
		for _, read := range c.reads {
			words := strings.Fields(read)
			step := script.Step{Extent: int(words[0][0] - '0'), Size: int(words[0][len(words[0])-1] - '0'), Moved: words[1] == "moved"}
			var rows []script.Row
			for _, word := range words[2:] {
				row := script.Row{Text: word[:1], Item: word[:1]}
				if _, err := fmt.Sscanf(word[1:], ":%d@%d", &row.Ref, &row.Offset); err != nil {
					t.Fatal(err)
				}
				rows = append(rows, row)
			}
			got.WriteString(strings.Join(list.Add(rows, step), ""))
		}
		if got.String() != c.want || list.Repeats != c.repeats {
			t.Errorf("%s: got %s with %d repeats, want %s with %d", name, &got, list.Repeats, c.want, c.repeats)
		}
	}
}

func TestALongListIsNotRemembered(t *testing.T) {
	var list List
	count := 0
	for start := 0; start < 100_000; start += 450 {
		rows := make([]script.Row, 500)
		for i := range rows {
			rows[i] = script.Row{Ref: start + i, Offset: start + i, Item: fmt.Sprint((start + i) / 2)}
		}
		count += len(list.Add(rows, script.Step{Moved: true, Skipped: start}))
	}
	if held := len(list.tail) + len(list.places) + len(list.older); count != 100_400 || held > 4*memory {
		t.Errorf("%d rows, of which %d are held", count, held)
	}
}
