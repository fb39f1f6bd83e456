package browser

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/espai/espai/internal/budget"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/netcap"
	"github.com/espai/espai/snapshot"
)

const (
	pollInterval = 25 * time.Millisecond
	idleSpan     = 500 * time.Millisecond
)

// Condition is something to wait for. All the fields that are set must hold at once.
type Condition struct {
	Selector string // a visible element matches this CSS
	Text     string // this text is visible, in any letter case
	Gone     string // no visible element matches this CSS, and it is not visible as text
	GoneRef  int    // this ref's element is hidden or has left
	// URL is a part of the tab's address or, if For names a request, a response,
	// a download or a new tab, of that one's.
	URL string
	// For counts requests, downloads and new tabs from when the tab's last action
	// began, so a wait finds what that caused, even if it is over, and nothing older.
	For Occasion
	// JS is an expression, or a function's body, that gives a truthy value. It runs again and again.
	JS string
	// NetworkIdle is 500 ms with no request in flight, event streams and sockets aside.
	NetworkIdle bool
}

// Validate reports a condition that has no field set.
func (c Condition) Validate() error {
	if c == (Condition{}) {
		return fault.BadRequest.Errorf("there is nothing to wait for: give sel, text, gone, url, js, network_idle or for")
	}
	switch c.For {
	case "", ForDOM, ForLoad, ForRequest, ForResponse, ForDownload, ForNewTab:
		return nil
	}
	return fault.BadRequest.Errorf("%.40q is no occasion to wait for", c.For)
}

// need spares a wait for what the browser reports from first waiting for a busy page.
func (c Condition) need() need {
	if c.For != "" && c.For != ForDOM && c.For != ForLoad {
		c.For, c.URL = "", ""
	}
	if c == (Condition{NetworkIdle: c.NetworkIdle}) {
		return needsFrame
	}
	return needsPage
}

// Waited is how things stood when a condition held.
type Waited struct {
	URL       string          `json:"url"` // the tab's
	Request   *netcap.Request `json:"request,omitzero"`
	Download  *Download       `json:"download,omitzero"`
	NewTab    TabID           `json:"new_tab,omitzero"`
	NewTabURL string          `json:"new_tab_url,omitzero"`
}

// test says what is still wanting, or "" if nothing is.
type test func(context.Context) (wanting string, err error)

// Wait waits until a condition holds, in any frame and across navigations.
func (t *Tab) Wait(ctx context.Context, c Condition) (*Waited, error) {
	if err := c.Validate(); err != nil {
		return nil, err
	}
	return reading(ctx, t, c.need(), func(ctx context.Context) (*Waited, error) {
		defer t.wakeIfSlow()()
		var waited Waited
		if err := poll(ctx, t.testsOf(c, &waited)); err != nil {
			return nil, err
		}
		// A page that is being left answers nothing until the next has come.
		if waited.URL = get(t, t.awaitedURL); waited.URL != "" {
			return &waited, nil
		}
		location, err := t.page.Location(ctx)
		waited.URL = budget.Clip(location.URL, maxEventURL)
		return &waited, err
	})
}

func poll(ctx context.Context, tests []test) error {
	lastWanting := ""
	for {
		began := time.Now()
		var wanting string
		var err error
		for i := 0; i < len(tests) && wanting == "" && err == nil; i++ {
			wanting, err = tests[i](ctx)
		}
		if errors.Is(err, snapshot.ErrLeft) {
			wanting, err = "the page or one of its frames is not answering", nil
		}
		if wanting == "" && err == nil {
			return nil
		}
		if err == nil {
			lastWanting = wanting
			// On a large page, looking must not take more than a part of its time.
			err = sleep(ctx, min(max(pollInterval, 2*time.Since(began)), idleSpan))
		}
		if errors.Is(err, context.DeadlineExceeded) && lastWanting != "" {
			return fault.Timeout.Errorf("the wait ran out: %s", lastWanting)
		} else if err != nil {
			return err
		}
	}
}

func (t *Tab) testsOf(c Condition, waited *Waited) []test {
	var tests []test
	sight := func(s snapshot.Sight, wanted bool, wanting, subject string) {
		if subject == "" {
			return
		}
		tests = append(tests, func(ctx context.Context) (string, error) {
			if shown, err := t.page.Shows(ctx, s); err != nil || shown == wanted {
				return "", err
			}
			return fmt.Sprintf(wanting, budget.Clip(subject, 100)), nil
		})
	}
	if c.For != "" {
		tests = append(tests, t.occasionTest(c, waited))
	}
	if c.NetworkIdle {
		tests = append(tests, t.idleTest())
	}
	if c.URL != "" && (c.For == "" || c.For == ForDOM || c.For == ForLoad) {
		tests = append(tests, t.urlTest(c.URL))
	}
	sight(snapshot.Sight{Selector: c.Selector}, true, "nothing visible matches %q", c.Selector)
	sight(snapshot.Sight{Text: c.Text}, true, "the text %q is not visible", c.Text)
	sight(snapshot.Sight{Either: c.Gone}, false, "%q is still visible", c.Gone)
	if c.GoneRef != 0 {
		tests = append(tests, t.goneTest(c.GoneRef))
	}
	if c.JS != "" {
		tests = append(tests, t.scriptTest(c.JS))
	}
	return tests
}

func (t *Tab) urlTest(part string) test {
	return func(ctx context.Context) (string, error) {
		location, err := t.page.Location(ctx)
		if err != nil || strings.Contains(location.URL, part) && location.ReadyState != "loading" {
			return "", err
		}
		return "the address is " + budget.Clip(location.URL, 200), nil
	}
}

func (t *Tab) goneTest(ref int) test {
	return func(ctx context.Context) (string, error) {
		e, err := t.page.Resolve(ctx, snapshot.Ref(ref))
		if err == nil {
			_, err = e.Box(ctx)
		}
		if errors.Is(err, fault.Gone) || errors.Is(err, fault.NotActionable) {
			return "", nil
		}
		return fmt.Sprintf("[%d] is still visible", ref), err
	}
}

func (t *Tab) idleTest() test {
	quietSince, last := time.Now(), t.network.Last()
	return func(context.Context) (string, error) {
		pending := t.network.Pending()
		if now := t.network.Last(); len(pending) > 0 || now != last || get(t, t.loadingURL) != "" {
			quietSince, last = time.Now(), now
		}
		switch {
		case len(pending) > 0:
			return fmt.Sprintf("%d requests are in flight, such as %s", len(pending), budget.Clip(pending[0].URL, 200)), nil
		case time.Since(quietSince) < idleSpan:
			return "the network was never quiet for 500 ms", nil
		}
		return "", nil
	}
}

func (t *Tab) scriptTest(js string) test {
	page := realm{session: t.root}
	forms := []string{"return !!(await (\n" + js + "\n))", "return !!(await (async () => {\n" + js + "\n})())"}
	return func(ctx context.Context) (string, error) {
		result, err := page.evaluate(ctx, forms[0])
		if errors.Is(err, errSyntax) && len(forms) > 1 {
			forms = forms[1:]
			result, err = page.evaluate(ctx, forms[0])
		}
		switch {
		case errors.Is(err, fault.ScriptError) && !errors.Is(err, errSyntax):
			return err.Error(), nil // what it reads may not be there yet
		case err != nil || string(result.Value) == "true":
			return "", err
		}
		return "the code gives no truthy value", nil
	}
}
