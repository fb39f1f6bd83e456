package session

import (
	"context"
	"slices"
	"sync"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/runtime"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/async"
	"github.com/espai/espai/internal/protocol"
	"github.com/espai/espai/internal/script"
)

// subscriptionBuffer is how far a subscriber may fall behind before its channel is closed.
const subscriptionBuffer = 4096

// Session is the debugger session of a tab, or of one of its cross-site frames or
// workers. It is a cdp.Session that neither attaches nor wakes.
type Session struct {
	ID     string // empty for the tab's own
	Parent *Session
	Frame  string // the frame's id, if it is a cross-site frame's
	Shared bool   // it is a service worker's, which the site's other tabs use too

	tab       *Tab
	switching async.Mutex // held while the Runtime domain is switched on or off

	mu          sync.Mutex
	worlds      map[string]script.World // the extension's content-script worlds, by frame
	subscribers map[string][]chan jsonv2.Value
}

func newSession(t *Tab, id string, parent *Session) *Session {
	return &Session{tab: t, ID: id, Parent: parent, worlds: map[string]script.World{}, subscribers: map[string][]chan jsonv2.Value{}}
}

// HasPage reports whether the session is a tab's or a frame's, and not a worker's.
func (s *Session) HasPage() bool { return s.Parent == nil || s.Frame != "" }

// Start implements protocol.Pipeliner.
func (s *Session) Start(ctx context.Context, method string, params any) func(result any) error {
	command := transport.Command{Tab: s.tab.ID, Session: s.ID, Method: method}
	if params != nil {
		var err error
		if command.Params, err = protocol.Marshal(params); err != nil {
			return func(any) error { return err }
		}
	}
	generation := s.tab.Generation()
	wait := s.tab.Transport.Send(ctx, command)
	return func(result any) error {
		reply, err := wait()
		if shutOut(err) {
			if s.tab.Generation() == generation {
				s.tab.Detached(ErrDetached)
			}
			return ErrDetached
		}
		if err != nil || result == nil {
			return err
		}
		return protocol.Unmarshal(reply, result)
	}
}

// Call implements cdp.Session.
func (s *Session) Call(ctx context.Context, method string, params, result any) error {
	return s.Start(ctx, method, params)(result)
}

// Post sends a command whose reply nobody waits for, whatever becomes of the caller. Later commands run after it.
func Post[P, R any](s *Session, command cdp.Command[P, R], params P) {
	s.Start(s.tab.Host.Tasks.Context(), command.Method, params)
}

// Flush sends a trivial command. wait returns once the page or worker has run all that was sent before.
func (s *Session) Flush(ctx context.Context) (wait func() error) {
	reply := s.Start(ctx, runtime.Evaluate.Method, runtime.EvaluateParams{Expression: "0"})
	return func() error { return reply(nil) }
}

// Subscribe implements cdp.Session.
func (s *Session) Subscribe(method string) (<-chan jsonv2.Value, func()) {
	events := make(chan jsonv2.Value, subscriptionBuffer)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.subscribers[method] = append(s.subscribers[method], events)
	return events, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.unsubscribe(method, events)
	}
}

// unsubscribe needs s.mu.
func (s *Session) unsubscribe(method string, events chan jsonv2.Value) {
	if i := slices.Index(s.subscribers[method], events); i >= 0 {
		s.subscribers[method] = slices.Concat(s.subscribers[method][:i], s.subscribers[method][i+1:])
		close(events)
	}
}

func (s *Session) publish(method string, params []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	subscribers := s.subscribers[method]
	if len(subscribers) == 0 {
		return
	}
	// Half an emoji would end a cdp.Events loop for good.
	event := jsonv2.Value(slices.Clone(params))
	_ = event.Format(jsonv2.AllowInvalidUTF8(true)) // what does not parse is the subscriber's to report
	for _, events := range subscribers {
		select {
		case events <- event:
		default:
			s.unsubscribe(method, events)
		}
	}
}

// ended tells everything that holds on to the session.
func (s *Session) ended() {
	s.tab.Network.Feed().Forget(s)
	s.tab.Console.Forget(s)
	s.tab.Page.RemoveFrame(s.Frame, s)
	s.mu.Lock()
	defer s.mu.Unlock()
	clear(s.worlds)
	for method, subscribers := range s.subscribers {
		for _, events := range subscribers {
			s.unsubscribe(method, events)
		}
	}
}

func (s *Session) hasSubscribers() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, subscribers := range s.subscribers {
		if len(subscribers) > 0 {
			return true
		}
	}
	return false
}
