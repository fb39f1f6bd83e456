package snapshot

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/espai/espai/internal/fault"
)

// Watch stands between trusted input and the page. It stops input that would
// reach the wrong element, and confirms what reaches the right one.
type Watch struct {
	doc     *document
	outer   []*document // the documents around doc, which watch for stray presses
	verdict func(result any) error
	handled func(result any) error
}

// Verdict is what became of the input that a Watch saw.
type Verdict struct {
	// Received means that the target got the input, which must then not be sent again.
	Received bool `json:"received"`
	// Problem is what kept the input from its effect, if anything did.
	Problem string `json:"problem"`
	// Note is something unusual about a success.
	Note string `json:"note"`
}

// expecting asks for the verdict of the next watch, so that the question is there
// before any input. The page then answers ahead of its own handlers,
// and so ahead of any navigation or dialog that they start.
func (d *document) expecting(ctx context.Context) *Watch {
	return &Watch{doc: d, verdict: d.start(ctx, "awaitVerdict", true), handled: d.start(ctx, "awaitHandled")}
}

// WatchPress checks that the pointer is on the element, as Hovered does but for a
// press, and then watches for that many clicks. With 0 the press alone is enough.
func (e *Element) WatchPress(ctx context.Context, clicks int) (*Watch, error) {
	w := e.doc.expecting(ctx)
	if _, err := e.doc.aim(ctx, "arrive", e.id, map[string]any{"purpose": Press, "clicks": clicks}); err != nil {
		return nil, err
	}
	return w, w.watchOuter(ctx)
}

// watchOuter stops a press that lands in a document around the target's.
func (w *Watch) watchOuter(ctx context.Context) error {
	for d := w.doc.parent; d != nil; d = d.parent {
		w.outer = append(w.outer, d)
		if err := d.call(ctx, nil, "watchStrayPress"); err != nil {
			_, _ = w.End(ctx) // err is the news
			return err
		}
	}
	return nil
}

// WatchDrop watches for a drag to end on the element. It keeps the browser from
// opening files that the page does not take.
func (e *Element) WatchDrop(ctx context.Context) (*Watch, error) {
	w := e.doc.expecting(ctx)
	return w, e.doc.call(ctx, nil, "watchDrop", e.id)
}

// Handled waits, after End, until the page's handlers have run. The browser
// acknowledges input before it tells of a navigation that the input began.
func (w *Watch) Handled() {
	_ = w.handled(nil) // a page that has left or stopped has handled it
}

// Await waits until the input has had its effect, for input that the browser
// acknowledges before the page has it. It gives up after limit, and then ends the watch.
func (w *Watch) Await(ctx context.Context, limit time.Duration) (Verdict, error) {
	timer := time.AfterFunc(limit, func() { w.doc.start(ctx, "endWatch") })
	defer timer.Stop()
	var v Verdict
	err := w.verdict(&v)
	w.verdict = func(result any) error {
		*result.(*Verdict) = v
		return err
	}
	return w.End(ctx)
}

// End stops watching, even if ctx has ended, and returns the verdict.
func (w *Watch) End(ctx context.Context) (Verdict, error) {
	parting := outlasting(ctx)
	w.doc.start(parting, "endWatch")
	var strays []func(any) error
	for _, d := range w.outer {
		strays = append(strays, d.start(parting, "endWatch"))
	}
	var v Verdict
	err := w.verdict(&v)
	if errors.Is(err, ErrLeft) {
		return v, fault.NotApplied.Errorf("the page navigated just as the input was sent, which may or may not have reached it; take a new snapshot")
	}
	v.Problem = w.doc.withRefs(v.Problem)
	for i := 0; err == nil && !v.Received && i < len(strays); i++ {
		var stray Verdict
		if strays[i](&stray) == nil {
			v.Problem = cmp.Or(v.Problem, w.outer[i].withRefs(stray.Problem))
		}
	}
	return v, err
}

// Activity is what a page does in answer to one action.
type Activity struct{ docs []*document }

// Track notes that the page's changes from now on are an action's, unless they
// keep a beat that began earlier. The action's target is in e's frame.
func (e *Element) Track(ctx context.Context) *Activity {
	limit := time.Minute
	if deadline, ok := ctx.Deadline(); ok {
		limit = time.Until(deadline)
	}
	a := &Activity{}
	for d := e.doc; d != nil; d = d.parent {
		a.docs = append(a.docs, d)
		d.start(ctx, "beginAction", limit.Milliseconds())
	}
	return a
}

// Alive reports whether the page that is being tracked is still in its tab.
func (a *Activity) Alive() bool {
	top := a.docs[len(a.docs)-1]
	top.page.mu.Lock()
	defer top.page.mu.Unlock()
	return top.page.documents[top.frameID] == top
}

// Stir waits until the target's document changes, but no longer than limit.
func (a *Activity) Stir(ctx context.Context, limit time.Duration) {
	_ = a.docs[0].call(ctx, nil, "stir", limit.Milliseconds()) // a page that has left has stirred
}

// Quiet waits for two frames in which nothing changes and none of the action's
// animations runs. If limit comes first, busy says what is still going on.
func (a *Activity) Quiet(ctx context.Context, limit time.Duration) (busy string, err error) {
	waits := make([]func(any) error, len(a.docs))
	for i, d := range a.docs {
		waits[i] = d.start(ctx, "quiet", limit.Milliseconds())
	}
	for i, wait := range waits {
		var still string
		if err := wait(&still); err != nil && !errors.Is(err, ErrLeft) {
			return "", err
		}
		busy = cmp.Or(busy, a.docs[i].withRefs(still))
	}
	return busy, nil
}

// End notes that the action is over, and ends any watch that it left, even if ctx has ended.
func (a *Activity) End(ctx context.Context) {
	for _, d := range a.docs {
		d.start(outlasting(ctx), "endAction")
	}
}

// outlasting returns a context for tidying up, which nobody waits for.
func outlasting(ctx context.Context) context.Context {
	const limit = 5 * time.Second
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), limit)
	context.AfterFunc(ctx, cancel)
	return ctx
}
