package fieldvalue

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Date is a day, with a time of day if one was written.
type Date struct {
	time.Time
	HasClock bool
}

var (
	clockForm   = regexp.MustCompile(`(?i)t?(\d\d?):(\d\d)(?::(\d\d))?(?:\s*([ap])\.?m\b\.?)?`)
	numericForm = regexp.MustCompile(`^(\d{1,4}) ?[-/.年년] ?(\d\d?) ?[-/.月월] ?(\d{1,4})[.日일]?$`)
	dateToken   = regexp.MustCompile(`\d+|\pL+`)
	fillerWord  = regexp.MustCompile(`^(st|nd|rd|th|at|of|de|(mon|tues?|wed(nes)?|thu(rs)?|fri|sat(ur)?|sun)(day)?)$`)
	patternPart = regexp.MustCompile(`(?i)^(yyyy|aaaa|jjjj|mm?|dd?|tt|jj)(\W{1,3})(mm?|dd?|tt|jj)(\W{1,3})(yyyy|aaaa|jjjj|yy|dd?)$`)
	rangeMark   = regexp.MustCompile(`\s+(?:-|to)\s+|\s*[~–—→]\s*`)
	// The months in English, German, French, Spanish, Italian, Portuguese and Dutch. A word may be cut short.
	monthNames = [12]string{
		"january januar janvier enero gennaio janeiro januari", "february februar février febrero febbraio fevereiro februari",
		"march märz mars marzo março maart mrt", "april avril abril aprile", "may mai mayo maggio maio mei",
		"june juni juin junio giugno junho", "july juli juillet julio luglio julho", "august août agosto augustus",
		"september septembre septiembre settembre setembro", "october oktober octobre octubre ottobre outubro",
		"november novembre noviembre novembro", "december dezember décembre diciembre dicembre dezembro",
	}
)

// ParseDate returns the days that a text can mean: none if it is no date, and
// for 03/09/2031 two, of which the first has the month first.
func ParseDate(text string) []Date { return parseDate(text, false) }

// parseDate allows a field, if shown is set, a year of two digits and a weekday in any language.
func parseDate(text string, shown bool) (readings []Date) {
	const longest = 60
	if len(text) > longest {
		return nil
	}
	text = strings.ToLower(strings.Map(plainRune, text))
	clock, rest, hasClock := cutClock(text)
	add := func(year, month, day string) {
		if shown && len(year) == 2 {
			year = "20" + year
		}
		t, err := time.Parse("2006-1-2", year+"-"+month+"-"+day)
		if d := (Date{t.Add(clock), hasClock}); err == nil && !slices.Contains(readings, d) {
			readings = append(readings, d)
		}
	}
	if n := numericForm.FindStringSubmatch(strings.Trim(rest, " ,")); n != nil {
		if len(n[1]) == 4 {
			add(n[1], n[2], n[3])
		} else {
			add(n[3], n[1], n[2])
			add(n[3], n[2], n[1])
		}
		return readings
	}
	var numbers []string
	month, strange := 0, 0
	for _, token := range dateToken.FindAllString(rest, -1) {
		switch named := monthOf(token); {
		case token[0] <= '9':
			numbers = append(numbers, token)
		case named > 0:
			month = named // the last, since "mar" is a weekday too
		case !fillerWord.MatchString(token):
			strange++
		}
	}
	if len(numbers) == 2 && (strange == 0 || shown && strange == 1) {
		if len(numbers[0]) == 4 {
			slices.Reverse(numbers)
		}
		add(numbers[1], strconv.Itoa(month), numbers[0])
	}
	return readings
}

// ParseRange returns the first and last days that a text such as "03/09/2031 - 03/20/2031" can mean.
// Both ends have the same order of day and month, so one may settle the other.
func ParseRange(text string) (readings [][]Date) {
	ends := rangeMark.Split(text, 3)
	if len(ends) != 2 {
		return nil
	}
	first, last := ParseDate(ends[0]), ParseDate(ends[1])
	for _, a := range first {
		for _, b := range last {
			dayFirst := func(d Date, end string) bool { return leadingNumber(end) == d.Day() }
			sameOrder := dayFirst(a, ends[0]) == dayFirst(b, ends[1]) || a.Day() == int(a.Month()) || b.Day() == int(b.Month())
			if sameOrder || len(first)+len(last) == 2 {
				readings = append(readings, []Date{a, b})
			}
		}
	}
	return readings
}

func leadingNumber(text string) int {
	n, _ := strconv.Atoi(dateToken.FindString(text))
	return n
}

func monthOf(word string) int {
	return 1 + slices.IndexFunc(monthNames[:], func(names string) bool {
		return len(word) >= 3 && strings.Contains(" "+names, " "+word)
	})
}

// IsClock reports whether text is a time of day and no more.
func IsClock(text string) bool {
	_, rest, found := cutClock(text)
	return found && strings.TrimSpace(rest) == ""
}

// cutClock takes a time of day out of a text.
func cutClock(text string) (clock time.Duration, rest string, found bool) {
	m := clockForm.FindStringSubmatch(text)
	if m == nil {
		return 0, text, false
	}
	var n [3]int
	for i := range n {
		n[i], _ = strconv.Atoi(m[i+1]) // seconds may be missing
	}
	if n[0] > 23 || n[1] > 59 || n[2] > 59 {
		return 0, text, false
	}
	if m[4] != "" {
		n[0] %= 12
	}
	if strings.EqualFold(m[4], "p") {
		n[0] += 12
	}
	return time.Duration(n[0]*3600+n[1]*60+n[2]) * time.Second, strings.Replace(text, m[0], " ", 1), true
}

// compareDates reports whether two texts are one date or time. It leaves undecided those that are none.
func compareDates(shown, given string) (same, decided bool) {
	if got, wanted := rangeMark.Split(shown, 3), rangeMark.Split(given, 3); len(got) == 2 && ParseRange(given) != nil {
		first, firstDecided := compareDates(got[0], wanted[0])
		last, lastDecided := compareDates(got[1], wanted[1])
		return first && last, firstDecided && lastDecided
	}
	got, wanted := parseDate(shown, true), ParseDate(given)
	if len(got) == 0 || len(wanted) == 0 {
		a, restA, okA := cutClock(strings.Map(plainRune, shown))
		b, restB, okB := cutClock(given)
		return a == b, okA && okB && strings.TrimSpace(restA+restB) == ""
	}
	if len(got) > 1 && len(wanted) > 1 {
		got, wanted = got[:1], wanted[:1] // whatever the order is, both have the same
	}
	return slices.ContainsFunc(wanted, func(w Date) bool {
		return slices.ContainsFunc(got, func(g Date) bool {
			return g.Equal(w.Time) || !w.HasClock && g.Truncate(24*time.Hour).Equal(w.Time)
		})
	}), true
}

// InPattern writes a date as a placeholder such as "DD.MM.YYYY" asks. Any other text stays
// as it is, and so does a date that can be read in two ways.
func InPattern(text, placeholder string) string {
	dates, parts := ParseDate(text), patternPart.FindStringSubmatch(strings.TrimSpace(placeholder))
	if len(dates) != 1 || dates[0].HasClock || parts == nil {
		return text
	}
	layouts := map[string]string{
		"yyyy": "2006", "aaaa": "2006", "jjjj": "2006", "yy": "06", "mm": "01", "m": "1", "dd": "02", "tt": "02", "jj": "02", "d": "2",
	}
	write := func(i int) string { return dates[0].Format(layouts[strings.ToLower(parts[i])]) }
	return fmt.Sprint(write(1), parts[2], write(3), parts[4], write(5))
}
