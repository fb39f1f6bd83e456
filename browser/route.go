package browser

import (
	"context"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/netcap"
)

// Route blocks, mocks or adds headers to requests of the tab, its frames and its workers, until it is
// released. Headers with no URL are for the tab's own origin. While a tab has routes, it bypasses the
// cache and service workers.
func (o Overrides) Route(ctx context.Context, route netcap.Route) (netcap.RouteInfo, error) {
	t := o.tab
	return changing(ctx, t, func(ctx context.Context) (added netcap.RouteInfo, err error) {
		if route.Action == netcap.AddHeaders {
			if route.URL, err = Origin(ctx, t, route.URL); err != nil {
				return added, err
			}
		}
		err = t.reroute(ctx, func() (err error) {
			if added, err = t.router.Add(route); route.Action == netcap.AddHeaders {
				for name := range added.Headers {
					t.network.MaskHeader(name)
				}
			}
			return err
		})
		if err != nil && added.ID != 0 {
			_ = t.reroute(ctx, func() error { t.router.Remove(added.ID); return nil }) // it is sent whatever has become of ctx
		}
		return added, err
	})
}

// Unroute removes the route with this id, or all for 0, and returns how many.
func (o Overrides) Unroute(ctx context.Context, id int) (int, error) {
	t := o.tab
	return changing(ctx, t, func(ctx context.Context) (removed int, err error) {
		err = t.reroute(ctx, func() error {
			if removed = t.router.Remove(id); removed == 0 && id != 0 {
				return fault.NoMatch.Errorf("the tab has no route %d; routes lists those that it has", id)
			}
			return nil
		})
		return removed, err
	})
}

// Routes lists the tab's routes: see [netcap.Router.Routes].
func (o Overrides) Routes(secrets bool) []netcap.RouteInfo { return o.tab.router.Routes(secrets) }

func (t *Tab) reroute(ctx context.Context, change func() error) error {
	return t.stand(ctx, change, func(ctx context.Context, s *session) func() error { return s.route(ctx) })
}

// route leaves a service worker alone, since it also makes the requests of the user's other tabs.
func (s *session) route(ctx context.Context) (wait func() error) {
	if s.shared {
		return nothingSent
	}
	return s.tab.router.Enable(ctx, s)
}
