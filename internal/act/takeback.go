package act

import (
	"context"
	"slices"

	"github.com/espai/espai/internal/script"
)

// takeBack undoes the choices of an action that has failed partway, as far as the widget allows.
func (c *choosing) takeBack(ctx context.Context) error {
	if len(c.added) == 0 {
		return nil
	}
	c.onPath = false
	if err := c.widget.Follow(ctx, false); err != nil {
		return err
	}
	for _, label := range slices.Backward(c.added) {
		if err := c.drop(ctx, label); err != nil {
			return err
		}
	}
	// A widget that holds one choice has given up the one that it had.
	state, err := c.widget.State(ctx, c.added[len(c.added)-1], c.before.Shown)
	if err != nil || !state.Shows[0] || state.Shows[1] || c.before.Shown == "" {
		return err
	}
	return c.pressListed(ctx, c.before.Shown)
}

// drop presses the cross on a choice's chip, or else its option again.
func (c *choosing) drop(ctx context.Context, label string) error {
	cross, err := c.widget.Remover(ctx, label)
	if err != nil {
		return err
	} else if cross == nil {
		return c.pressListed(ctx, label)
	}
	if err := c.clickInWidget(ctx, cross, 0); err != nil {
		return err
	}
	_, err = c.activity.Quiet(ctx, reactionLimit/2)
	return err
}

// pressListed presses an option, if the list offers it.
func (c *choosing) pressListed(ctx context.Context, label string) error {
	var found script.Listing
	err := c.widget.Searching(ctx, nil) // the scan starts from the top
	if err == nil {
		found, err = c.openList(ctx, label, "", 0)
	}
	if err == nil && found.Option == nil {
		found, err = c.scan(ctx, label, "", true)
	}
	if err == nil && found.Option != nil {
		_, err = c.take(ctx, found, "")
	}
	return err
}
