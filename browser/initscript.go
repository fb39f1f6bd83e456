package browser

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/espai/espai/internal/budget"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/protocol"
)

// Limits on a tab's init scripts.
const (
	MaxInitScripts     = 20
	MaxInitScriptBytes = 2 << 20 // of each
)

type initScript struct {
	id     int
	source string
}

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
	t := o.tab
	if len(source) > MaxInitScriptBytes {
		return 0, fault.TooLarge.Errorf("an init script is at most %d MiB; nothing was added", MaxInitScriptBytes>>20)
	}
	if err := t.browser.checkUnlisted("init scripts, which run in every frame,"); err != nil {
		return 0, err
	}
	now := options != nil && options.Now
	return changing(ctx, t, func(ctx context.Context) (int, error) {
		if err := t.checkSyntax(ctx, source); err != nil {
			return 0, err
		}
		script := initScript{source: source}
		err := t.stand(ctx, func() error {
			if len(t.standing.scripts) == MaxInitScripts {
				return fault.TooLarge.Errorf("a tab has at most %d init scripts; remove some first", MaxInitScripts)
			}
			t.bindScripts(ctx)
			t.standing.lastScript++
			script.id = t.standing.lastScript
			t.standing.scripts = append(t.standing.scripts, script)
			return nil
		}, func(ctx context.Context, s *session) func() error {
			s.addScript(script, now)
			return s.caughtUp(ctx)
		})
		return script.id, err
	})
}

// RemoveInitScript removes the script with this id, or all for 0, and returns how many. What they have done stays.
func (o Overrides) RemoveInitScript(ctx context.Context, id int) (int, error) {
	t := o.tab
	return changing(ctx, t, func(ctx context.Context) (removed int, err error) {
		err = t.stand(ctx, func() error {
			before := len(t.standing.scripts)
			t.standing.scripts = slices.DeleteFunc(t.standing.scripts, func(script initScript) bool { return id == 0 || script.id == id })
			if removed = before - len(t.standing.scripts); removed == 0 && id != 0 {
				return fault.NoMatch.Errorf("the tab has no init script %d; leave out the id to remove all", id)
			}
			return nil
		}, func(ctx context.Context, s *session) func() error { return s.removeScripts(ctx, id) })
		return removed, err
	})
}

// checkSyntax defines a function, and never calls it. The browser would take a broken script in silence.
func (t *Tab) checkSyntax(ctx context.Context, source string) error {
	var reply struct {
		Result struct {
			Class       string `json:"className"`
			Description string `json:"description"`
		} `json:"result"`
	}
	err := t.root.Call(ctx, "Runtime.evaluate", protocol.Params{
		"expression": "void function () {\n" + source + "\n}", "throwOnSideEffect": true, "silent": true,
	}, &reply)
	if err == nil && reply.Result.Class != "" {
		return fault.ScriptError.Errorf("the script does not parse, so it was not added: %s", budget.Clip(reply.Result.Description, 1000))
	}
	return err
}

// addScript needs the tab's lock. A service worker gets none, since it would outlive the tab.
func (s *session) addScript(script initScript, now bool) {
	switch {
	case s.hasPage():
		added := s.Start(s.tab.browser.life, "Page.addScriptToEvaluateOnNewDocument", protocol.Params{
			"source": s.tab.standing.site.guard(script.source), "runImmediately": now,
		})
		s.scripts[script.id] = sync.OnceValues(func() (string, error) {
			var reply struct {
				Identifier string `json:"identifier"`
			}
			err := added(&reply)
			return reply.Identifier, err
		})
	case now && !s.shared:
		s.post("Runtime.evaluate", protocol.Params{"expression": script.source, "silent": true})
	}
}

// removeScripts needs the tab's lock. The browser's name for a script comes in a reply, which a frame
// that is stuck has yet to give, so each removal is a task that ends with the session at the latest.
func (s *session) removeScripts(ctx context.Context, id int) (wait func() error) {
	var results []chan error
	for known, identify := range s.scripts {
		if id != 0 && known != id {
			continue
		}
		delete(s.scripts, known)
		result := make(chan error, 1)
		results = append(results, result)
		s.tab.browser.tasks.Go(func() {
			identifier, err := identify()
			if err == nil {
				err = s.Call(s.tab.browser.life, "Page.removeScriptToEvaluateOnNewDocument", protocol.Params{"identifier": identifier}, nil)
			}
			result <- err
		})
	}
	return func() (first error) {
		for _, result := range results {
			select {
			case err := <-result:
				first = cmp.Or(first, err)
			case <-ctx.Done():
				return context.Cause(ctx)
			}
		}
		return first
	}
}

// caughtUp waits until the page or worker has run the commands sent so far.
func (s *session) caughtUp(ctx context.Context) (wait func() error) {
	return protocol.StartAll(ctx, s, protocol.Command{Method: "Runtime.evaluate", Params: protocol.Params{"expression": "0"}})
}
