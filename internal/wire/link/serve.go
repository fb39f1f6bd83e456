package link

import (
	"context"
	"errors"
	"sync"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/fault"
)

// maxTasks is how many of one client's calls may be unanswered.
const maxTasks = 10_000

var errBusy = fault.TooLarge.Errorf("%d calls are still unanswered: nothing was sent; wait for some", maxTasks)

// Client is the serving end of a connection, to a program that calls a transport through it.
type Client struct {
	link  *Link
	slots chan struct{}

	mu    sync.Mutex
	left  bool
	tasks sync.WaitGroup
}

// NewClient returns a client that does nothing until Serve.
func NewClient(conn Conn) *Client {
	return &Client{link: New(conn), slots: make(chan struct{}, maxTasks)}
}

// Serve passes each message to receive until the connection or ctx ends. Then it
// ends the context that receive was given, and waits for what Go started.
func (c *Client) Serve(ctx context.Context, receive func(ctx context.Context, message []byte) error) {
	ctx, cancel := context.WithCancel(ctx)
	c.link.Start(func(message []byte) error { return receive(ctx, message) })
	select {
	case <-c.link.Done():
	case <-ctx.Done():
	}
	_ = c.link.Close() // it never fails
	c.mu.Lock()
	c.left = true
	c.mu.Unlock()
	cancel()
	c.tasks.Wait()
}

// Post queues a message, and never blocks. A client that has fallen too far behind
// is cut off, since it could not trust what it saw after a gap.
func (c *Client) Post(message []byte) {
	l := c.link
	l.mu.Lock()
	full := l.queued+len(message) > maxQueued
	if l.err == nil && !full {
		l.enqueue(message)
	}
	l.mu.Unlock()
	if full {
		l.end(errors.New("the client stopped reading"))
	}
}

// HangUp ends the connection after what has been posted.
func (c *Client) HangUp() { c.Post(nil) }

// Go runs a task of the client's, unless it has too many or has left.
func (c *Client) Go(task func()) error {
	return c.start(func() func() { return task })
}

// Forward sends a command at once, and calls reply as [SendInOrder] does. It fails as Go does.
func (c *Client) Forward(ctx context.Context, t transport.Transport, command transport.Command, reply func([]byte, error)) error {
	return c.start(func() func() { return SendInOrder(ctx, t, command, reply) })
}

// start calls begin now, if there is room, and the task that it returns in a goroutine.
func (c *Client) start(begin func() (task func())) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.left {
		return c.link.Err()
	}
	select {
	case c.slots <- struct{}{}:
	default:
		return errBusy
	}
	task := begin()
	c.tasks.Go(func() {
		defer func() { <-c.slots }()
		task()
	})
	return nil
}

type repliedKey struct{}

// SendInOrder sends a command, and calls reply once with its outcome. If t is on a
// Link, that is before any later event is delivered, which DevTools clients rely
// on; so reply must not block. The caller must call wait, which returns after reply.
func SendInOrder(ctx context.Context, t transport.Transport, command transport.Command, reply func([]byte, error)) (wait func()) {
	var once sync.Once
	replied := func(result []byte, err error) { once.Do(func() { reply(result, err) }) }
	outcome := t.Send(context.WithValue(ctx, repliedKey{}, replied), command)
	return func() { replied(outcome()) }
}
