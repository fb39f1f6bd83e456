// Package wait polls a tab until a condition holds, and says what is wanting if it never does.
package wait

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/async"
	"github.com/espai/espai/internal/budget"
	"github.com/espai/espai/internal/evaluate"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/script"
	"github.com/espai/espai/internal/session"
	"github.com/espai/espai/internal/settle"
	"github.com/espai/espai/internal/tabstate"
	"github.com/espai/espai/netcap"
)

const (
	pollInterval = 25 * time.Millisecond
	idleSpan     = 500 * time.Millisecond
)

// Condition is what to wait for. All the fields that are set must hold at once. Package browser describes them.
type Condition struct {
	Selector, Text, Gone string
	GoneRef              int
	URL, For, JS         string
	NetworkIdle          bool
	// In reads the element that must hold Text. Nil means anywhere.
	In func(context.Context) (string, error)
}

// The values of [Condition.For].
const (
	ForDOM      = "domcontentloaded"
	ForLoad     = "load"
	ForRequest  = "request"
	ForResponse = "response"
	ForDownload = "download"
	ForNewTab   = "new_tab"
	ForDialog   = "dialog"
)

// Outcome is how things stood when a condition held.
type Outcome struct {
	URL       string
	Request   *netcap.Request
	Download  *tabstate.Download
	NewTab    transport.TabID
	NewTabURL string
	Dialog    *tabstate.Dialog
}

// Until waits until a condition holds. Requests, downloads and new tabs count from a mark.
func Until(ctx context.Context, tab *session.Tab, c Condition, from settle.Mark) (*Outcome, error) {
	return session.Read(ctx, tab, c.need(), func(ctx context.Context) (*Outcome, error) {
		defer tab.WakeIfSlow()()
		t := &waiter{Tab: tab, from: from}
		if err := poll(ctx, t.testsOf(c)); err != nil {
			return nil, err
		}
		// A page answers nothing while it has a dialog open, or is being left.
		if t.outcome.Dialog != nil {
			t.outcome.URL = tab.State.Status().URL
			return &t.outcome, nil
		}
		if t.outcome.URL = tab.State.Status().AwaitedURL(); t.outcome.URL != "" {
			return &t.outcome, nil
		}
		location, err := tab.Page.Location(ctx)
		t.outcome.URL = budget.Clip(location.URL, tabstate.MaxURL)
		return &t.outcome, err
	})
}

// waiter is one wait.
type waiter struct {
	*session.Tab
	from    settle.Mark
	outcome Outcome
}

// need spares a wait for what the browser reports from first waiting for a busy page.
func (c Condition) need() session.Need {
	switch {
	case c.Selector+c.Text+c.Gone+c.JS != "" || c.GoneRef != 0, c.For == ForDOM, c.For == ForLoad, c.For == "" && c.URL != "":
		return session.NeedsPage
	case c.For == ForDialog:
		return session.NeedsSession
	}
	return session.NeedsFrame
}

// test says what is still wanting, or "" if nothing is.
type test func(context.Context) (wanting string, err error)

func poll(ctx context.Context, tests []test) error {
	lastWanting := ""
	for {
		began := time.Now()
		var wanting string
		var err error
		for i := 0; i < len(tests) && wanting == "" && err == nil; i++ {
			wanting, err = tests[i](ctx)
		}
		if errors.Is(err, script.ErrLeft) {
			wanting, err = "the page or one of its frames is not answering", nil
		}
		if wanting == "" && err == nil {
			return nil
		}
		if err == nil {
			lastWanting = wanting
			// On a large page, looking must not take more than a part of its time.
			err = async.Sleep(ctx, min(max(pollInterval, 2*time.Since(began)), idleSpan))
		}
		if errors.Is(err, context.DeadlineExceeded) && lastWanting != "" {
			return fault.Timeout.Errorf("the wait ran out: %s", lastWanting)
		} else if err != nil {
			return err
		}
	}
}

func (t *waiter) testsOf(c Condition) []test {
	var tests []test
	sight := func(s script.Sight, wanted bool, wanting, subject string) {
		if subject == "" {
			return
		}
		tests = append(tests, func(ctx context.Context) (string, error) {
			if shown, err := t.Page.Shows(ctx, s); err != nil || shown == wanted {
				return "", err
			}
			return fmt.Sprintf(wanting, budget.Clip(subject, 100)), nil
		})
	}
	if c.For != "" {
		tests = append(tests, t.occasionTest(c))
	}
	if c.NetworkIdle {
		tests = append(tests, t.idleTest())
	}
	if c.URL != "" && (c.For == "" || c.For == ForDOM || c.For == ForLoad) {
		tests = append(tests, t.urlTest(c.URL))
	}
	sight(script.Sight{Selector: c.Selector}, true, "nothing visible matches %q", c.Selector)
	if c.In != nil {
		tests = append(tests, contentTest(c.In, c.Text))
	} else {
		sight(script.Sight{Text: c.Text}, true, "the text %q is not visible", c.Text)
	}
	sight(script.Sight{Either: c.Gone}, false, "%q is still visible", c.Gone)
	if c.GoneRef != 0 {
		tests = append(tests, t.goneTest(c.GoneRef))
	}
	if c.JS != "" {
		tests = append(tests, t.scriptTest(c.JS))
	}
	return tests
}

func contentTest(read func(context.Context) (string, error), text string) test {
	return func(ctx context.Context) (string, error) {
		content, err := read(ctx)
		switch {
		case errors.Is(err, fault.NoMatch):
			return err.Error(), nil
		case err != nil || holdsWords(content, text):
			return "", err
		}
		return fmt.Sprintf("the element holds %q, not %q", budget.Clip(content, 200), budget.Clip(text, 100)), nil
	}
}

// holdsWords matches in any letter case and spacing, but not inside a longer word or number:
// "Undeleted" does not say "deleted", nor "15 items" "5 items". Scripts without spaces have no such edges.
func holdsWords(content, words string) bool {
	const letter = `\p{Latin}\p{Cyrillic}\p{Greek}\pN`
	fields := strings.Fields(words)
	for i, field := range fields {
		fields[i] = regexp.QuoteMeta(strings.ToValidUTF8(field, "\ufffd"))
	}
	pattern := strings.Join(fields, `[\s\pZ]+`)
	if words = strings.TrimSpace(words); regexp.MustCompile(`^[` + letter + `]`).MatchString(words) {
		pattern = `(^|[^` + letter + `])` + pattern
	}
	if regexp.MustCompile(`[` + letter + `]$`).MatchString(words) {
		pattern += `($|[^` + letter + `])`
	}
	found, _ := regexp.MatchString("(?i)"+pattern, content) // one that is too long to compile is not there
	return found
}

func (t *waiter) urlTest(part string) test {
	return func(ctx context.Context) (string, error) {
		location, err := t.Page.Location(ctx)
		if err != nil || strings.Contains(location.URL, part) && location.ReadyState != "loading" {
			return "", err
		}
		return "the address is " + budget.Clip(location.URL, 200), nil
	}
}

func (t *waiter) goneTest(ref int) test {
	return func(ctx context.Context) (string, error) {
		e, err := t.Page.Element(ctx, ref)
		if err == nil {
			_, err = e.Box(ctx)
		}
		if errors.Is(err, fault.Gone) || errors.Is(err, fault.NotActionable) {
			return "", nil
		}
		return fmt.Sprintf("[%d] is still visible", ref), err
	}
}

func (t *waiter) idleTest() test {
	quietSince, last := time.Now(), t.Network.Last()
	return func(context.Context) (string, error) {
		pending := t.Network.Pending()
		if now := t.Network.Last(); len(pending) > 0 || now != last || t.State.Status().Loading {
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

func (t *waiter) scriptTest(js string) test {
	realm := session.Realm{Session: t.Root}
	forms := []string{"return !!(await (\n" + js + "\n))", "return !!(await (async () => {\n" + js + "\n})())"}
	return func(ctx context.Context) (string, error) {
		result, err := evaluate.Run(ctx, realm, forms[0])
		if errors.Is(err, evaluate.ErrSyntax) && len(forms) > 1 {
			forms = forms[1:]
			result, err = evaluate.Run(ctx, realm, forms[0])
		}
		switch {
		case errors.Is(err, fault.ScriptError) && !errors.Is(err, evaluate.ErrSyntax):
			return err.Error(), nil // what it reads may not be there yet
		case err != nil || string(result) == "true":
			return "", err
		}
		return "the code gives no truthy value", nil
	}
}
