package act

import (
	"context"

	"github.com/espai/espai/internal/script"
	"github.com/espai/espai/internal/secret"
	"github.com/espai/espai/snapshot"
)

// rememberSecret tells the mask what is about to be entered, since the page may leave as soon as it has it.
func (r *run) rememberSecret(ctx context.Context, f *script.Field) {
	if !f.Secret {
		return
	}
	for _, text := range r.account.input {
		page := ""
		if secret.IsWord(text) {
			// A page that cannot be read is taken not to have the word.
			page, _ = r.tab.reader().HTML(secret.Reveal(ctx, false), &snapshot.ReadOptions{Max: snapshot.Unlimited})
		}
		r.tab.conn.Host.Secrets.Add(text, page)
	}
}
