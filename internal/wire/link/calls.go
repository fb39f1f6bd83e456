package link

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"unicode/utf8"

	"github.com/chromedp/cdproto/target"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/protocol"
)

// Session names a debugger session. The zero value stands for the browser itself.
type Session struct {
	Tab transport.TabID
	ID  string // empty for the tab's own
}

// Wait returns a call's result. It may be called once, or never.
type Wait = func() ([]byte, error)

type call struct {
	session Session
	unwatch func() bool // stops watching the caller's context
	replied func([]byte, error)
	done    chan struct{}
	result  []byte
	err     error
}

var errUnhurried = errors.New("an unhurried command has no reply")

// Failed returns the Wait of a call that was never sent.
func Failed(err error) Wait {
	return func() ([]byte, error) { return nil, err }
}

// CheckParams refuses parameters that would break the message around them,
// which the browser would then drop without an answer.
func CheckParams(method string, params []byte) error {
	if len(params) == 0 || bytes.HasPrefix(bytes.TrimSpace(params), []byte("{")) && json.Valid(params) && utf8.Valid(params) {
		return nil
	}
	return fault.BadRequest.Errorf("the parameters of %s are not a JSON object in UTF-8: nothing was sent", method)
}

// Call queues the message that encode makes for a new id. It never blocks.
// The call fails when ctx, the session or the link ends first.
func (l *Link) Call(ctx context.Context, session Session, encode func(id int64) ([]byte, error)) Wait {
	if ctx.Err() != nil {
		return Failed(context.Cause(ctx))
	}
	id := l.nextID()
	message, err := encode(id)
	if err != nil {
		return Failed(err)
	}
	if len(message) > MaxMessage {
		return Failed(fault.TooLarge.Errorf("the command has %d bytes and the limit is %d: nothing was sent", len(message), MaxMessage))
	}

	l.mu.Lock()
	defer l.mu.Unlock()
	if l.err != nil {
		return Failed(l.err)
	}
	if l.queued+len(message) > maxQueued {
		return Failed(fault.Timeout.Errorf("the browser has yet to read %d bytes of commands: nothing was sent; try again later", l.queued))
	}
	if protocol.IsUnhurried(ctx) {
		l.hold(message)
		return Failed(errUnhurried)
	}
	c := &call{session: session, done: make(chan struct{})}
	c.replied, _ = ctx.Value(repliedKey{}).(func([]byte, error))
	c.unwatch = context.AfterFunc(ctx, func() { l.Reply(id, nil, context.Cause(ctx)) })
	l.pending[id] = c
	l.enqueue(message)
	return func() ([]byte, error) {
		<-c.done
		return c.result, c.err
	}
}

// nextID stays within the 32 bits that the DevTools protocol allows.
func (l *Link) nextID() int64 {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.lastID = l.lastID%(1<<31-1) + 1
	return l.lastID
}

// Reply ends a call, if it is still pending.
func (l *Link) Reply(id int64, result []byte, err error) {
	l.mu.Lock()
	c := l.pending[id]
	delete(l.pending, id)
	l.mu.Unlock()
	if c == nil {
		return
	}
	if c.replied != nil {
		c.replied(result, err)
	}
	c.finish(result, err)
}

// ReplyTooLarge is the error for a reply past MaxMessage.
func ReplyTooLarge() error {
	return fault.TooLarge.Errorf("the command ran, but its reply is past the limit of %d bytes: ask for less at a time", MaxMessage)
}

func (c *call) finish(result []byte, err error) {
	c.unwatch()
	c.result, c.err = result, err
	close(c.done)
}

func (l *Link) fail(err error, matches func(Session) bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for id, c := range l.pending {
		if matches(c.session) {
			delete(l.pending, id)
			c.finish(nil, err)
		}
	}
}

// TabOf returns the tab that a frame's or worker's session belongs to, or 0.
func (l *Link) TabOf(child string) transport.TabID {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.children[child].Tab
}

// EndSession fails the pending commands of a session and of all beneath it.
// The browser answers none of them, and reports the end of the topmost only.
func (l *Link) EndSession(session Session) {
	l.mu.Lock()
	ended := map[Session]bool{session: true}
	for known := 0; known < len(ended); {
		known = len(ended)
		for id, parent := range l.children {
			if ended[parent] {
				ended[Session{parent.Tab, id}] = true
			}
		}
	}
	maps.DeleteFunc(l.children, func(id string, parent Session) bool { return ended[Session{parent.Tab, id}] })
	l.mu.Unlock()
	// The words are chrome.debugger's own for this.
	l.fail(&transport.Error{Message: "Detached while handling command."}, func(s Session) bool { return ended[s] })
}

func (l *Link) noteAttached(event transport.Event) {
	if m, ok := event.(transport.Message); ok && m.Method == target.AttachedToTarget.Method {
		if child := childOf(m); child != "" {
			l.mu.Lock()
			defer l.mu.Unlock()
			l.children[child] = Session{m.Tab, m.Session}
		}
	}
}

func (l *Link) noteEnded(event transport.Event) {
	switch e := event.(type) {
	case transport.Message:
		if e.Method != target.DetachedFromTarget.Method {
			return
		}
		if child := childOf(e); child != "" {
			l.EndSession(Session{e.Tab, child})
		}
	case transport.Detached:
		l.EndSession(Session{Tab: e.Tab})
	case transport.Closed:
		l.EndSession(Session{Tab: e.Tab})
	}
}

func childOf(m transport.Message) string {
	var params struct {
		SessionID string `json:"sessionId"`
	}
	if protocol.Unmarshal(m.Params, &params) != nil {
		return ""
	}
	return params.SessionID
}
