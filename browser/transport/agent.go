package transport

import (
	"cmp"
	"context"
)

// DefaultAgent is the name of a caller that gives none.
const DefaultAgent = "espai"

type agentKey struct{}

// WithAgent returns a context whose calls are those of the agent with this name. [Transport.Open] gives it the tab.
func WithAgent(ctx context.Context, name string) context.Context {
	return context.WithValue(ctx, agentKey{}, name)
}

// AgentOf returns the name of the agent that is calling.
func AgentOf(ctx context.Context) string {
	name, _ := ctx.Value(agentKey{}).(string)
	return cmp.Or(name, DefaultAgent)
}

// Asker is a Transport whose other end can put a question to the user.
type Asker interface {
	// Ask puts the question unless it has been put already, and returns at once with how it stands.
	// The tab has no debugger session, and refuses one, until the question is answered.
	Ask(ctx context.Context, tab TabID, question Question) (Answer, error)
}

// Question is a request for the user's help in a tab.
type Question struct {
	Message string `json:"message"`
	Agent   string `json:"agent"`
	Until   Until  `json:"until"`
	// Collect says that the caller has had the answer, so that the same words are a new question from now on.
	Collect bool `json:"collect,omitzero"`
}

// Until answers a question with [Done] once all the fields that are set hold.
type Until struct {
	URL      string `json:"url,omitzero"`      // a part of the tab's address
	Selector string `json:"selector,omitzero"` // CSS that something visible matches
	Text     string `json:"text,omitzero"`     // visible text
	Gone     string `json:"gone,omitzero"`     // CSS or text that is not visible
}

// Answer is how a question stands.
type Answer string

// The answers.
const (
	Waiting  Answer = "waiting"
	Done     Answer = "done"
	Declined Answer = "declined"
	Nobody   Answer = "nobody" // the browser has no window, or no way to show a question
)

// Ask is [Asker.Ask] on any transport. One that cannot ask answers [Nobody].
func Ask(ctx context.Context, t Transport, tab TabID, question Question) (Answer, error) {
	if asker, ok := t.(Asker); ok {
		return asker.Ask(ctx, tab, question)
	}
	return Nobody, nil
}
