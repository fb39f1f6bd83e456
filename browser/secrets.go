package browser

import (
	"context"

	"github.com/espai/espai/internal/secret"
	"github.com/espai/espai/snapshot"
)

// Masked returns a copy of a result or an error, with the secrets in its strings masked: what
// b's pages have held in fields for passwords, cards and codes, and tokens that are known by
// their names, as in a URL. Every reply of the command table passes here. A program that
// hands a Tab's own results to a model should pass them here too.
func Masked[T any](b *Browser, value T) T {
	mask := new(secret.Mask)
	if b != nil {
		mask = &b.secrets
	}
	masked, _ := mask.Value(value).(T) // nil stays nil
	return masked
}

// rememberSecret tells the mask what is about to be entered, since the page may leave as soon as it has it.
func (r *run) rememberSecret(ctx context.Context, f *snapshot.Field) {
	if !f.Secret {
		return
	}
	for _, text := range r.account.input {
		page := ""
		if secret.IsWord(text) {
			// A page that cannot be read is taken not to have the word.
			page, _ = r.tab.page.HTML(secret.Reveal(ctx, false), &snapshot.ReadOptions{Max: snapshot.Unlimited})
		}
		r.tab.browser.secrets.Add(text, page)
	}
}
