package transporttest

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/protocol"
)

const never = "new Promise((resolve) => { globalThis.kept = resolve })"

func commandChecks() []check {
	return []check{
		{"OrderOfCommands", orderOfCommands},
		{"EventsBeforeLaterReplies", eventsBeforeLaterReplies},
		{"ConcurrentCallers", concurrentCallers},
		{"Refusals", refusals},
		{"ContextEndsTheWait", contextEndsTheWait},
		{"EndOfSessionFailsCommands", endOfSessionFailsCommands},
		{"AttachStartsAfresh", attachStartsAfresh},
		{"NestedSessions", nestedSessions},
		{"LargeMessages", largeMessages},
		{"PastTheLimit", pastTheLimit},
		{"HalfACharacter", halfACharacter},
	}
}

func orderOfCommands(f *fixture) {
	tab := f.load(plainPage)
	f.start(tab, "", "var seen = ''")
	var want strings.Builder
	for i := range 300 {
		f.start(tab, "", fmt.Sprintf("seen += '%d,'", i)) // never waited for
		fmt.Fprintf(&want, "%d,", i)
	}
	f.wantText(tab, "", "seen", want.String())
}

func eventsBeforeLaterReplies(f *fixture) {
	tab := f.load(plainPage)
	f.call(tab, "Runtime.enable", nil)
	for i := range 50 {
		line := "line " + strconv.Itoa(i)
		f.wantText(tab, "", "console.log('"+line+"'), 'logged'", "logged")
		delivered := false
		for _, event := range f.events.Events() {
			m, ok := event.(transport.Message)
			delivered = delivered || ok && m.Session == "" && strings.Contains(string(m.Params), line)
		}
		if !delivered {
			f.Fatalf("the reply overtook %q", line)
		}
	}
}

func concurrentCallers(f *fixture) {
	tabs := []transport.TabID{f.load(plainPage), f.load(plainPage)}
	var callers sync.WaitGroup
	for caller := range 8 {
		callers.Go(func() {
			for i := range 50 {
				want := fmt.Sprintf("(%d of %d)", i, caller)
				got, err := f.start(tabs[caller%2], "", strconv.Quote(want))()
				if err != nil || !strings.Contains(string(got), want) {
					f.Errorf("got %s, %v; want %s", got, err, want)
				}
			}
		})
	}
	callers.Wait()
}

func refusals(f *fixture) {
	tab := f.open(true)
	_, err := f.start(tab, "", "1")()
	f.wantReason(err, protocol.Detached)
	f.must(f.tr.Attach(f.ctx, tab))
	_, err = f.start(tab, "0123456789ABCDEF0123456789ABCDEF", "1")()
	f.wantReason(err, protocol.Detached)
	_, err = f.send(tab, "", "Page.noSuchThing", nil)()
	f.wantReason(err, protocol.UnknownMethod)
	_, err = f.send(tab, "", "Runtime.evaluate", protocol.Params{"silent": true})()
	if e, ok := errors.AsType[*transport.Error](err); !ok || e.Code != -32602 || !strings.Contains(e.Message, "expression") {
		f.Errorf("got %#v, want code -32602 and the missing parameter's name", err)
	}
	for _, params := range []string{`{`, `[]`, `{},"op":"remove"`, "{\"a\":\"\xff\"}"} {
		_, err := f.tr.Send(f.ctx, transport.Command{Tab: tab, Method: "Page.enable", Params: []byte(params)})()
		if err == nil || f.ctx.Err() != nil {
			f.Errorf("parameters %q: got %v, want a refusal", params, err)
		}
	}
	f.wantText(tab, "", "'alive'", "alive")
}

func contextEndsTheWait(f *fixture) {
	tab := f.load(plainPage)
	cause := errors.New("the caller left")
	ctx, cancel := context.WithCancelCause(f.ctx)
	brief := *f
	brief.ctx = ctx
	pending := brief.start(tab, "", never)
	cancel(cause)
	_, pendingErr := pending()
	_, lateErr := brief.start(tab, "", "document.title = 'sent'")()
	_, tabsErr := f.tr.Tabs(ctx)
	_, openErr := f.tr.Open(ctx, false)
	for i, err := range []error{pendingErr, lateErr, tabsErr, openErr, f.tr.Do(ctx, tab, transport.Remove)} {
		if !errors.Is(err, cause) {
			f.Errorf("call %d: got %v, want the context's cause", i, err)
		}
	}
	f.wantText(tab, "", "document.title", "plain")
}

func endOfSessionFailsCommands(f *fixture) {
	for name, end := range map[string]func(transport.TabID) error{
		"Detach": func(tab transport.TabID) error { return f.tr.Do(f.ctx, tab, transport.Detach) },
		"Remove": func(tab transport.TabID) error { return f.tr.Do(f.ctx, tab, transport.Remove) },
		"Attach": func(tab transport.TabID) error { return f.tr.Attach(f.ctx, tab) },
	} {
		tab := f.load(plainPage)
		pending := f.start(tab, "", never)
		f.must(end(tab))
		if _, err := pending(); err == nil || f.ctx.Err() != nil {
			f.Errorf("after %s: got %v, want a refusal", name, err)
		}
	}
}

func attachStartsAfresh(f *fixture) {
	tab := f.load(plainPage)
	for range 2 {
		f.must(f.tr.Attach(f.ctx, tab))
		f.call(tab, "Runtime.enable", nil)
		f.message(tab, "Runtime.executionContextCreated", f.site) // replayed only to a new session
	}
	for _, event := range f.events.Events() {
		if event == (transport.Detached{Tab: tab}) {
			f.Error("the caller's own Attach was reported as Detached")
		}
	}
}

func nestedSessions(f *fixture) {
	tab := f.load("/nested.html")
	child := func(parent string) string {
		f.Helper()
		_, err := f.send(tab, parent, "Target.setAutoAttach", protocol.Params{"autoAttach": true, "flatten": true, "waitForDebuggerOnStart": false})()
		f.must(err)
		event := f.message(tab, "Target.attachedToTarget", "iframe")
		var params struct {
			SessionID string `json:"sessionId"`
		}
		f.must(protocol.Unmarshal(event.Params, &params))
		if event.Session != parent {
			f.Fatalf("announced in session %q, want %q", event.Session, parent)
		}
		return params.SessionID
	}
	middle := child("")
	inner := child(middle)
	f.wantText(tab, middle, "location.hostname + location.hash", "localhost#middle")
	f.wantText(tab, inner, "location.hostname + location.hash", "127.0.0.1#inner")
	f.send(tab, inner, "Runtime.enable", nil)
	if event := f.message(tab, "Runtime.executionContextCreated", ""); event.Session != inner {
		f.Errorf("the inner frame's event came in session %q, want %q", event.Session, inner)
	}

	pending := []func() ([]byte, error){f.start(tab, middle, never), f.start(tab, inner, never)}
	f.wantText(tab, "", "document.querySelector('iframe').remove(), 'removed'", "removed")
	for i, wait := range pending {
		if _, err := wait(); err == nil || f.ctx.Err() != nil {
			f.Errorf("frame %d was removed: got %v, want a refusal", i, err)
		}
	}
}

func largeMessages(f *fixture) {
	tab := f.load(plainPage)
	text := strings.Repeat(`é"😀<\`, 300_000)
	f.wantText(tab, "", strconv.Quote(text), text)
}

func pastTheLimit(f *fixture) {
	const limit = 64 << 20
	tab := f.load(plainPage)
	_, sendErr := f.tr.Send(f.ctx, transport.Command{Tab: tab, Method: strings.Repeat("x", limit)})()
	// JSON takes six bytes for each of these characters.
	_, replyErr := f.start(tab, "", fmt.Sprintf("'\\x01'.repeat(%d)", limit/6+1))()
	if !errors.Is(sendErr, fault.TooLarge) || !errors.Is(replyErr, fault.TooLarge) {
		f.Errorf("got %v and %v, want ErrTooLarge for both", sendErr, replyErr)
	}
	f.wantText(tab, "", "'alive'", "alive")
}

func halfACharacter(f *fixture) {
	tab := f.load(plainPage)
	f.call(tab, "Runtime.enable", nil)
	got := f.text(f.start(tab, "", "console.log(document.title = 'half \\ud83d'), document.title"))
	if !strings.HasPrefix(got, "half \ufffd") {
		f.Errorf("got %q", got)
	}
	f.message(tab, "Runtime.consoleAPICalled", "half ")
	if _, found := f.listed(tab); !found {
		f.Error("the tab is not listed")
	}
}

func closeEndsEverything(f *fixture) {
	tab := f.load(plainPage)
	pending := f.start(tab, "", never)
	f.must(f.tr.Close())
	f.must(f.tr.Close())
	events := f.events.Events()
	if last := events[len(events)-1]; last != (transport.Ended{}) || events[len(events)-2] == last {
		f.Errorf("the last events are %+v, want Ended once", events[len(events)-2:])
	}
	if _, err := pending(); err == nil || f.ctx.Err() != nil {
		f.Errorf("a pending command: got %v, want a failure", err)
	}
	_, sendErr := f.start(tab, "", "1")()
	_, tabsErr := f.tr.Tabs(f.ctx)
	_, openErr := f.tr.Open(f.ctx, false)
	for i, err := range []error{sendErr, tabsErr, openErr, f.tr.Attach(f.ctx, tab), f.tr.Do(f.ctx, tab, transport.Detach)} {
		if !errors.Is(err, fault.BrowserGone) {
			f.Errorf("call %d: got %v, want ErrBrowserGone", i, err)
		}
	}
}
