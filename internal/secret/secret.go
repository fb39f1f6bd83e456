// Package secret says what is a secret, and masks it.
//
// A secret is known in one of two ways. By its name: [URL], [Header] and [Body] are pure,
// and mask fields such as password and access_token, but no paging token and no id.
// Or by its value: a [Mask] remembers what has been in a secret field, and finds it
// again under any name and in any of the web's encodings.
package secret

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
)

// What stands for a secret.
const (
	// Dots stands for what a field held.
	Dots = "••••"
	// Stars stands for a value in a URL, a header or a body.
	Stars = "***"
)

// How many values are remembered. Those that pages supply cannot push out those that were entered.
const (
	maxAdded = 256
	maxSeen  = 128
)

// Mask remembers secrets, and masks them. The zero value knows none yet. It is safe for concurrent use.
type Mask struct {
	mu          sync.Mutex
	added, seen []*known // oldest first
	named       []*known
	now         *view // nil after a change
}

// view is what a Mask knows at one moment. It never changes.
type view struct {
	strong     []*known
	weak       map[string]bool
	valuesOnly bool // names give nothing away
}

// Add remembers a secret that espai was given. page is the text or markup of the page before it
// was entered, if that is known: a word that the page had already is one of its ordinary words.
func (m *Mask) Add(value, page string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	k := newKnown(value, page)
	if i := slices.IndexFunc(m.added, k.equals); i >= 0 {
		k = m.added[i] // the page may be repeating it by now
	}
	m.added, m.now = appendLast(slices.DeleteFunc(m.added, k.equals), k, maxAdded), nil
}

// See remembers what a page's secret field holds, which may be only the start of what is being typed.
func (m *Mask) See(value string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	begins := func(k *known) bool { return strings.HasPrefix(k.value, strings.TrimSpace(value)) }
	if slices.ContainsFunc(m.added, begins) || slices.ContainsFunc(m.seen, begins) {
		return
	}
	m.seen = slices.DeleteFunc(m.seen, func(k *known) bool {
		return strings.HasPrefix(value, k.value) && (IsWord(k.value) || len(k.value) < shortest)
	})
	m.seen, m.now = appendLast(m.seen, newKnown(value, ""), maxSeen), nil
}

func appendLast(list []*known, k *known, limit int) []*known {
	return append(list[max(0, len(list)+1-limit):], k)
}

func (m *Mask) view() *view {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.now == nil {
		m.now = &view{weak: map[string]bool{}}
		for _, k := range slices.Concat(m.named, m.added, m.seen) {
			if k.pattern != nil {
				m.now.strong = append(m.now.strong, k)
			} else if len(k.value) >= shortestWeak {
				m.now.weak[k.value] = true
			}
		}
	}
	return m.now
}

// Text masks the secrets in any text: those that m remembers, and those that a name gives away.
func (m *Mask) Text(text string) string { return m.view().text(text) }

func (v *view) text(text string) string {
	var found []span
	for _, k := range v.strong {
		found = k.find(text, found)
	}
	if v.valuesOnly {
		return replace(text, found, Dots)
	}
	return byName(replace(text, found, Dots), v.weak)
}

type span struct{ start, end int }

// replace puts one replacement in the place of spans that overlap.
func replace(text string, spans []span, replacement string) string {
	if len(spans) == 0 {
		return text
	}
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var out strings.Builder
	done := 0
	for _, s := range spans {
		if s.start >= done {
			out.WriteString(text[done:s.start])
			out.WriteString(replacement)
		}
		done = max(done, s.end)
	}
	return out.String() + text[done:]
}

type revealKey struct{}

// Reveal returns a context in which the page's secret fields are read as they are, or are not.
func Reveal(ctx context.Context, on bool) context.Context {
	return context.WithValue(ctx, revealKey{}, on)
}

// Revealed reports whether the caller has asked for secrets.
func Revealed(ctx context.Context) bool { return ctx.Value(revealKey{}) == true }
