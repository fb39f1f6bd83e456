package browser

import "github.com/espai/espai/internal/secret"

// Masked returns a copy of a result or an error, with the secrets in its strings masked: what
// b's pages have held in fields for passwords, cards and codes, and tokens that are known by
// their names, as in a URL. Every reply of the command table passes here. A program that
// hands a Tab's own results to a model should pass them here too.
func Masked[T any](b *Browser, value T) T {
	mask := new(secret.Mask)
	if b != nil {
		mask = &b.host.Secrets
	}
	masked, _ := mask.Value(value).(T) // nil stays nil
	return masked
}
