package browser

import (
	"context"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/snapshot"
)

// Locate lists the elements that a locator fits: see [snapshot.Page.Locate]. Each one's Ref is a target for an action.
func (t *Tab) Locate(ctx context.Context, locator snapshot.Locator, options *snapshot.QueryOptions) (*snapshot.Locations, error) {
	return Read(ctx, t, func(ctx context.Context, p *snapshot.Page) (*snapshot.Locations, error) {
		return p.Locate(ctx, locator, options)
	})
}

// Inspect returns a target's state, and the computed CSS properties that styles names.
// Like all reads it takes the page as it is: [Tab.Wait] waits for one that is still changing.
func (t *Tab) Inspect(ctx context.Context, target snapshot.Target, styles ...string) (*snapshot.Details, error) {
	return Read(ctx, t, func(ctx context.Context, p *snapshot.Page) (*snapshot.Details, error) {
		return p.Inspect(ctx, target, styles...)
	})
}

// TextOf returns a target's visible text.
func (t *Tab) TextOf(ctx context.Context, target snapshot.Target) (string, error) {
	return Read(ctx, t, func(ctx context.Context, p *snapshot.Page) (string, error) {
		e, err := p.Resolve(ctx, target)
		if err != nil {
			return "", err
		}
		return p.Text(ctx, &snapshot.ReadOptions{Within: e.Ref()})
	})
}

// ValueOf returns what a field holds. A password is masked, and a select gives its option's value.
func (t *Tab) ValueOf(ctx context.Context, target snapshot.Target) (string, error) {
	details, err := t.Inspect(ctx, target)
	if err != nil {
		return "", err
	}
	if details.Value == nil {
		return "", fault.BadValue.Errorf("%s is no field, and holds no value; Tab.TextOf reads it", target)
	}
	return *details.Value, nil
}
