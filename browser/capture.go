package browser

import (
	"context"

	"github.com/espai/espai/browser/console"
	"github.com/espai/espai/internal/session"
	"github.com/espai/espai/netcap"
)

// Network returns the log of the tab's requests, which begins when espai first attaches.
func (t *Tab) Network(ctx context.Context) (*netcap.Log, error) {
	return session.Read(ctx, t.conn, session.NeedsSession, func(context.Context) (*netcap.Log, error) { return t.conn.Network, nil })
}

// Console lists what the tab, its frames and its workers have logged. The first
// call gets the current page's last 1,000 lines; from then on lines outlive navigation.
func (t *Tab) Console(ctx context.Context, query *console.Query) (*console.Listing, error) {
	return session.Read(ctx, t.conn, session.NeedsSession, func(ctx context.Context) (*console.Listing, error) {
		t.conn.FlushConsole(ctx)
		return t.conn.Console.List(ctx, query)
	})
}
