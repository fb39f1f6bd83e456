package browser

import (
	"context"
	"encoding/json"

	"github.com/espai/espai/browser/console"
	"github.com/espai/espai/internal/fault"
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

// DecodeResponse decodes the JSON body of a captured response into out, as encoding/json does. Nothing in it is masked.
// id is from [Result.Requests], [Waited.Request] or the log.
func (t *Tab) DecodeResponse(ctx context.Context, id int, out any) error {
	body, err := session.Read(ctx, t.conn, session.NeedsSession, func(ctx context.Context) ([]byte, error) {
		body, _, err := t.conn.Network.Raw(ctx, id)
		return body, err
	})
	if err != nil {
		return err
	}
	if err := json.Unmarshal(body, out); err != nil {
		return fault.BadValue.Errorf("the body of request %d does not fit: %w", id, err)
	}
	return nil
}
