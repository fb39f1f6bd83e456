package browser

import (
	"context"
	"slices"
	"sync"

	"github.com/chromedp/cdproto/cdp/jsonv2"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/protocol"
	"github.com/espai/espai/snapshot"
)

// subscriptionBuffer is how far a subscriber may fall behind before its channel is closed.
const subscriptionBuffer = 4096

// session is the debugger session of a tab, or of one of its cross-site frames or
// workers. It is a cdp.Session that neither attaches nor wakes.
type session struct {
	tab    *Tab
	id     string // empty for the tab's own
	parent *session
	frame  string // the frame's id, if it is a cross-site frame's
	shared bool   // it is a service worker's, which the site's other tabs use too

	scripts map[int]func() (string, error) // the browser's names for the init scripts; the tab's lock guards it

	runtimeTurn chan struct{} // held while the Runtime domain is switched on or off

	mu          sync.Mutex
	worlds      map[string]snapshot.World // the extension's content-script worlds, by frame
	subscribers map[string][]chan jsonv2.Value
}

func newSession(t *Tab, id string, parent *session) *session {
	return &session{
		tab: t, id: id, parent: parent, runtimeTurn: make(chan struct{}, 1), scripts: map[int]func() (string, error){},
		worlds: map[string]snapshot.World{}, subscribers: map[string][]chan jsonv2.Value{},
	}
}

func (s *session) hasPage() bool { return s.parent == nil || s.frame != "" }

// Start implements protocol.Pipeliner.
func (s *session) Start(ctx context.Context, method string, params any) func(result any) error {
	command := transport.Command{Tab: s.tab.id, Session: s.id, Method: method}
	if params != nil {
		var err error
		if command.Params, err = protocol.Marshal(params); err != nil {
			return func(any) error { return err }
		}
	}
	detaches := s.tab.detaches.Load()
	wait := s.tab.browser.transport.Send(ctx, command)
	return func(result any) error {
		reply, err := wait()
		if shutOut(err) {
			if s.tab.detaches.Load() == detaches {
				s.tab.detached(errDetached)
			}
			return errDetached
		}
		if err != nil || result == nil {
			return err
		}
		return protocol.Unmarshal(reply, result)
	}
}

// Call implements cdp.Session.
func (s *session) Call(ctx context.Context, method string, params, result any) error {
	return s.Start(ctx, method, params)(result)
}

// post sends a command whose reply nobody waits for. Later commands run after it.
func (s *session) post(method string, params protocol.Params) {
	s.Start(s.tab.browser.life, method, params)
}

// Subscribe implements cdp.Session.
func (s *session) Subscribe(method string) (<-chan jsonv2.Value, func()) {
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
func (s *session) unsubscribe(method string, events chan jsonv2.Value) {
	if i := slices.Index(s.subscribers[method], events); i >= 0 {
		s.subscribers[method] = slices.Concat(s.subscribers[method][:i], s.subscribers[method][i+1:])
		close(events)
	}
}

func (s *session) publish(method string, params []byte) {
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
func (s *session) ended() {
	s.tab.network.Forget(s)
	s.tab.console.Forget(s)
	s.tab.page.RemoveFrame(s.frame, s)
	s.mu.Lock()
	defer s.mu.Unlock()
	clear(s.worlds)
	for method, subscribers := range s.subscribers {
		for _, events := range subscribers {
			s.unsubscribe(method, events)
		}
	}
}

func (s *session) hasSubscribers() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, subscribers := range s.subscribers {
		if len(subscribers) > 0 {
			return true
		}
	}
	return false
}
