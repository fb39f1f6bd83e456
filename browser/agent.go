package browser

import (
	"context"
	"errors"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/fault"
)

const maxAgentName = 64

// WithAgent returns a context whose calls are those of the agent with this name. The tabs that it opens, and their
// popups, are listed as its own, and in the user's browser lie in a tab group of that name. The default is "espai".
// A name tells agents apart, and keeps none from another's tabs.
func WithAgent(ctx context.Context, name string) (context.Context, error) {
	name = strings.TrimSpace(name)
	if !utf8.ValidString(name) || utf8.RuneCountInString(name) > maxAgentName || strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsPrint(r) }) {
		return nil, fault.BadRequest.Errorf("an agent's name is at most %d printable characters in UTF-8; nothing was done", maxAgentName)
	}
	return transport.WithAgent(ctx, name), nil
}

// Closing is what came of [Browser.CloseTabs].
type Closing struct {
	Closed []TabID `json:"closed"`
	// Kept says why each of the agent's other tabs is open still.
	Kept map[TabID]string `json:"kept,omitempty"`
}

// CloseTabs closes the tabs that the calling agent has opened, and their popups: see [WithAgent]. It leaves those that the
// user has shared with it, has dragged out of its group, or is being asked about.
func (b *Browser) CloseTabs(ctx context.Context, options *CloseOptions) (*Closing, error) {
	tabs, err := b.Tabs(ctx)
	if err != nil {
		return nil, err
	}
	failures := make([]error, len(tabs))
	own := func(tab transport.Tab) bool { return tab.Agent == transport.AgentOf(ctx) && !tab.Shared }
	var closing sync.WaitGroup
	for i, tab := range tabs {
		if own(tab) {
			closing.Go(func() { failures[i] = b.adopt(tab.ID).Close(ctx, options) })
		}
	}
	closing.Wait()
	result := &Closing{Closed: []TabID{}, Kept: map[TabID]string{}}
	for i, tab := range tabs {
		if err := failures[i]; err != nil && !errors.Is(err, ErrGone) {
			result.Kept[tab.ID] = fault.ForAgents(err).Error()
		} else if own(tab) {
			result.Closed = append(result.Closed, tab.ID)
		}
	}
	return result, nil
}
