// Package link holds what every transport needs around its connection to a
// browser: the table of pending calls, ordered writes, the listener, and the end.
package link

import (
	"errors"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/fault"
)

const (
	// MaxMessage is the longest command or reply. It is native messaging's
	// limit, and holds on every transport so that they behave alike.
	MaxMessage = 64 << 20
	maxQueued  = 4 * MaxMessage
	// closeGrace is how long Close waits for I/O that closing does not interrupt, as on stdin.
	closeGrace = time.Second
	// holdLimit is how long an unhurried message waits for company.
	holdLimit = 5 * time.Millisecond
)

// Conn carries whole messages. Read and Write each have one caller; Close interrupts both.
type Conn interface {
	// Read returns the next message in a buffer of its own.
	Read() ([]byte, error)
	Write(message []byte) error
	Close() error
}

// Link is one connection to a browser. Its methods are safe for concurrent use.
type Link struct {
	conn    Conn
	wake    chan struct{} // there is something to write
	done    chan struct{}
	stopped chan struct{} // both goroutines have returned

	mu       sync.Mutex
	err      error // why the link ended
	lastID   int64
	pending  map[int64]*call
	children map[string]Session // each child session's parent
	queue    [][]byte
	queued   int // bytes not yet written

	emitting sync.Mutex
	listener func(transport.Event)
	state    transport.Event // Paused or Ended, which a late listener must still learn
}

// New returns a link that does nothing until Start.
func New(conn Conn) *Link {
	return &Link{
		conn:     conn,
		wake:     make(chan struct{}, 1),
		done:     make(chan struct{}),
		stopped:  make(chan struct{}),
		pending:  map[int64]*call{},
		children: map[string]Session{},
	}
}

// Start passes each message to receive, which calls Reply or Emit. An error from it ends the link.
func (l *Link) Start(receive func(message []byte) error) {
	go func() {
		defer close(l.stopped)
		var writer sync.WaitGroup
		writer.Go(func() { l.end(l.write()) })
		l.end(l.read(receive))
		writer.Wait()
	}()
}

// Listen implements transport.Transport. A listener that comes after a pause or the end is told of it.
func (l *Link) Listen(handle func(transport.Event)) {
	l.emitting.Lock()
	defer l.emitting.Unlock()
	l.listener = handle
	if l.state != nil && handle != nil {
		handle(l.state)
	}
}

// Emit delivers an event, and fails the commands of any session that it ends.
func (l *Link) Emit(event transport.Event) {
	l.emitting.Lock()
	defer l.emitting.Unlock()
	switch l.state.(type) {
	case transport.Ended:
		return
	case transport.Paused:
		if event == (transport.Paused{Paused: false}) {
			l.state = nil
		}
	}
	if event == (transport.Paused{Paused: true}) || event == (transport.Ended{}) {
		l.state = event
	}
	// A listener may use a new session at once, and hears of a session's end before its commands fail.
	l.noteAttached(event)
	if l.listener != nil {
		l.listener(event)
	}
	l.noteEnded(event)
}

// Done is closed when the link has ended.
func (l *Link) Done() <-chan struct{} { return l.done }

// Err returns why the link ended, as a fault.BrowserGone, or nil while it lasts.
func (l *Link) Err() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.err
}

// Close implements transport.Transport.
func (l *Link) Close() error {
	l.end(errors.New("it was closed"))
	<-l.done
	select {
	case <-l.stopped:
	case <-time.After(closeGrace):
	}
	return nil
}

// enqueue needs l.mu. A nil message ends the link.
func (l *Link) enqueue(message []byte) {
	l.queue = append(l.queue, message)
	l.queued += len(message)
	l.wakeWriter()
}

// hold is enqueue for a message that may wait for the next.
func (l *Link) hold(message []byte) {
	if len(l.queue) == 0 {
		time.AfterFunc(holdLimit, l.wakeWriter)
	}
	l.queue = append(l.queue, message)
	l.queued += len(message)
}

func (l *Link) wakeWriter() {
	select {
	case l.wake <- struct{}{}:
	default:
	}
}

func (l *Link) read(receive func([]byte) error) error {
	for {
		message, err := l.conn.Read()
		if errors.Is(err, io.EOF) {
			return errors.New("the browser closed it")
		}
		if err == nil {
			err = receive(message)
		}
		if err != nil {
			return err
		}
	}
}

// Joiner is a Conn whose other end takes several messages as one, which is cheaper.
type Joiner interface {
	Join(messages [][]byte) []byte
}

const maxJoined = 512 << 10

// write has a goroutine of its own because a write to a pipe cannot be given
// up halfway, and callers must get their deadline even from a frozen browser.
func (l *Link) write() error {
	for {
		select {
		case <-l.wake:
		case <-l.done:
			return nil
		}
		l.mu.Lock()
		batch := l.queue
		l.queue = nil
		l.mu.Unlock()
		last := slices.IndexFunc(batch, func(message []byte) bool { return message == nil })
		if last >= 0 {
			batch = batch[:last]
		}
		written := 0
		for _, message := range batch {
			written += len(message)
		}
		if joiner, ok := l.conn.(Joiner); ok && len(batch) > 1 && written <= maxJoined {
			batch = [][]byte{joiner.Join(batch)}
		}
		for _, message := range batch {
			if err := l.conn.Write(message); err != nil {
				return err
			}
		}
		if last >= 0 {
			return errors.New("it was closed")
		}
		l.mu.Lock()
		l.queued -= written
		l.mu.Unlock()
	}
}

func (l *Link) end(cause error) {
	l.mu.Lock()
	if l.err != nil {
		l.mu.Unlock()
		return
	}
	// The cause is text only: it must not make the error match another kind.
	err := fault.BrowserGone.Errorf("the link to the browser has ended (%s): start the browser and connect again", cause.Error())
	l.err, l.queue = err, nil
	l.mu.Unlock()

	_ = l.conn.Close() // nothing more is wanted of it
	l.Emit(transport.Ended{})
	l.fail(err, func(Session) bool { return true })
	close(l.done)
}
