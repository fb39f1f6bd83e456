package netcap

import "github.com/espai/espai/internal/watch"

type (
	logFeed    struct{ *Log }
	routerFeed struct{ *Router }
)

// Feed is for package browser, which routes events itself. Other programs call [Log.Watch].
func (l *Log) Feed() watch.Requests { return logFeed{l} }

// Feed is for package browser, which routes events itself. Other programs call [Router.Watch].
func (r *Router) Feed() watch.Observer { return routerFeed{r} }
