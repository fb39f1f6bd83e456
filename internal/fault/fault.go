// Package fault holds the kinds of error that every espai package shares.
// Public packages export the kinds that they return, for errors.Is.
package fault

import (
	"context"
	"errors"
	"fmt"
)

// Kind classifies an error. Its text is the code that the HTTP API reports.
type Kind string

// Error returns the code.
func (k Kind) Error() string { return string(k) }

// The kinds. docs/api.md gives the meaning and HTTP status of each.
const (
	BadRequest       Kind = "bad_request"
	NotFound         Kind = "not_found"
	NotActionable    Kind = "not_actionable"
	NotApplied       Kind = "not_applied"
	Ambiguous        Kind = "ambiguous"
	DialogOpen       Kind = "dialog_open"
	RestrictedPage   Kind = "restricted_page"
	Leased           Kind = "leased"
	Gone             Kind = "gone"
	TooLarge         Kind = "too_large"
	NoMatch          Kind = "no_match"
	BadValue         Kind = "bad_value"
	ScriptError      Kind = "script_error"
	Paused           Kind = "paused"
	SiteBlocked      Kind = "site_blocked"
	NotAllowed       Kind = "not_allowed"
	Unsupported      Kind = "unsupported"
	NavigationFailed Kind = "navigation_failed"
	TabCrashed       Kind = "tab_crashed"
	BrowserGone      Kind = "browser_gone"
	Timeout          Kind = "timeout"
)

// Errorf returns an error of this kind. Its message is the formatted text
// alone, which should say what happened, whether anything was done, and what to do next.
func (k Kind) Errorf(format string, args ...any) error {
	return &kinded{k, fmt.Errorf(format, args...)}
}

// Is makes a Timeout match context.DeadlineExceeded.
func (k Kind) Is(target error) bool {
	return k == Timeout && target == context.DeadlineExceeded
}

// KindOf returns the outermost kind in err, or "" if it has none.
func KindOf(err error) Kind {
	if kind, ok := errors.AsType[Kind](err); ok {
		return kind
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return Timeout
	}
	return ""
}

type kinded struct {
	kind  Kind
	cause error
}

func (e *kinded) Error() string   { return e.cause.Error() }
func (e *kinded) Unwrap() []error { return []error{e.kind, e.cause} }
