package console

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/espai/espai/internal/budget"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/protocol"
)

const (
	// inspectTimeout is how long one listing spends on reading objects. A page does
	// not answer while it is stuck or shows a dialog.
	inspectTimeout = 2 * time.Second
)

var severity = map[string]int{"": 0, "debug": 0, "log": 1, "info": 1, "warn": 2, "warning": 2, "error": 3}

// Query selects lines. Nil means all.
type Query struct {
	Level string // this level and the more severe ones
	Since int    // only lines with a higher id
	Limit int    // at most this many; 0 means no limit
	Max   int    // without a Limit, as many as fit in this many bytes; 0 means all
	// Uncaught keeps only the errors and rejections that the page did not handle.
	Uncaught bool
}

// Listing is the lines that a [Query] selects, oldest first.
type Listing struct {
	Items   []Line `json:"items"`
	More    int    `json:"more"`             // later matches that were left out
	Dropped int    `json:"dropped,omitzero"` // old lines that the log no longer has
	Note    string `json:"note,omitzero"`    // how to get what was left out
}

// List returns the lines that match q. If the page does not answer, their
// objects are abbreviated and the listing says so.
func (l *Log) List(ctx context.Context, q *Query) (*Listing, error) {
	q = cmp.Or(q, &Query{})
	least, ok := severity[strings.ToLower(q.Level)]
	if !ok {
		return nil, fault.BadRequest.Errorf("unknown level %.40q: use debug, log, info, warning or error", q.Level)
	}
	if q.Limit < 0 || q.Since < 0 {
		return nil, fault.BadRequest.Errorf("limit and since cannot be negative")
	}
	wait := inspectTimeout
	if deadline, ok := ctx.Deadline(); ok {
		wait = min(wait, time.Until(deadline)/2)
	}
	reading, cancel := context.WithTimeout(ctx, wait)
	defer cancel()

	matches, dropped := l.matching(q, least)
	listing := &Listing{Items: []Line{}, Dropped: dropped}
	var notes []string
	size := 0
	for _, e := range matches {
		if q.Limit > 0 && len(listing.Items) == q.Limit {
			break
		}
		if !l.expand(reading, &e) {
			notes = []string{"some objects are abbreviated because the page did not answer in time: list again for the rest"}
		}
		if size += protocol.Size(e.Line) + 1; q.Limit == 0 && size > budget.ForItems(q.Max) && len(listing.Items) > 0 {
			break
		}
		listing.Items = append(listing.Items, e.Line)
	}
	if err := context.Cause(ctx); err != nil {
		return nil, err
	}
	if listing.More = len(matches) - len(listing.Items); listing.More > 0 {
		notes = append(notes, fmt.Sprintf("since=%d gets the next ones, and the last is %d; level narrows the list",
			listing.Items[len(listing.Items)-1].ID, matches[len(matches)-1].ID))
	}
	listing.Note = strings.Join(notes, "; ")
	return listing, nil
}

// matching returns copies of entries.
func (l *Log) matching(q *Query, least int) (matches []entry, dropped int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, e := range l.entries {
		if e.ID > q.Since && severity[e.Level] >= least && (e.uncaught || !q.Uncaught) {
			matches = append(matches, *e)
		}
	}
	return matches, l.dropped
}

// expand reads the objects of a copied entry, and keeps the text for later
// listings. It reports false if the page may yet say more.
func (l *Log) expand(ctx context.Context, e *entry) bool {
	if len(e.message.args) == 0 || e.session == nil {
		return true
	}
	in := inspect(ctx, e)
	text := e.message.text(in)
	if in.err != nil { // the draft stands; the objects have usually gone with their document
		kind := fault.KindOf(in.err)
		return kind != fault.Timeout && kind != fault.DialogOpen
	}
	e.Text = text
	l.mu.Lock()
	defer l.mu.Unlock()
	if kept := l.known[e.identity]; kept != nil {
		kept.Text, kept.message = text, message{}
		l.account(kept)
	}
	return true
}
