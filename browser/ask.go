package browser

import (
	"context"
	"errors"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/async"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/protocol"
	"github.com/espai/espai/internal/session"
)

const (
	// MaxQuestion is the most characters that [Tab.Ask] shows the user.
	MaxQuestion = 500
	askInterval = 100 * time.Millisecond
)

// Answer is how a question to the user stands.
type Answer = transport.Answer

// The answers of [Tab.Ask].
const (
	AnswerDone     = transport.Done     // they pressed Done, or the condition holds
	AnswerDeclined = transport.Declined // they pressed Decline
	AnswerWaiting  = transport.Waiting  // the deadline came first, and the question stays open
)

// Ask asks the user for help in the tab, such as to sign in, with a notification and a line in the extension's popup.
// It takes no focus. Until they answer the tab is theirs: espai is detached from it, and other calls on it are an [ErrNotAllowed].
//
// until, which may be nil, ends the wait without them. Of a [Condition] it takes URL, Text, Selector and Gone, which read nothing
// that they type. At ctx's deadline the answer is [AnswerWaiting], and the same call goes on waiting.
// A headless browser, or one with no extension, is an [ErrUnsupported].
func (t *Tab) Ask(ctx context.Context, message string, until *Condition) (Answer, error) {
	question, err := questionOf(ctx, message, until)
	if err != nil {
		return "", err
	}
	if err := t.browser.admit(t.ID()); err != nil {
		return "", err
	}
	ctx, cancel := async.WithDeadline(ctx)
	defer cancel()
	for first := true; ; first = false {
		answer, err := t.put(question, first)
		switch {
		case protocol.ReasonOf(err) == protocol.NoTab:
			return "", session.ErrNoTab(t.ID())
		case err != nil:
			return "", err
		case answer == transport.Nobody:
			return "", fault.Unsupported.Errorf("nobody is there to ask: this browser is headless, or has no extension to show a question")
		case errors.Is(ctx.Err(), context.Canceled):
			return "", context.Cause(ctx) // the answer stays for the next call
		case answer != AnswerWaiting:
			question.Collect = true
			_, _ = t.put(question, false) // at worst the next such call gets this answer again
			return answer, nil
		case ctx.Err() != nil:
			return AnswerWaiting, nil
		}
		_ = async.Sleep(ctx, askInterval) // one more look follows
	}
}

// put does not end with its caller, whose deadline may be too short to put the question at all.
func (t *Tab) put(question transport.Question, first bool) (Answer, error) {
	ctx, cancel := context.WithTimeout(t.browser.host.Tasks.Context(), DefaultTimeout)
	defer cancel()
	if first {
		t.conn.ShowHeldPrompts(ctx)
	}
	return transport.Ask(ctx, t.browser.link, t.ID(), question)
}

func questionOf(ctx context.Context, message string, until *Condition) (transport.Question, error) {
	q := transport.Question{Message: strings.TrimSpace(message), Agent: transport.AgentOf(ctx)}
	if q.Message == "" || utf8.RuneCountInString(q.Message) > MaxQuestion {
		return q, fault.BadRequest.Errorf("the message says what the user is to do, in 1 to %d characters", MaxQuestion)
	}
	if until != nil {
		q.Until = transport.Until{URL: until.URL, Selector: until.Selector, Text: until.Text, Gone: until.Gone}
		if *until != (Condition{URL: until.URL, Selector: until.Selector, Text: until.Text, Gone: until.Gone}) {
			return q, fault.BadRequest.Errorf("a question ends only by a URL, a selector, or text that shows or goes: " +
				"the other conditions could read what the user types. Nothing was asked")
		}
	}
	return q, nil
}

// Ask implements transport.Asker. The question takes the tab from the lease too.
func (l *Lease) Ask(ctx context.Context, tab TabID, question transport.Question) (Answer, error) {
	if err := l.browser.leases.CheckFree(l.Transport, tab); err != nil {
		return "", err
	}
	return transport.Ask(ctx, l.browser.link, tab, question)
}
