package override

import (
	"cmp"
	"context"
	"slices"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/espai/espai/internal/budget"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/protocol"
	"github.com/espai/espai/internal/session"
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

// scriptNames are the browser's names for a session's init scripts, each of which comes in a reply.
type scriptNames map[int]func() (page.AddScriptToEvaluateOnNewDocumentResult, error)

// AddInitScript adds a script, and returns its id. With now it also runs in the documents and workers that are there already.
func (o *Set) AddInitScript(ctx context.Context, source string, now bool) (int, error) {
	if len(source) > MaxInitScriptBytes {
		return 0, fault.TooLarge.Errorf("an init script is at most %d MiB; nothing was added", MaxInitScriptBytes>>20)
	}
	if err := o.tab.Host.Sites.CheckUnlisted("init scripts, which run in every frame,"); err != nil {
		return 0, err
	}
	return change(ctx, o, func(ctx context.Context) (int, error) {
		if err := o.checkSyntax(ctx, source); err != nil {
			return 0, err
		}
		script := initScript{source: source}
		err := o.apply(ctx, func() error {
			if len(o.scripts) == MaxInitScripts {
				return fault.TooLarge.Errorf("a tab has at most %d init scripts; remove some first", MaxInitScripts)
			}
			o.bindScripts()
			o.lastScript++
			script.id = o.lastScript
			o.scripts = append(o.scripts, script)
			return nil
		}, func(ctx context.Context, s *session.Session) func() error {
			o.addScript(s, script, now)
			return s.Flush(ctx)
		})
		return script.id, err
	})
}

// RemoveInitScript removes the script with this id, or all for 0, and returns how many. What they have done stays.
func (o *Set) RemoveInitScript(ctx context.Context, id int) (int, error) {
	return change(ctx, o, func(ctx context.Context) (removed int, err error) {
		err = o.apply(ctx, func() error {
			before := len(o.scripts)
			o.scripts = slices.DeleteFunc(o.scripts, func(script initScript) bool { return id == 0 || script.id == id })
			if removed = before - len(o.scripts); removed == 0 && id != 0 {
				return fault.NoMatch.Errorf("the tab has no init script %d; leave out the id to remove all", id)
			}
			return nil
		}, func(ctx context.Context, s *session.Session) func() error {
			wait := o.removeScripts(s, id)
			return func() error { return wait(ctx) }
		})
		return removed, err
	})
}

// DropInitScripts forgets the scripts of a tab that has no session, and reports whether it had any.
func (o *Set) DropInitScripts() (had bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	had, o.scripts = len(o.scripts) > 0, nil
	return had
}

// checkSyntax defines a function, and never calls it. The browser would take a broken script in silence.
func (o *Set) checkSyntax(ctx context.Context, source string) error {
	reply, err := protocol.Call(ctx, o.tab.Root, runtime.Evaluate, runtime.EvaluateParams{
		Expression: "void function () {\n" + source + "\n}", ThrowOnSideEffect: new(true), Silent: new(true),
	})
	if err == nil && reply.Result.ClassName != "" {
		return fault.ScriptError.Errorf("the script does not parse, so it was not added: %s", budget.Clip(reply.Result.Description, 1000))
	}
	return err
}

// addScript needs o.mu. A service worker gets none, since it would outlive the tab.
func (o *Set) addScript(s *session.Session, script initScript, now bool) {
	switch {
	case s.HasPage():
		params := page.AddScriptToEvaluateOnNewDocumentParams{Source: o.site.guard(script.source), RunImmediately: &now}
		o.sessions[s][script.id] = protocol.Send(o.tab.Host.Tasks.Context(), s, page.AddScriptToEvaluateOnNewDocument, params)
	case now && !s.Shared:
		session.Post(s, runtime.Evaluate, runtime.EvaluateParams{Expression: script.source, Silent: new(true)})
	}
}

// removeScripts needs o.mu. The browser's name for a script comes in a reply, which a frame
// that is stuck has yet to give, so each removal is a task that ends with the session at the latest.
func (o *Set) removeScripts(s *session.Session, id int) (wait func(context.Context) error) {
	var results []chan error
	for known, identify := range o.sessions[s] {
		if id != 0 && known != id {
			continue
		}
		delete(o.sessions[s], known)
		result := make(chan error, 1)
		results = append(results, result)
		o.tab.Host.Tasks.Go(func() {
			added, err := identify()
			if err == nil {
				err = protocol.Do(o.tab.Host.Tasks.Context(), s, page.RemoveScriptToEvaluateOnNewDocument, page.RemoveScriptToEvaluateOnNewDocumentParams(added))
			}
			result <- err
		})
	}
	return func(ctx context.Context) (first error) {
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
