package guard

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"sync/atomic"
	"time"
)

// maxLookups bounds what callers, of any user, can make the host do at once: a look-up may start a process.
const maxLookups = 4

var errNoSocket = errors.New("no process on this machine holds the connection open")

// lookup reports whether this process's user owns the client's end of a connection.
type lookup func(client, server netip.AddrPort) (bool, error)

func (look lookup) selfTest(ctx context.Context) error {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp4", "127.0.0.1:0")
	if err != nil {
		return err
	}
	defer listener.Close()
	dialer := net.Dialer{Timeout: 5 * time.Second}
	conn, err := dialer.DialContext(ctx, "tcp4", listener.Addr().String())
	if err != nil {
		return err
	}
	defer conn.Close()
	same, err := look.ask(conn.LocalAddr().String(), conn.RemoteAddr().String())
	if err == nil && !same {
		return errors.New("the look-up takes this process for another user's")
	}
	return err
}

func (look lookup) ask(client, server string) (bool, error) {
	from, fromErr := netip.ParseAddrPort(client)
	to, toErr := netip.ParseAddrPort(server)
	if fromErr != nil || toErr != nil || !from.Addr().Is4() || !to.Addr().Is4() {
		return false, errors.New("the connection is not over IPv4")
	}
	return look(from, to)
}

type verifiedKey struct{}

// ConnContext is for the field of that name in [http.Server]. With it a guard
// looks up a caller's OS user once per connection; without it, once per request.
func ConnContext(ctx context.Context, _ net.Conn) context.Context {
	return context.WithValue(ctx, verifiedKey{}, new(atomic.Bool))
}

func (g *Guard) fromSameUser(r *http.Request, server *net.TCPAddr) (bool, error) {
	vouched, remembers := r.Context().Value(verifiedKey{}).(*atomic.Bool)
	if remembers && vouched.Load() {
		return true, nil
	}
	select {
	case g.lookups <- struct{}{}:
		defer func() { <-g.lookups }()
	case <-r.Context().Done():
		return false, context.Cause(r.Context())
	}
	same, err := g.sameUser.ask(r.RemoteAddr, server.String())
	if remembers {
		vouched.Store(same && err == nil)
	}
	return same, err
}
