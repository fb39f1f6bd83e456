package browser

import (
	"context"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/lease"
)

// Lease is another driver's way to a Browser's tabs. It is a transport, so it can
// carry a second engine or an outside DevTools client.
//
// It holds each tab that it opens or attaches to, until it detaches or is closed.
// The Browser and other leases then get [ErrLeased] there. It sees every tab open,
// move and close, but gets protocol events only from those that it holds.
//
// Attach takes a tab from the Browser, once any dialog that it has seen is answered. Send never blocks.
// Close gives every tab back, with no debugger session, and closes none.
type Lease struct {
	transport.Transport
	browser *Browser
}

// Lease returns a lease that holds no tab yet. The caller must close it.
func (b *Browser) Lease() (*Lease, error) {
	if err := b.rawRefusal(); err != nil {
		return nil, err
	}
	return &Lease{b.leases.Open(), b}, nil
}

// Leased reports whether a lease holds the tab.
func (b *Browser) Leased(id TabID) bool { return b.leases.Leased(id) }

// lender is a Browser as a [lease.Engine].
type lender struct{ *Browser }

func (b lender) HandOver(ctx context.Context, id TabID) error {
	if t := b.lookup(id); t != nil {
		err := t.conn.HandOver(ctx, lease.ErrLeased(id), func() error {
			defer b.taps.Notify(id, "leased")
			return b.link.Do(ctx, id, transport.Detach)
		})
		if err != nil {
			return err
		}
	}
	b.show("lease", "another program took a tab", nil)
	return nil
}
