package fault

import "errors"

// WithChanges returns err together with what its action changed in the page all the same.
func WithChanges(err error, changes []string) error { return &changed{err, changes} }

// ChangesOf returns what [WithChanges] last added to err, or nil.
func ChangesOf(err error) []string {
	if c, ok := errors.AsType[*changed](err); ok {
		return c.changes
	}
	return nil
}

type changed struct {
	error
	changes []string
}

func (c *changed) Unwrap() error { return c.error }
