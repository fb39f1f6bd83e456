package fault

import "runtime/debug"

// PanicError is a panic that was recovered. Its message leaves out the value, which may hold a secret.
type PanicError struct {
	In    string // what panicked, such as "the command mentions"
	Value any
	Stack string
}

// Error says what panicked.
func (e *PanicError) Error() string {
	return e.In + " panicked, and may have had part of its effect; the host's log has the cause"
}

// Recover stops a panic and stores it in err as a [*PanicError]. It must be deferred.
func Recover(err *error, in string) {
	if value := recover(); value != nil {
		*err = &PanicError{in, value, string(debug.Stack())}
	}
}
