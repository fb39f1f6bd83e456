package snapshot

import "github.com/espai/espai/internal/fault"

// Errors to be matched with errors.Is. Their messages name elements by ref.
var (
	// ErrGone means that a ref's element has left the page.
	ErrGone error = fault.Gone
	// ErrNoMatch means that nothing fits a target.
	ErrNoMatch error = fault.NoMatch
	// ErrAmbiguous means that several visible elements fit a target.
	ErrAmbiguous error = fault.Ambiguous
	// ErrNotActionable means that an element is hidden, covered, disabled or read-only.
	ErrNotActionable error = fault.NotActionable
	// ErrNotApplied means that the page did not take what it was given.
	ErrNotApplied error = fault.NotApplied
	// ErrBadValue means that a field cannot hold a value. Nothing was changed.
	ErrBadValue error = fault.BadValue
	// ErrBadRequest means a malformed target, selector or option.
	ErrBadRequest error = fault.BadRequest
	// ErrSiteBlocked means that [Options.Allow] refused a document.
	ErrSiteBlocked error = fault.SiteBlocked
	// ErrLeft means that a document was replaced during a call. It is an ErrGone too.
	ErrLeft = fault.Gone.Errorf("the page has navigated, and its refs with it; take a new snapshot")
)
