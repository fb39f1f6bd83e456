package fault

import "strings"

// Hint is the part of a message that names a call. A message takes it with %w, and has Go's words until [ForAgents].
type Hint struct{ Go, Agent string }

// Error returns Go's words.
func (h Hint) Error() string { return h.Go }

// LongerDeadline is the advice for a call that ran out of time.
var LongerDeadline = Hint{Go: "give the context a later deadline", Agent: "raise timeout_ms"}

// ForAgents returns err with its hints in the words of the command table.
func ForAgents(err error) error {
	hints := hintsIn(err)
	if len(hints) == 0 {
		return err
	}
	message := err.Error()
	for _, h := range hints {
		// The last, since a message quotes the page before it gives advice.
		if i := strings.LastIndex(message, h.Go); i >= 0 {
			message = message[:i] + h.Agent + message[i+len(h.Go):]
		}
	}
	return &reworded{message, err}
}

func hintsIn(err error) (hints []Hint) {
	switch err := err.(type) { //nolint:errorlint // this is the walk of the tree
	case Hint:
		return []Hint{err}
	case *reworded:
	case interface{ Unwrap() error }:
		return hintsIn(err.Unwrap())
	case interface{ Unwrap() []error }:
		for _, inner := range err.Unwrap() {
			hints = append(hints, hintsIn(inner)...)
		}
	}
	return hints
}

type reworded struct {
	message string
	cause   error
}

func (e *reworded) Error() string { return e.message }
func (e *reworded) Unwrap() error { return e.cause }
