package act

import (
	"context"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/script"
	"github.com/espai/espai/internal/secret"
	"github.com/espai/espai/internal/vault"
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

// secretKey finds a named secret by its value, which is what the verbs are given.
type secretKey string

// WithSecret returns a context in which an action enters the secret's value only on its sites, and tells observers only its name.
func WithSecret(ctx context.Context, s *vault.Secret) context.Context {
	return context.WithValue(ctx, secretKey(s.Value), s)
}

// namedSecret returns the secret that is about to be entered, or nil.
func (r *run) namedSecret(ctx context.Context) *vault.Secret {
	if len(r.account.input) != 1 {
		return nil
	}
	s, _ := ctx.Value(secretKey(r.account.input[0])).(*vault.Secret)
	return s
}

// admitSecret refuses an element that the action's named secret, if it has one, may not go into.
func (r *run) admitSecret(ctx context.Context, e *script.Element) error {
	s := r.namedSecret(ctx)
	if s == nil {
		return nil
	}
	f, err := e.Field(ctx)
	if err != nil {
		return err
	}
	origin, err := f.Origin(ctx)
	if err != nil {
		return err
	}
	if err := s.Check(origin); err != nil {
		return err
	}
	if f.Kind != script.Line && f.Kind != script.Lines {
		return fault.BadValue.Errorf("a secret goes only into a text field, and %s is none; nothing was entered", f.Description)
	}
	return f.HoldSecret(ctx)
}
