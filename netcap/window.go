package netcap

import (
	"math"
	"strconv"
	"strings"

	"github.com/espai/espai/internal/budget"
	"github.com/espai/espai/internal/fault"
)

// Window is the characters (code points) of a decoded body from From up to, but not including, To.
type Window struct{ From, To int }

// ParseWindow reads "FROM:TO". Without FROM it starts at 0, and without TO it runs to the end.
func ParseWindow(text string) (Window, error) {
	from, to, ok := strings.Cut(text, ":")
	number := func(text string, absent int) int {
		if text = strings.TrimSpace(text); text == "" {
			return absent
		}
		n, err := strconv.Atoi(text)
		ok = ok && err == nil
		return n
	}
	w := Window{number(from, 0), number(to, math.MaxInt)}
	if !ok {
		return Window{}, fault.BadRequest.Errorf("the body window %.40q is not FROM:TO in characters, such as 0:400", text)
	}
	return w, w.check()
}

func (w *Window) check() error {
	if w != nil && (w.From < 0 || w.To < w.From) {
		return fault.BadRequest.Errorf("the body window %d:%d must start at 0 or later, and not end before it starts", w.From, w.To)
	}
	return nil
}

// of returns the window's part of text and, if that is not all of it, the length of the whole.
func (w Window) of(text string) (part string, length int) {
	start, end := len(text), len(text)
	for i := range text {
		if length == w.From {
			start = i
		}
		if length == w.To {
			end = i
		}
		length++
	}
	if end-start == len(text) {
		return text, 0
	}
	return strings.Clone(text[start:end]), length
}

// cutURL shortens a long URL, and says by how much. A data: URL is its own body, so little of it is kept.
func cutURL(url string, limit int) string {
	if strings.HasPrefix(url, "data:") {
		limit = 64
	}
	return budget.Shorten(url, limit)
}
