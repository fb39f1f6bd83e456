package tabstate

import (
	"context"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/espai/espai/browser/transport"
)

// recorder is a listener whose page answers a probe only when the test says so.
type recorder struct {
	commits []Commit
	probes  []func()
	last    Status
}

func (r *recorder) Committed(_ Source, c Commit) { r.commits = append(r.commits, c) }
func (*recorder) FrameDetached(Source, string)   {}
func (*recorder) DialogOpened(*Dialog, bool)     {}
func (*recorder) PopupExpected()                 {}
func (r *recorder) Changed(s Status)             { r.last = s }
func (r *recorder) Probe(answered func())        { r.probes = append(r.probes, answered) }

func attached() (*State, *recorder) {
	r := &recorder{}
	s := New(r)
	s.Attach("main", "https://a.test/", func() bool { return false })
	return s, r
}

// feed takes events as "Domain.name {json}".
func feed(s *State, events ...string) {
	for _, event := range events {
		method, params, _ := strings.Cut(event, " ")
		s.Observe(Source{}, method, []byte(params))
	}
}

const (
	ask      = `Page.frameRequestedNavigation {"frameId":"main","disposition":"currentTab","reason":"anchorClick","url":"https://b.test/"}`
	start    = `Page.frameStartedNavigating {"frameId":"main","loaderId":"L","url":"https://b.test/"}`
	request  = `Network.requestWillBeSent {"requestId":"L"}`
	notFound = `Network.responseReceived {"requestId":"L","response":{"status":404}}`
	commit   = `Page.frameNavigated {"frame":{"id":"main","loaderId":"L","url":"https://b.test/"}}`
	errorURL = `Page.frameNavigated {"frame":{"id":"main","loaderId":"L","url":"chrome-error://x","unreachableUrl":"https://b.test/"}}`
	parsed   = `Page.domContentEventFired {}`
	loaded   = `Page.loadEventFired {}`
	leave    = `Page.javascriptDialogOpening {"type":"beforeunload"}`
)

func TestHowLongANavigationIsAwaited(t *testing.T) {
	const never = time.Hour
	for name, c := range map[string]struct {
		events   []string
		wait     time.Duration
		document *Document
	}{
		"none":                      {},
		"asked for, then cancelled": {events: []string{ask}, wait: requestGrace},
		"no answer yet":             {events: []string{ask, start, request}, wait: never},
		"loaded":                    {events: []string{start, request, notFound, commit, parsed, loaded}, document: &Document{URL: "https://b.test/", Status: 404}},
		"parsed, but never loaded":  {events: []string{start, commit, parsed}, wait: loadGrace, document: &Document{URL: "https://b.test/"}},
		"a download":                {events: []string{start, request, `Network.loadingFailed {"requestId":"L","errorText":"net::ERR_ABORTED"}`}},
		"stopped before its request ends": {
			events: []string{start, request, `Page.frameStoppedLoading {"frameId":"main"}`}, wait: never,
		},
		"refused": {
			events:   []string{start, request, `Network.loadingFailed {"requestId":"L","errorText":"net::ERR_FAILED"}`, errorURL, loaded},
			document: &Document{URL: "https://b.test/", Failure: "net::ERR_FAILED"},
		},
		"from the cache": {
			events:   []string{start, `Page.frameNavigated {"type":"BackForwardCacheRestore","frame":{"id":"main","loaderId":"L","url":"https://b.test/"}}`},
			document: &Document{URL: "https://b.test/"},
		},
		"within the document":      {events: []string{ask, `Page.navigatedWithinDocument {"frameId":"main"}`}},
		"the user stays":           {events: []string{ask, leave, `Page.javascriptDialogClosed {"result":false}`}},
		"an advert's own":          {events: []string{`Page.frameStartedNavigating {"frameId":"ad","loaderId":"A"}`}},
		"the target's own frame":   {events: []string{`Page.frameStartedNavigating {"frameId":"target","loaderId":"A"}`}, wait: never},
		"a link aimed at a frame":  {events: []string{strings.ReplaceAll(ask, "main", "pane"), strings.ReplaceAll(start, "main", "pane")}, wait: never},
		"a frame that goes midway": {events: []string{`Page.frameStartedNavigating {"frameId":"target"}`, `Page.frameDetached {"frameId":"target"}`}},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				s, _ := attached()
				mark, began := s.Mark(), time.Now()
				feed(s, c.events...)
				ctx, cancel := context.WithTimeout(t.Context(), never)
				defer cancel()
				_ = s.AwaitNavigations(ctx, mark, "target")
				if waited := time.Since(began); waited != c.wait {
					t.Errorf("waited %v, want %v", waited, c.wait)
				}
				if got := s.Since(mark).Document; (got == nil) != (c.document == nil) || got != nil && *got != *c.document {
					t.Errorf("document %+v, want %+v", got, c.document)
				}
			})
		})
	}
}

func TestACommitIsInferredAfterACrashFromBeforeTheSession(t *testing.T) {
	r := &recorder{}
	s := New(r)
	s.Crash(func(Status) {})
	s.Attach("main", "https://a.test/", func() bool { return false })
	feed(s, start, parsed, loaded)
	if status := s.Status(); len(r.commits) != 1 || status.Crashed || status.Loading || status.URL != "https://b.test/" {
		t.Fatalf("commits %v, status %+v", r.commits, status)
	}
}

func TestASilentPage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, r := attached()
		began := time.Now()
		if !s.AwaitAnswer(t.Context(), false) || time.Since(began) != SilenceLimit {
			t.Fatalf("the first call gave up after %v", time.Since(began))
		}
		if !s.AwaitAnswer(t.Context(), false) || time.Since(began) != SilenceLimit {
			t.Fatal("the second call waited")
		}
		time.AfterFunc(time.Minute, r.probes[0])
		if s.AwaitAnswer(t.Context(), true) || s.AwaitAnswer(t.Context(), false) || len(r.probes) != 1 {
			t.Fatalf("a page that has answered is stuck, or got %d probes", len(r.probes))
		}
	})
}

func TestAttribution(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, r := attached()
		s.BeginAction()()
		s.Opened(transport.Opened{Tab: 2, URL: "https://a.test/file"})
		if s.Status().Acting || !s.Downloaded(transport.Downloaded{URL: "https://a.test/file", Path: "/file"}, func(Download) {}) {
			t.Error("a popup's download just after an action is not the tab's")
		}
		<-time.After(ActivationSpan)
		synctest.Wait()
		if s.Status().Driven || r.last.Attributed || s.Downloaded(transport.Downloaded{URL: "https://a.test/file", Path: "/again"}, func(Download) {}) {
			t.Error("what the user does later counts as espai's")
		}
	})
}

func TestATabKeepsItsLatestDownloads(t *testing.T) {
	s, _ := attached()
	for range maxEffects {
		feed(s, `Page.downloadWillBegin {"url":"old"}`)
	}
	feed(s, `Page.downloadWillBegin {"url":"new"}`)
	if got := s.Since(Mark{}).Downloads; len(got) != maxEffects || got[maxEffects-1].URL != "new" {
		t.Errorf("%d downloads, the last %+v", len(got), got[len(got)-1])
	}
}
