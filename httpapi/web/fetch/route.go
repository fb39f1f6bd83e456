package fetch

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/espai/espai/internal/fault"
)

// connectTimeout is how long an address has to connect while there are others to try.
const connectTimeout = 3 * time.Second

// route dials the hops of one fetch.
type route struct {
	client     *Client
	wentPublic atomic.Bool
}

// dial looks a name up once, and connects to the very addresses that it has judged.
func (r *route) dial(ctx context.Context, address string) (net.Conn, error) {
	host, portText, err := net.SplitHostPort(address)
	if err != nil {
		return nil, err
	}
	port, err := strconv.ParseUint(portText, 10, 16)
	if err != nil {
		return nil, fmt.Errorf("there is no port %s", clip(portText))
	}
	found, err := r.resolve(ctx, host)
	if err != nil {
		return nil, err
	}
	var allowed []netip.Addr
	for _, addr := range found {
		if refusal := r.judge(host, addr); refusal != nil {
			err = refusal
		} else {
			allowed = append(allowed, addr.Unmap())
		}
	}
	// A missing IPv4 route fails at once, where broken IPv6 tends to hang.
	slices.SortStableFunc(allowed, func(a, b netip.Addr) int { return cmp.Compare(a.BitLen(), b.BitLen()) })
	for i, addr := range allowed {
		var conn net.Conn
		if conn, err = r.connect(ctx, netip.AddrPortFrom(addr, uint16(port)), i == len(allowed)-1); err == nil {
			if reachOf(addr) == public {
				r.wentPublic.Store(true)
			}
			return conn, nil
		}
	}
	return nil, cmp.Or(err, fmt.Errorf("%s has no address", clip(host)))
}

func (r *route) resolve(ctx context.Context, host string) ([]netip.Addr, error) {
	if addr, err := netip.ParseAddr(host); err == nil {
		return []netip.Addr{addr}, nil
	}
	if r.client.Resolve != nil {
		return r.client.Resolve(ctx, host)
	}
	return net.DefaultResolver.LookupNetIP(ctx, "ip", host)
}

func (r *route) judge(host string, addr netip.Addr) error {
	var why string
	switch reach := reachOf(addr); {
	case reach == forbidden:
		why = "a link-local, multicast or cloud metadata address, which is never fetched"
	case reach == private && r.client.PublicOnly:
		why = "a private address, and only public ones are allowed"
	case reach == private && r.wentPublic.Load():
		why = "a private address, to which a public site may not redirect"
	default:
		return nil
	}
	if host != addr.String() {
		why = fmt.Sprintf("at %s, %s", addr.Unmap(), why)
	}
	return fault.RestrictedPage.Errorf("%s is %s; nothing was sent to it", clip(host), why)
}

func (r *route) connect(ctx context.Context, address netip.AddrPort, isLast bool) (net.Conn, error) {
	if !isLast {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, connectTimeout)
		defer cancel()
	}
	if r.client.Dial != nil {
		return r.client.Dial(ctx, address)
	}
	return new(net.Dialer).DialContext(ctx, "tcp", address.String())
}
