package protocol

import "context"

type unhurriedKey struct{}

// Unhurried marks the commands sent under it as ones whose replies nobody reads. They keep their place in the
// order, but may wait a few milliseconds for another to travel with: a message costs more than most commands do.
func Unhurried(ctx context.Context) context.Context {
	return context.WithValue(ctx, unhurriedKey{}, true)
}

// IsUnhurried reports whether ctx comes from [Unhurried].
func IsUnhurried(ctx context.Context) bool { return ctx.Value(unhurriedKey{}) != nil }
