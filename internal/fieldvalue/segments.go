package fieldvalue

import (
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"
)

// Segment is one of a row of small fields that hold one value.
type Segment struct {
	Unit string // "year", "month", "day", "hour", "minute", "second", "meridiem" or ""
	Size int    // the most characters that it takes, or 0
}

var segmentPart = regexp.MustCompile(`[\pL\d]+`)

// Split returns the part of a text for each of the first segments, or nil if it does not fit them.
// A date goes by its meaning where that is clear, and anything else in the order written.
func Split(text string, segments []Segment) []string {
	if text == "" {
		return make([]string, len(segments))
	}
	if parts := splitDate(text, segments); parts != nil {
		return parts
	}
	parts := segmentPart.FindAllString(text, -1)
	fits := len(parts) == len(segments)
	for i := 0; fits && i < len(parts); i++ {
		fits = segments[i].Size == 0 || len([]rune(parts[i])) <= segments[i].Size
	}
	if fits {
		return parts
	}
	rest := []rune(strings.Join(parts, ""))
	single := len(rest) == len(segments)
	parts = nil
	for _, s := range segments {
		size := s.Size
		switch {
		case single:
			size = 1
		case size == 0 && s.Unit == "year":
			size = 4
		case size == 0 && s.Unit != "":
			size = 2
		}
		if size = min(size, len(rest)); size == 0 {
			break
		}
		parts, rest = append(parts, string(rest[:size])), rest[size:]
	}
	if len(rest) > 0 {
		return nil
	}
	return parts
}

func splitDate(text string, segments []Segment) (parts []string) {
	layouts := map[string]string{}
	var moment time.Time
	clock, rest, hasClock := cutClock(text)
	if dates := ParseDate(text); len(dates) == 1 {
		moment, layouts = dates[0].Time, map[string]string{"year": "2006", "month": "01", "day": "02"}
	} else if moment = moment.Add(clock); strings.TrimSpace(rest) != "" {
		return nil
	}
	needed := len(layouts)
	if hasClock {
		layouts["hour"], layouts["minute"], layouts["second"], layouts["meridiem"] = "15", "04", "05", "PM"
		if needed += 2; slices.ContainsFunc(segments, func(s Segment) bool { return s.Unit == "meridiem" }) {
			layouts["hour"] = "03"
		}
	}
	for _, s := range segments {
		layout, ok := layouts[s.Unit]
		if !ok {
			break
		}
		if delete(layouts, s.Unit); s.Unit == "year" && s.Size == 2 {
			layout = "06"
		}
		parts = append(parts, moment.Format(layout))
	}
	if len(parts) < needed {
		return nil
	}
	return parts
}

// SamePart reports whether a segment shows the part that it was given. That of a date may gain or lose a leading zero.
func SamePart(shown, given string, s Segment) bool {
	got, wanted := keep(shown, unicode.L, unicode.Nd), keep(given, unicode.L, unicode.Nd)
	if s.Unit != "" && got != "" && wanted != "" {
		got, wanted = strings.TrimLeft(got, "0"), strings.TrimLeft(wanted, "0")
	}
	return got == wanted || Concealed(shown, given)
}
