package host

import (
	"context"
	"errors"
	"net"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/espai/espai/httpapi/guard"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/status"
)

const (
	// maxConnections are served at once. A request on one more gets 413.
	maxConnections = 512
	// maxRefusing is how many more are accepted only to get a refusal. Any further one is closed unread.
	maxRefusing = 64
	// A client must take each writePart of a reply within writeLimit.
	writePart  = 256 << 10
	writeLimit = 30 * time.Second
)

// limitedListener counts its connections. It goes on accepting past the limit,
// since a client that is left in the system's backlog would hang.
type limitedListener struct {
	net.Listener
	served, refusing atomic.Int64
}

func (l *limitedListener) Accept() (net.Conn, error) {
	for {
		conn, err := l.Listener.Accept()
		if err != nil {
			return nil, err
		}
		count, excess := &l.served, l.served.Load() >= maxConnections
		if excess {
			if count = &l.refusing; count.Load() >= maxRefusing {
				_ = conn.Close()
				continue
			}
		}
		count.Add(1)
		return &limitedConn{Conn: conn, excess: excess, uncount: sync.OnceFunc(func() { count.Add(-1) })}, nil
	}
}

type limitedConn struct {
	net.Conn
	excess   bool
	hijacked atomic.Bool
	uncount  func()
}

func (c *limitedConn) Write(data []byte) (written int, err error) {
	if c.hijacked.Load() {
		return c.Conn.Write(data)
	}
	for part := range slices.Chunk(data, writePart) {
		_ = c.SetWriteDeadline(time.Now().Add(writeLimit)) // if that fails, so does the write
		n, err := c.Conn.Write(part)
		if written += n; err != nil {
			return written, err
		}
	}
	return written, nil
}

// CloseWrite lets net/http deliver a refusal to a client that is still sending.
func (c *limitedConn) CloseWrite() error {
	if tcp, ok := c.Conn.(*net.TCPConn); ok {
		return tcp.CloseWrite()
	}
	return errors.ErrUnsupported
}

func (c *limitedConn) Close() error {
	c.uncount()
	return c.Conn.Close()
}

// exemptHijacked leaves a WebSocket's pace to its handler: its client may be stopped at a breakpoint.
func exemptHijacked(conn net.Conn, state http.ConnState) {
	if c, ok := conn.(*limitedConn); ok && state == http.StateHijacked {
		c.hijacked.Store(true)
	}
}

type excessKey struct{}

func connContext(ctx context.Context, conn net.Conn) context.Context {
	if c, ok := conn.(*limitedConn); ok && c.excess {
		return context.WithValue(ctx, excessKey{}, true)
	}
	return guard.ConnContext(ctx, conn)
}

func refuseExcess(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Context().Value(excessKey{}) == nil {
			next.ServeHTTP(w, r)
			return
		}
		w.Header().Set("Connection", "close")
		status.Write(w, fault.TooLarge.Errorf("the host has %d connections open already; nothing was done. Close some, and try again", maxConnections))
	})
}
