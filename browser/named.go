package browser

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/espai/espai/internal/act"
	"github.com/espai/espai/internal/async"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/session"
	"github.com/espai/espai/internal/vault"
	"github.com/espai/espai/snapshot"
)

// Secret is a value that callers enter by its name in [Options.Secrets], and never see. It has either a Value or a Command.
type Secret struct {
	// Sites are where it may go, as patterns of [Sites]. There must be at least one.
	Sites []string
	Value string
	// Command is a program and its arguments, run at each use with no shell. The first line that it prints is the value.
	Command []string
}

// SecretInfo is what callers may know of a [Secret].
type SecretInfo struct {
	Name  string   `json:"name"`
	Sites []string `json:"sites"`
}

// Secrets lists the named secrets, without their values.
func (b *Browser) Secrets() ([]SecretInfo, error) {
	all, err := b.secrets()
	list := []SecretInfo{}
	for _, name := range slices.Sorted(maps.Keys(all)) {
		list = append(list, SecretInfo{name, all[name].Sites})
	}
	return list, err
}

func (b *Browser) secrets() (map[string]Secret, error) {
	if b.named == nil {
		return nil, nil
	}
	return b.named()
}

// FillSecret is [Tab.Fill] with the value of a named secret. A field whose own frame is on none of the secret's sites is an
// [ErrNotAllowed]. From then on [Masked] hides the value, and pictures cover it.
func (t *Tab) FillSecret(ctx context.Context, target snapshot.Target, name string, options *ActionOptions) (*Result, error) {
	ctx, value, err := t.withSecret(ctx, name)
	if err != nil {
		return nil, err
	}
	result, err := t.Fill(ctx, target, value, options)
	return MaskedNamed(t.browser, result), MaskedNamed(t.browser, err)
}

// TypeSecret is [Tab.Type] with the value of a named secret: see [Tab.FillSecret].
func (t *Tab) TypeSecret(ctx context.Context, target snapshot.Target, name string, options *TypeOptions) (*Result, error) {
	ctx, value, err := t.withSecret(ctx, name)
	if err != nil {
		return nil, err
	}
	result, err := t.Type(ctx, target, value, options)
	return MaskedNamed(t.browser, result), MaskedNamed(t.browser, err)
}

// withSecret returns a secret's value, and a context in which an action holds that to the secret's sites.
func (t *Tab) withSecret(ctx context.Context, name string) (context.Context, string, error) {
	all, err := t.browser.secrets()
	if err != nil {
		return nil, "", err
	}
	entry, ok := all[name]
	if !ok {
		known := "there are none"
		if len(all) > 0 {
			known = "there are " + strings.Join(slices.Sorted(maps.Keys(all)), ", ")
		}
		return nil, "", fault.BadValue.Errorf("the user's settings have no secret %.60q under [secrets] (%s); nothing was entered", name, known)
	}
	if err := t.browser.admit(t.ID()); err != nil {
		return nil, "", err
	}
	opening, cancel := async.WithDeadline(ctx)
	defer cancel()
	secret, err := vault.Open(opening, vault.Entry{Name: name, Sites: entry.Sites, Value: entry.Value, Command: entry.Command})
	if err != nil {
		return nil, "", err
	}
	t.browser.host.Secrets.AddNamed(secret.Value)
	return act.WithSecret(ctx, secret), secret.Value, nil
}

// fieldsOf converts a form's fields, and gets the values of those that name a secret.
func (t *Tab) fieldsOf(ctx context.Context, fields []FormField) (_ context.Context, all []act.FormField, err error) {
	for i, field := range fields {
		if field.Secret != "" {
			if ctx, field.Text, err = t.withSecret(ctx, field.Secret); err != nil {
				return nil, nil, fmt.Errorf("field %d: %w", i, err)
			}
		}
		all = append(all, act.FormField{Target: field.Target, Text: field.Text})
	}
	return ctx, all, nil
}

// MaskedNamed is [Masked] for the values of named secrets alone, which no reply may hold.
func MaskedNamed[T any](b *Browser, value T) T {
	if b != nil {
		if mask := b.host.Secrets.Named(); mask != nil {
			value, _ = mask.Value(value).(T) // nil stays nil
		}
	}
	return value
}

// Covered calls draw, which pictures or prints the tab, with the values of named secrets painted over. [Tab.Screenshot] does so itself.
func Covered[T any](ctx context.Context, t *Tab, draw func(context.Context) (T, error)) (none T, _ error) {
	mask := t.browser.host.Secrets.Named()
	if mask == nil {
		return draw(ctx)
	}
	// One at a time, or the end of one picture would uncover another.
	unlock, err := t.covering.Lock(ctx)
	if err != nil {
		return none, err
	}
	defer unlock()
	return session.Read(ctx, t.conn, session.NeedsPage, func(ctx context.Context) (T, error) {
		uncover, whole, err := t.conn.Page.Cover(ctx, func(text string) bool { return mask.Text(text) != text })
		defer uncover()
		if err != nil {
			return none, err
		} else if !whole {
			return none, fault.Timeout.Errorf("a frame did not answer, so a secret in it could not be covered; try again when it has loaded")
		}
		return draw(ctx)
	})
}
