package netcap

import (
	"hash/crc32"
	"math"
	"regexp"
	"slices"
	"strings"
)

// signature is what a request asks for, by which polls are told from other calls to their address.
type signature struct {
	// pattern stays the same from one poll to the next: the method, the path, the query's names and the body's words.
	pattern string
	words   uint32
	// values may change: those of the query, and the body's numbers, ids and cursors. They are checksums.
	values []uint32
	opaque bool // some of the body is unknown
}

// maxValues bounds a signature's values. The last one stands for all the rest.
const maxValues = 32

var bodyToken = regexp.MustCompile(`[\pL\d_%+/.-]+`)

func signatureOf(method, url string, body requestBody) signature {
	const longestWord = 20
	path, query, _ := strings.Cut(url, "?")
	s := signature{opaque: body.partial}
	var pattern strings.Builder
	pattern.WriteString(method + " " + path)
	for pair := range strings.SplitSeq(query, "&") {
		if name, value, ok := strings.Cut(pair, "="); ok {
			pattern.WriteString("&" + name)
			s.addValue([]byte(value))
		}
	}
	s.pattern = pattern.String()
	for _, token := range bodyToken.FindAll(body.bytes, -1) {
		if len(token) > longestWord || slices.ContainsFunc(token, func(b byte) bool { return '0' <= b && b <= '9' }) {
			s.addValue(token)
			token = []byte{0}
		}
		s.words = crc32.Update(s.words, crc32.IEEETable, token)
	}
	return s
}

func (s *signature) addValue(value []byte) {
	if len(s.values) < maxValues {
		s.values = append(s.values, 0)
	}
	last := &s.values[len(s.values)-1]
	*last = crc32.Update(*last, crc32.IEEETable, value)
}

func (s signature) resembles(other signature) bool {
	return s.pattern == other.pattern && s.words == other.words && s.opaque == other.opaque && len(s.values) == len(other.values)
}

// continues reports whether s keeps every value that two polls, which it resembles, have in common.
func (s signature) continues(a, b signature) bool {
	for i, value := range s.values {
		if a.values[i] == b.values[i] && value != a.values[i] {
			return false
		}
	}
	return true
}

// BeginAction says that the requests from now until done is called may be an action's. They are
// excluded from polling detection, so that actions at a steady pace are not taken for polling.
func (l logFeed) BeginAction() (done func()) {
	add := func(n int) {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.actions += n
	}
	add(1)
	return func() { add(-1) }
}

// markRecurring compares a new request with the last two that it resembles. acting means that it may be an action's.
func markRecurring(e *entry, earlier []*entry, acting bool) {
	const ( // seconds
		minInterval = 0.04 // anything faster is a burst
		longPoll    = 1.0
		atOnce      = 0.1
	)
	if acting && e.signature.opaque {
		return // to wait for a poll costs less than to miss a write
	}
	var previous *entry
	for _, other := range slices.Backward(earlier) {
		if !other.signature.resembles(e.signature) || other.requestID == e.requestID || other.byAction {
			continue
		}
		if previous != nil {
			interval, gap := previous.began-other.began, e.began-previous.began
			onSchedule := min(interval, gap) >= minInterval && math.Abs(gap-interval) <= max(interval/4, minInterval/2)
			e.Recurring = e.Recurring || onSchedule && (!acting || e.signature.continues(previous.signature, other.signature))
			return
		}
		previous = other
		e.followsPoll = other.done && other.ended-other.began >= longPoll && math.Abs(e.began-other.ended) <= atOnce
		// Two slow requests in a row with different values may be two steps of one job.
		e.Recurring = e.followsPoll && (slices.Equal(other.signature.values, e.signature.values) || other.followsPoll)
	}
}
