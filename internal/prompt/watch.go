package prompt

import (
	"crypto/rand"
	_ "embed" // for the script
	"fmt"
	"slices"
	"time"

	"github.com/chromedp/cdproto/runtime"

	"github.com/espai/espai/internal/protocol"
)

const (
	// renewAfter is how old the watch on a page may be when an action begins.
	renewAfter = 3 * time.Second
	watchLife  = 15 * time.Second
)

//go:embed watch.js
var watchScript string

// channel names the binding and the event that join the script to Go. No page can know it beforehand.
var channel = "_" + rand.Text()

var permissionNames = []string{"geolocation", "notifications", "camera", "microphone", "screen"}

// Watch returns the commands that make a session's page tell of its prompts, unless it has just had them.
func (t *Tracker) Watch(session string) []protocol.Command {
	t.mu.Lock()
	defer t.mu.Unlock()
	if time.Since(t.watched[session]) < renewAfter {
		return nil
	}
	if t.watched == nil {
		t.watched = map[string]time.Time{}
	}
	t.watched[session] = time.Now()
	return []protocol.Command{
		// A document gets a binding only once, unless it is removed in between.
		protocol.Bind(runtime.RemoveBinding, runtime.RemoveBindingParams{Name: channel}),
		protocol.Bind(runtime.AddBinding, runtime.AddBindingParams{Name: channel}),
		evaluate(fmt.Sprintf("(%s)(%q, %d)", watchScript, channel, watchLife.Milliseconds())),
	}
}

// Answer returns the command that lets a page's call go on to the browser, or fails it, and the session to send it to.
func (p *Prompt) Answer(proceed bool) (session string, command protocol.Command) {
	answer := "dismiss"
	if proceed {
		answer = "proceed"
	}
	detail, _ := protocol.Marshal([]string{p.id, answer}) // strings
	return p.session, evaluate(fmt.Sprintf("dispatchEvent(new CustomEvent(%q, {detail: %s}))", channel, detail))
}

func evaluate(expression string) protocol.Command {
	return protocol.Bind(runtime.Evaluate, runtime.EvaluateParams{Expression: expression, Silent: new(true)})
}

// called takes the script's news. It runs among the page's own code, so none of its text is passed on.
func (t *Tracker) called(session string, e *event) *Prompt {
	var call struct {
		ID          string   `json:"id"`
		Type        string   `json:"type"`
		Permissions []string `json:"permissions"`
		Held        bool     `json:"held"`
	}
	if e.Name != channel || len(e.Payload) > 500 || protocol.Unmarshal([]byte(e.Payload), &call) != nil {
		return nil
	}
	p := &Prompt{Type: call.Type, id: call.ID, session: session}
	switch call.Type {
	case Print:
		p.Subject, p.Page = "The page waits until the print dialog is closed (pdf prints without one)", true
	case Passkey:
		p.Subject = "The site asks for a passkey"
	case Permission:
		p.Permissions = slices.DeleteFunc(call.Permissions, func(name string) bool { return !slices.Contains(permissionNames, name) })
		p.Subject, p.Held = permissionSubject(p.Permissions), call.Held
	default:
		t.end(call.ID)
		return nil
	}
	return t.add(p)
}
