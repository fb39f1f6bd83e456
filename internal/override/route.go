package override

import (
	"context"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/session"
	"github.com/espai/espai/netcap"
)

// Route adds a route. Headers with no URL are for the tab's own origin.
func (o *Set) Route(ctx context.Context, route netcap.Route) (netcap.RouteInfo, error) {
	return change(ctx, o, func(ctx context.Context) (added netcap.RouteInfo, err error) {
		if route.Action == netcap.AddHeaders {
			if route.URL, err = o.tab.Origin(ctx, route.URL); err != nil {
				return added, err
			}
		}
		err = o.reroute(ctx, func() (err error) {
			if added, err = o.router.Add(route); route.Action == netcap.AddHeaders {
				for name := range added.Headers {
					o.tab.Network.MaskHeader(name)
				}
			}
			return err
		})
		if err != nil && added.ID != 0 {
			_ = o.reroute(ctx, func() error { o.router.Remove(added.ID); return nil }) // it is sent whatever has become of ctx
		}
		return added, err
	})
}

// Unroute removes the route with this id, or all for 0, and returns how many.
func (o *Set) Unroute(ctx context.Context, id int) (int, error) {
	return change(ctx, o, func(ctx context.Context) (removed int, err error) {
		err = o.reroute(ctx, func() error {
			if removed = o.router.Remove(id); removed == 0 && id != 0 {
				return fault.NoMatch.Errorf("the tab has no route %d; routes lists those that it has", id)
			}
			return nil
		})
		return removed, err
	})
}

// Routes lists the tab's routes: see [netcap.Router.Routes].
func (o *Set) Routes(secrets bool) []netcap.RouteInfo { return o.router.Routes(secrets) }

// HasRoutes reports whether there are any.
func (o *Set) HasRoutes() bool { return len(o.router.Routes(false)) > 0 }

// Observe implements [session.Overrides].
func (o *Set) Observe(s *session.Session, method string, params []byte) {
	o.router.Feed().Observe(s, method, params)
}

func (o *Set) reroute(ctx context.Context, record func() error) error {
	return o.apply(ctx, record, o.enableRoutes)
}

// enableRoutes leaves a service worker alone, since it also makes the requests of the user's other tabs.
func (o *Set) enableRoutes(ctx context.Context, s *session.Session) (wait func() error) {
	if s.Shared {
		return func() error { return nil }
	}
	return o.router.Enable(ctx, s)
}
