package script

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/protocol"
)

// Watch stands between trusted input and the page. It stops input that would
// reach the wrong element, and confirms what reaches the right one.
type Watch struct {
	doc     *Document
	outer   []*Document // the documents around doc, which watch for stray presses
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
func (d *Document) expecting(ctx context.Context) *Watch {
	return &Watch{doc: d, verdict: d.start(ctx, "awaitVerdict", true), handled: d.start(ctx, "awaitHandled")}
}

// AimPress is [Element.Aim] for a press. If the point is where the pointer rests, it does [Element.WatchPress] in the
// same round trip, and returns the watch. The pointer is nil unless it is known to have stayed where the page last had it.
func (e *Element) AimPress(ctx context.Context, attempt, clicks int, pointer *Point) (Point, *Watch, error) {
	aiming := map[string]any{"purpose": Press, "attempt": attempt}
	var w *Watch
	if pointer != nil && e.doc.parent == nil && e.doc.lastPressed.Load() == int64(e.id) {
		aiming["resting"], w = map[string]any{"at": pointer, "clicks": clicks}, e.doc.expecting(ctx)
	}
	e.doc.lastPressed.Store(int64(e.id))
	a, err := e.aim(ctx, aiming)
	if err != nil {
		return Point{}, nil, err
	} else if !a.Watched {
		w = nil
	}
	return a.Points[0], w, nil
}

// WatchPress checks that the pointer is on the element, as Hovered does but for a
// press, and then watches for that many clicks. With 0 the press alone is enough.
func (e *Element) WatchPress(ctx context.Context, clicks int) (*Watch, error) {
	w := e.doc.expecting(ctx)
	if err := e.arrive(ctx, map[string]any{"purpose": Press, "clicks": clicks}); err != nil {
		return nil, err
	}
	return w, w.watchOuter(ctx)
}

// watchOuter stops a press that lands in a document around the target's.
func (w *Watch) watchOuter(ctx context.Context) error {
	for d := w.doc.parent; d != nil; d = d.parent {
		w.outer = append(w.outer, d)
		if err := d.Call(ctx, nil, "watchStrayPress"); err != nil {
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
	return w, e.doc.Call(ctx, nil, "watchDrop", e.id)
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
	parting := detachedContext(ctx)
	w.doc.start(protocol.Unhurried(parting), "endWatch") // most verdicts do not wait for it
	var strays []func(any) error
	for _, d := range w.outer {
		strays = append(strays, d.start(parting, "endWatch"))
	}
	var v Verdict
	err := w.verdict(&v)
	if errors.Is(err, ErrLeft) {
		return v, fault.NotApplied.Errorf("the page navigated just as the input was sent, which may or may not have reached it; take a new snapshot")
	}
	v.Problem, v.Note = w.doc.WithRefs(v.Problem), w.doc.WithRefs(v.Note)
	for i := 0; err == nil && !v.Received && i < len(strays); i++ {
		var stray Verdict
		if strays[i](&stray) == nil {
			v.Problem = cmp.Or(v.Problem, w.outer[i].WithRefs(stray.Problem))
		}
	}
	return v, err
}

// detachedContext returns a context for tidying up, which nobody waits for.
func detachedContext(ctx context.Context) context.Context {
	const limit = 5 * time.Second
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), limit)
	context.AfterFunc(ctx, cancel)
	return ctx
}

// WatchKey focuses the element, or for a document leaves the focus where it is,
// and watches for one key to arrive there.
func (e *Element) WatchKey(ctx context.Context) (*Watch, error) {
	d := e.doc
	for id := e.id; ; id = 0 {
		w := d.expecting(ctx)
		var reply focusReply
		if err := d.Call(ctx, &reply, "focusField", id, AtCaret, true); err != nil {
			return nil, err
		}
		if reply.Frame == 0 {
			return w, nil
		}
		var err error
		if d, err = d.child(ctx, reply.Frame); err != nil {
			return nil, err
		}
	}
}

// WatchTap watches for a touch on e, and for the click that follows. scrolled is from [Element.Aim].
func (e *Element) WatchTap(ctx context.Context, scrolled bool) (*Watch, error) {
	w := e.doc.expecting(ctx)
	if err := e.doc.Call(ctx, nil, "watchTap", e.id, scrolled); err != nil {
		return nil, err
	}
	return w, w.watchOuter(ctx)
}

// arrivalLimit is how long input that the browser has acknowledged may take to reach the page.
const arrivalLimit = time.Second

// Confirm calls send, and waits for a trusted event of one of these types, which
// spaces separate, to reach any frame. If none does, the error is fault.NotApplied.
// receiver describes the element that got it, unless that is the body.
func (p *Page) Confirm(ctx context.Context, events string, send func() error) (receiver string, err error) {
	types := strings.Fields(events)
	docs, err := Read(ctx, p, 0, func(root *Element) ([]*Document, error) {
		docs, _, err := Gather(ctx, root.doc, func(ctx context.Context, d *Document) (*Document, []int, error) {
			frames, err := Ask[[]int](ctx, d, "watchInput", types)
			return d, frames, err
		})
		return docs, err
	})
	if err != nil {
		return "", err
	}
	var wg sync.WaitGroup
	defer wg.Wait()
	watching, cancel := context.WithCancel(ctx)
	defer cancel()
	defer func() {
		for _, d := range docs {
			d.start(detachedContext(ctx), "endWatch")
		}
	}()
	received := make(chan string, len(docs))
	for _, d := range docs {
		wait := d.start(watching, "awaitVerdict")
		wg.Go(func() {
			var v Verdict
			if wait(&v) == nil && v.Received {
				received <- d.WithRefs(v.Note)
			}
		})
	}
	if err := send(); err != nil {
		return "", err
	}
	select {
	case receiver = <-received:
		return receiver, nil
	case <-ctx.Done():
		return "", context.Cause(ctx)
	case <-time.After(arrivalLimit):
		return "", fault.NotApplied.Errorf("the input was sent, but no frame saw a %s event; a key or button that it pressed is still down", types[0])
	}
}
