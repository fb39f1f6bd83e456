package netcap

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/protocol"
	"github.com/espai/espai/internal/watch"
)

// Router blocks, mocks and adds headers to the requests of every [cdp.Session] that
// it is enabled on: a tab's, and its cross-site frames'. A worker's requests go by
// its frame's session. Its methods are safe for concurrent use.
//
// A paused request is answered as its event arrives, from the routes alone, so it
// never waits for a caller. If the browser does not take the answer, the request is failed.
type Router struct {
	mu    sync.Mutex
	rules []*rule // oldest first
	last  int

	open      context.Context // ends with Close
	close     context.CancelFunc
	answering sync.WaitGroup
}

type rule struct {
	Route
	id, hits int
}

func (r *rule) spent() bool { return r.Times > 0 && r.hits >= r.Times }

// NewRouter returns a router with no routes.
func NewRouter() *Router {
	r := &Router{}
	r.open, r.close = context.WithCancel(context.Background())
	return r
}

// Close stops answering, and waits for the answers that are on their way. End its sessions first.
func (r *Router) Close() {
	r.mu.Lock()
	r.close()
	r.mu.Unlock()
	r.answering.Wait()
}

// Add adds a route. It holds on a session from the next [Router.Enable].
func (r *Router) Add(route Route) (RouteInfo, error) {
	route, err := route.checked()
	if err != nil {
		return RouteInfo{}, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	size := len(route.Body)
	for _, rule := range r.rules {
		size += len(rule.Body)
	}
	if len(r.rules) == MaxRoutes || size > MaxMockBytes {
		return RouteInfo{}, fault.TooLarge.Errorf("a tab has at most %d routes, with %d MiB of bodies; remove some first", MaxRoutes, MaxMockBytes>>20)
	}
	r.last++
	added := &rule{Route: route, id: r.last}
	r.rules = append(r.rules, added)
	return added.info(false), nil
}

// Remove removes the route with this id, or all for 0, and returns how many.
func (r *Router) Remove(id int) int {
	r.mu.Lock()
	defer r.mu.Unlock()
	before := len(r.rules)
	r.rules = slices.DeleteFunc(r.rules, func(rule *rule) bool { return id == 0 || rule.id == id })
	return before - len(r.rules)
}

// Routes lists the routes, oldest first. The values of added headers are masked unless secrets is set.
func (r *Router) Routes(secrets bool) []RouteInfo {
	r.mu.Lock()
	defer r.mu.Unlock()
	routes := make([]RouteInfo, len(r.rules))
	for i, rule := range r.rules {
		routes[i] = rule.info(secrets)
	}
	return routes
}

// Watch answers the paused requests of s until stop is called or the session ends, and enables the routes on it.
func (r *Router) Watch(ctx context.Context, s cdp.Session) (stop func(), err error) {
	unwatch := watch.Start(s, r.Feed(), fetch.RequestPaused.Method, fetch.AuthRequired.Method)
	stop = func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), pageTimeout)
		defer cancel()
		_ = intercept(ctx, s, nil)() // a session that has ended pauses nothing
		unwatch()
	}
	if err := r.Enable(ctx, s)(); err != nil {
		stop()
		return nil, err
	}
	return stop, nil
}

// Enable makes s pause the requests that the routes may match, and no others: call it after
// each change. The session must have its Network domain enabled, and be watched: see [Router.Watch].
func (r *Router) Enable(ctx context.Context, s cdp.Session) (wait func() error) {
	patterns := map[string]bool{}
	r.mu.Lock()
	for _, rule := range r.rules {
		patterns[rule.pattern()] = true
	}
	r.mu.Unlock()
	return intercept(ctx, s, slices.Sorted(maps.Keys(patterns)))
}

func intercept(ctx context.Context, s cdp.Session, patterns []string) (wait func() error) {
	command, on := protocol.Bind(fetch.Disable, cdp.Empty{}), len(patterns) > 0 // which lets paused requests go on
	if on {
		list := make([]*fetch.RequestPattern, len(patterns))
		for i, pattern := range patterns {
			list[i] = &fetch.RequestPattern{URLPattern: pattern}
		}
		command = protocol.Bind(fetch.Enable, fetch.EnableParams{Patterns: list, HandleAuthRequests: new(true)})
	}
	// A cache or a service worker would answer before a route could.
	return protocol.StartAll(ctx, s,
		protocol.Bind(network.SetCacheDisabled, network.SetCacheDisabledParams{CacheDisabled: on}),
		protocol.Bind(network.SetBypassServiceWorker, network.SetBypassServiceWorkerParams{Bypass: on}),
		command)
}

// Forget does nothing: a router keeps nothing of a session.
func (r routerFeed) Forget(cdp.Session) {}
