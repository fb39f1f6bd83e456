package browser

import (
	"context"

	"github.com/espai/espai/browser/emulation"
	"github.com/espai/espai/browser/tracing"
	"github.com/espai/espai/internal/override"
	"github.com/espai/espai/netcap"
)

// Limits on a tab's init scripts.
const (
	MaxInitScripts     = override.MaxInitScripts
	MaxInitScriptBytes = override.MaxInitScriptBytes // of each
)

// Overrides change how a tab behaves, in its frames and workers too: routes, emulation,
// init scripts and a trace. They last until they are removed, or [Tab.Release] ends them all.
type Overrides struct{ set *override.Set }

// Overrides returns the tab's overrides.
func (t *Tab) Overrides() Overrides { return Overrides{t.overrides} }

// Any reports whether [Tab.Release] would end any override.
func (o Overrides) Any() bool {
	return o.set.Any()
}

// Emulated is what a tab emulates.
type Emulated struct {
	emulation.Settings
	// Notes say what reaches beyond the tab, and what the page still lacks.
	Notes []string `json:"notes,omitempty"`
}

// Emulate edits what the tab emulates, in its frames and workers too, until it is released.
// change gets a copy of the present settings; nil only reads them. Permissions with no Origin
// are for the tab's own. If any setting is refused, all stay as they were.
func (o Overrides) Emulate(ctx context.Context, change func(*emulation.Settings)) (*Emulated, error) {
	settings, notes, err := o.set.Emulate(ctx, change)
	if err != nil {
		return nil, err
	}
	return &Emulated{settings, notes}, nil
}

// Route blocks, mocks or adds headers to requests of the tab, its frames and its workers, until it is
// released. Headers with no URL are for the tab's own origin. While a tab has routes, it bypasses the
// cache and service workers.
func (o Overrides) Route(ctx context.Context, route netcap.Route) (netcap.RouteInfo, error) {
	return o.set.Route(ctx, route)
}

// Unroute removes the route with this id, or all for 0, and returns how many.
func (o Overrides) Unroute(ctx context.Context, id int) (int, error) {
	return o.set.Unroute(ctx, id)
}

// Routes lists the tab's routes: see [netcap.Router.Routes].
func (o Overrides) Routes(secrets bool) []netcap.RouteInfo { return o.set.Routes(secrets) }

// InitScriptOptions configure [Overrides.AddInitScript].
type InitScriptOptions struct {
	// Now also runs the script in the documents and workers that are there already.
	Now bool
}

// AddInitScript runs source before the page's own scripts, in each new document and
// dedicated worker of the tab, until that is released, or goes to another origin other than
// by an action, as when the user takes it there. It returns the script's id.
// The script is a block: what it declares with let, const or class is its own.
func (o Overrides) AddInitScript(ctx context.Context, source string, options *InitScriptOptions) (int, error) {
	return o.set.AddInitScript(ctx, source, options != nil && options.Now)
}

// RemoveInitScript removes the script with this id, or all for 0, and returns how many. What they have done stays.
func (o Overrides) RemoveInitScript(ctx context.Context, id int) (int, error) {
	return o.set.RemoveInitScript(ctx, id)
}

// StartTrace is [tracing.Start], and counts as an override until [Overrides.StopTrace].
func (o Overrides) StartTrace(ctx context.Context, categories ...string) error {
	return o.set.StartTrace(ctx, categories...)
}

// StopTrace is [tracing.Stop].
func (o Overrides) StopTrace(ctx context.Context) (*tracing.Trace, error) {
	return o.set.StopTrace(ctx)
}
