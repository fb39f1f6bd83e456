// Package prompt follows the prompts that the browser itself puts over a tab: for a permission, a password,
// a passkey, printing, another application, sending a form again, and where to save a file.
//
// The protocol reports none of them, so they are inferred from its other events, and from a script that
// watches the page's calls during an action.
package prompt

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/espai/espai/internal/budget"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/tabstate"
)

// The types of prompt, as a dialog has them.
const (
	Permission  = "permission"
	Auth        = "auth"
	Passkey     = "passkey"
	Print       = "print"
	ExternalApp = "external_app"
	Resubmit    = "resubmit"
	Save        = "save"
	// Unknown is one that is known only by the input that it swallows.
	Unknown = "browser"
)

const maxPrompts = 16

// Prompt is a prompt of the browser's own.
type Prompt struct {
	Type    string
	Subject string // what it asks, as a clause
	// Permissions are those that a [Permission] prompt asks for.
	Permissions []string
	// Held means that the browser has not been asked yet, so espai can give either answer.
	Held bool
	// Page means that it stands in the place of the page, or has stopped it, so there is nothing to read.
	Page bool

	id      string    // of the download or the page's call that raised it
	session string    // where the page's call is
	due     time.Time // until then it may still pass by itself
	seq     int
}

// Modal reports whether the browser keeps input from the page while it shows the prompt.
func (p *Prompt) Modal() bool { return !p.Held && p.Type != Permission && p.Type != Save }

// Dialog describes the prompt, and what can be done about it.
func (p *Prompt) Dialog() *tabstate.Dialog {
	if p == nil {
		return nil
	}
	advice := "only the user can answer, so use ask"
	switch {
	case p.Held:
		advice = "dialog accepts or dismisses that, and ask leaves it to the user"
	case p.Type == Auth && p.Page:
		advice = "give them with basic_auth and reload, or use ask"
	case p.Type == Auth:
		advice = "dismiss it with dialog and give them with basic_auth, or use ask"
	case p.Type == Passkey:
		advice = "dialog dismisses that; only the user can give one, so use ask"
	}
	return &tabstate.Dialog{Type: p.Type, Message: p.Subject + ": " + advice}
}

// Err returns the error for a call that the prompt blocks.
func (p *Prompt) Err() error { return Error{p} }

// Error ends the calls that a prompt blocks.
type Error struct{ Prompt *Prompt }

// Error names the prompt, and how to answer it.
func (e Error) Error() string {
	return fmt.Sprintf("a prompt of the browser's own (%s) is in the way. %s", e.Prompt.Type, e.Prompt.Dialog().Message)
}

// Unwrap returns the error's kind.
func (Error) Unwrap() error { return fault.DialogOpen }

// Tracker holds a tab's prompts. The zero value has none. It is safe for concurrent use.
type Tracker struct {
	mu   sync.Mutex
	open []*Prompt // oldest first
	last int

	document request // the main frame's latest
	posted   bool    // the page is the answer to a POST
	watched  map[string]time.Time
}

// request is the request for a document.
type request struct {
	id         string
	post       bool
	challenged bool
}

// Mark returns a number for [Tracker.Since].
func (t *Tracker) Mark() int {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.last
}

// Since returns the latest prompt that has opened since a mark and is open still, or nil.
func (t *Tracker) Since(mark int) *Prompt {
	return t.Find(func(p *Prompt) bool { return p.seq > mark })
}

// Find returns the latest open prompt that passes a test, or nil.
func (t *Tracker) Find(test func(*Prompt) bool) *Prompt {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, p := range slices.Backward(t.open) {
		if !time.Now().Before(p.due) && test(p) {
			return p
		}
	}
	return nil
}

// Forget drops the prompts that pass a test.
func (t *Tracker) Forget(test func(*Prompt) bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.open = slices.DeleteFunc(t.open, test)
}

// Detach drops what only the debugger session that has ended could have followed. A link to an application ends the session itself.
func (t *Tracker) Detach() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.open, t.watched = slices.DeleteFunc(t.open, func(p *Prompt) bool { return !p.Modal() || p.Page }), nil
}

// InputDropped returns the prompt that keeps input from the page. If no event has told of one and a
// request is pending, that has been challenged: its response is not reported until the user has answered.
func (t *Tracker) InputDropped(pending bool) *Prompt {
	if p := t.Find((*Prompt).Modal); p != nil {
		return p
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if pending {
		return t.add(&Prompt{Type: Auth, Subject: "A request waits and the page gets no input, as when the site asks for a user name and password", id: Auth})
	}
	return t.add(&Prompt{Type: Unknown, Subject: "The page gets no input, as under a prompt for a password, a passkey or an application", id: Unknown})
}

// HoldReload returns a prompt in place of a reload that would send a form again, or nil if it would not.
func (t *Tracker) HoldReload() *Prompt {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.posted {
		return nil
	}
	return t.add(&Prompt{Type: Resubmit, Subject: resubmitSubject, Held: true, id: Resubmit})
}

const resubmitSubject = "Loading this page again would resubmit its form, and repeat what that did"

// add needs t.mu.
func (t *Tracker) add(p *Prompt) *Prompt {
	t.end(p.id)
	t.last++
	p.seq, t.open = t.last, budget.Append(t.open, p, maxPrompts)
	return p
}

// end needs t.mu.
func (t *Tracker) end(id string) {
	t.open = slices.DeleteFunc(t.open, func(p *Prompt) bool { return p.id == id })
}

func permissionSubject(names []string) string {
	return "The site asks for permission to use " + strings.Join(names, " and ")
}
