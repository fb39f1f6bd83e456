package browser

import "github.com/espai/espai/internal/fault"

// The errors of all espai's packages, to be matched with errors.Is.
// A message says what happened, whether
// anything was done, and what to do next.
var (
	// ErrBadRequest means malformed arguments. Nothing was done.
	ErrBadRequest error = fault.BadRequest
	// ErrNoMatch means that nothing fits a target.
	ErrNoMatch error = fault.NoMatch
	// ErrAmbiguous means that several elements fit a target. The message lists their refs.
	ErrAmbiguous error = fault.Ambiguous
	// ErrNotActionable means that a target stayed hidden, covered, disabled or read-only. Nothing was done.
	ErrNotActionable error = fault.NotActionable
	// ErrNotApplied means that input was sent, but did not have its effect. [ChangesOf] tells what it did instead.
	ErrNotApplied error = fault.NotApplied
	// ErrBadValue means a value that a person could not have given. Nothing was changed.
	ErrBadValue error = fault.BadValue
	// ErrGone means that a ref's element, or the tab, is no more.
	ErrGone error = fault.Gone
	// ErrDialogOpen means that the page waits for [Tab.AnswerDialog].
	ErrDialogOpen error = fault.DialogOpen
	// ErrRestrictedPage means a page that the browser closes to debuggers, such as its settings.
	ErrRestrictedPage error = fault.RestrictedPage
	// ErrScript means that evaluated code threw.
	ErrScript error = fault.ScriptError
	// ErrNavigationFailed means that the network gave no page. An HTTP error page is a success.
	ErrNavigationFailed error = fault.NavigationFailed
	// ErrTabCrashed means that the page's process has died. [Tab.Reload] cures it.
	ErrTabCrashed error = fault.TabCrashed
	// ErrLeased means that another client drives the tab. Nothing more is sent to it.
	ErrLeased error = fault.Leased
	// ErrPaused means that the user has stopped espai.
	ErrPaused error = fault.Paused
	// ErrSiteBlocked means that [Options.Sites] keeps espai out.
	ErrSiteBlocked error = fault.SiteBlocked
	// ErrNotAllowed means a refusal by the user's settings or a safe default, such as of a private file: see [Files].
	ErrNotAllowed error = fault.NotAllowed
	// ErrBrowserGone means that the browser has exited, or the Browser is closed.
	ErrBrowserGone error = fault.BrowserGone
	// ErrUnsupported means that this browser, or this way into it, cannot do what was asked.
	ErrUnsupported error = fault.Unsupported
	// ErrNotFound means that there is no browser to launch, or no host to connect to.
	ErrNotFound error = fault.NotFound
	// ErrTooLarge means input or output past a stated limit.
	ErrTooLarge error = fault.TooLarge
	// ErrTimeout means that a call ran out of time. It matches context.DeadlineExceeded too.
	ErrTimeout error = fault.Timeout
)

// Errorf returns an error that matches kind, one of the values above, and whose message is the formatted text alone.
// A command of your own uses it to choose its code and HTTP status.
func Errorf(kind error, format string, args ...any) error {
	return fault.KindOf(kind).Errorf(format, args...)
}

// ChangesOf returns what changed in the page during an action that failed with [ErrNotApplied] or
// [ErrNotActionable], as [Result.Changes] would. It is nil for other errors, and if there was no comparison.
func ChangesOf(err error) []string { return fault.ChangesOf(err) }
