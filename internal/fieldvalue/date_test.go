package fieldvalue

import (
	"strings"
	"testing"
)

func TestDatesAndPhonesAreComparedByMeaning(t *testing.T) {
	for _, c := range []struct {
		shown, given string
		same         bool
	}{
		{"03/09/2031", "2031-03-09", true},
		{"9.3.2031", "2031-03-09", true},
		{"3/9/31", "2031-03-09", true},
		{"Sunday, March 9th, 2031", "2031-03-09", true},
		{"So., 9. März 2031", "2031-03-09", true},
		{"mar. 9 juil. 2031", "2031-07-09", true},
		{"2031年3月9日", "9 Mar 2031", true},
		{"03/09/2031", "3/9/2031", true},
		{"2031-03-09 00:00", "2031-03-09", true},
		{"03/09/2031 6:45 PM", "2031-03-09T18:45", true},
		{"12:05 am", "00:05", true},
		{"+1 (202) 555-0143", "2025550143", true},
		{"020 7946 0123", "+442079460123", true},
		{"Mar 9, 2031 – Mar 20, 2031", "2031-03-09 to 2031-03-20", true},
		{"03/09/2031 - 03/21/2031", "2031-03-09 - 2031-03-20", false},
		{"03/09/2031 - ", "2031-03-09 - 2031-03-20", false},
		{"09/03/2031", "03/09/2031", false},
		{"2031-03-10", "2031-03-09", false},
		{"1/11/2031", "11/1/2031", false},
		{"2031-03-03", "2031-02-31", false},
		{"2031-03-09", "2031-03-09 18:45", false},
		{"9 March 2031", "Party 9 March 2031", false},
		{"6:45 AM", "18:45", false},
		{"+44 20 7946 0123", "+332079460123", false},
		{"555-0143", "+12025550143", false},
	} {
		if got := Formatted(c.shown, c.given); got != c.same {
			t.Errorf("Formatted(%q, %q) = %v", c.shown, c.given, got)
		}
	}
}

func TestParseRange(t *testing.T) {
	for text, want := range map[string]string{
		"03/09/2031 - 03/20/2031":  "Mar 9 Mar 20 ",
		"09.03.2031~20.03.2031":    "Mar 9 Mar 20 ",
		"03/03/2031 - 03/20/2031":  "Mar 3 Mar 20 ",
		"9 Mar 2031 to 2031-03-20": "Mar 9 Mar 20 ",
		"03/09/2031 - 04/10/2031":  "Mar 9 Apr 10 Sep 3 Oct 4 ",
		"2031-03-09":               "",
		"Oslo to Bergen":           "",
	} {
		var got strings.Builder
		for _, ends := range ParseRange(text) {
			got.WriteString(ends[0].Format("Jan 2 ") + ends[1].Format("Jan 2 "))
		}
		if got.String() != want {
			t.Errorf("ParseRange(%q) = %q", text, &got)
		}
	}
}

func TestInPattern(t *testing.T) {
	for _, c := range [][3]string{
		{"2031-03-09", "DD.MM.YYYY", "09.03.2031"},
		{"March 9, 2031", "m/d/yy", "3/9/31"},
		{"2031-03-09", "TT.MM.JJJJ", "09.03.2031"},
		{"03/09/2031", "YYYY-MM-DD", "03/09/2031"},
		{"2031-03-09", "Pick a day", "2031-03-09"},
		{"soon", "DD.MM.YYYY", "soon"},
	} {
		if got := InPattern(c[0], c[1]); got != c[2] {
			t.Errorf("InPattern(%q, %q) = %q", c[0], c[1], got)
		}
	}
}

func TestSplit(t *testing.T) {
	date := []Segment{{Unit: "day"}, {Unit: "month"}, {Unit: "year"}}
	clock := []Segment{{Unit: "hour"}, {Unit: "minute"}, {Unit: "meridiem"}}
	for _, c := range []struct {
		text     string
		segments []Segment
		want     string
	}{
		{"2031-03-09", date, "09|03|2031"},
		{"3/9/2031", date, "3|9|2031"},
		{"03/29/2031", date, "29|03|2031"},
		{"09032031", date, "09|03|2031"},
		{"18:45", clock, "06|45|PM"},
		{"2031-03-09T00:05", append(date[:3:3], clock...), "09|03|2031|12|05|AM"},
		{"48-21", make([]Segment, 4), "4|8|2|1"},
		{"123456789", []Segment{{Size: 3}, {Size: 2}, {Size: 4}}, "123|45|6789"},
		{"", date, "||"},
		{"12345", []Segment{{Size: 2}, {Size: 2}}, ""},
		{"2031-03-09 18:45", date, ""},
	} {
		if got := strings.Join(Split(c.text, c.segments), "|"); got != c.want {
			t.Errorf("Split(%q) = %q, want %q", c.text, got, c.want)
		}
	}
}

func TestWhatAFieldHasDoneToAText(t *testing.T) {
	for name, c := range map[string]struct{ got, want bool }{
		"digits out of order":      {Scrambled("(132) 4", "1234"), true},
		"digits only punctuated":   {Scrambled("(123) 4", "1234"), false},
		"digits dropped":           {Scrambled("14", "1234"), false},
		"lines run together":       {LinesJoined("one two", "one\ntwo"), true},
		"a blank line dropped":     {LinesJoined("one\ntwo", "one\n\ntwo\n"), false},
		"an empty mask":            {Blank("+1 (___) ___"), true},
		"a mask with a digit":      {Blank("(2__) ___"), false},
		"a month with its zero":    {SamePart("03", "3", Segment{Unit: "month"}), true},
		"a code that lost a zero":  {SamePart("3", "03", Segment{}), false},
		"a minute that is not set": {SamePart("", "00", Segment{Unit: "minute"}), false},
	} {
		if c.got != c.want {
			t.Errorf("%s: got %v", name, c.got)
		}
	}
}

func FuzzParseDate(f *testing.F) {
	for _, seed := range []string{"2031-03-09T18:45", "9. März 2031", "3/9/2031 6:45 pm"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		Split(text, []Segment{{Unit: "month"}, {Size: 2}, {Unit: "year"}})
		if len(ParseDate(text)) > 0 && !Formatted(text, text) {
			t.Errorf("%q is not the same date as itself", text)
		}
	})
}
