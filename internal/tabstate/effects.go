package tabstate

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/chromedp/cdproto/page"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/budget"
)

const (
	maxEffects = 100
	// MaxURL bounds the addresses that are kept or reported. A data: URL holds a whole file.
	MaxURL = 2000
)

// DownloadWillBegin is deprecated, so cdproto lacks it, but an extension cannot have its successor in the Browser domain.
const DownloadWillBegin = "Page.downloadWillBegin"

// Download is a file that a tab has begun to save.
type Download struct {
	URL   string
	Name  string
	Path  string // set once it is complete
	Error string // set if it failed
}

// Ended reports whether the download is complete, or has failed.
func (d Download) Ended() bool { return d.Path != "" || d.Error != "" }

// Chooser is a file chooser that the page has asked for.
type Chooser struct {
	Node     int // the input's backend id, or 0 if a script asked
	Multiple bool
}

// numbered is an effect with its place among all of the tab's.
type numbered[T any] struct {
	seq    int
	effect T
}

// effects are what a tab has done outside its page.
type effects struct {
	last       int
	popups     []numbered[transport.Opened]
	downloads  []numbered[Download]
	chooser    numbered[*Chooser]
	popupAsked numbered[time.Time]
	popupURL   string // what the page last asked to open, which not every transport says
	stopped    numbered[error]
}

func number[T any](e *effects, effect T) numbered[T] {
	e.last++
	return numbered[T]{e.last, effect}
}

func (n numbered[T]) since(seq int) (effect T) {
	if n.seq > seq {
		return n.effect
	}
	return effect
}

func since[T any](list []numbered[T], seq int) (later []T) {
	for _, item := range list {
		if item.seq > seq {
			later = append(later, item.effect)
		}
	}
	return later
}

// Mark is a moment in a tab's life. The zero value is its start.
type Mark struct {
	effect, address int
	begun           map[string]int // navigations, by frame
}

// Mark returns the present moment.
func (s *State) Mark() Mark {
	s.mu.Lock()
	defer s.mu.Unlock()
	m := Mark{effect: s.effects.last, address: s.addresses, begun: map[string]int{}}
	for id, f := range s.frames {
		m.begun[id] = f.begun
	}
	return m
}

// Effects are what has happened in a tab since a [Mark].
type Effects struct {
	Any bool // anything below has

	Moves    int       // how often the tab's address or document has changed
	Document *Document // the main frame's new document

	Popups     []transport.Opened
	PopupAsked time.Time // when the page last asked for a new tab
	Downloads  []Download
	Chooser    *Chooser
	Stopped    error // why espai stopped a navigation
}

// Document is how a navigation of the main frame ended.
type Document struct {
	URL     string
	Status  int
	Failure string // the network's error, if the tab shows an error page for one
}

// Since returns what has happened since a mark.
func (s *State) Since(m Mark) Effects {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.since(m)
}

func (s *State) since(m Mark) Effects {
	e := &s.effects
	all := Effects{
		Any: e.last != m.effect || s.addresses != m.address, Moves: s.addresses - m.address,
		Popups: since(e.popups, m.effect), PopupAsked: e.popupAsked.since(m.effect), Downloads: since(e.downloads, m.effect),
		Chooser: e.chooser.since(m.effect), Stopped: e.stopped.since(m.effect),
	}
	if main := s.frame(s.mainFrame); main.committed > m.begun[s.mainFrame] {
		all.Document = &Document{main.url, main.status, main.failure}
	}
	return all
}

// AwaitEffects waits until what has happened since a mark passes a test, or until a deadline, which is no error.
func (s *State) AwaitEffects(ctx context.Context, m Mark, deadline time.Time, test func(Effects) bool) (all Effects, err error) {
	err = s.await(ctx, func() (bool, time.Time) {
		all = s.since(m)
		return test(all) || !time.Now().Before(deadline), deadline
	})
	return all, err
}

func (s *State) followEffects(method string, event *pageEvent) {
	e := &s.effects
	switch method {
	case page.WindowOpen.Method:
		s.expectPopup(event.URL)
	case page.FrameRequestedNavigation.Method:
		if event.Disposition == "newTab" || event.Disposition == "newWindow" {
			s.expectPopup(event.URL)
		}
	case DownloadWillBegin:
		e.downloads = budget.Append(e.downloads, number(e, Download{URL: clipURL(event.URL), Name: event.Filename}), maxEffects)
	case page.FileChooserOpened.Method:
		e.chooser = number(e, &Chooser{event.Node, event.Mode == "selectMultiple"})
	}
}

func clipURL(url string) string { return budget.Clip(url, MaxURL) }

func (s *State) expectPopup(url string) {
	s.effects.popupAsked, s.effects.popupURL = number(&s.effects, time.Now()), clipURL(url)
	if s.attribution.on {
		s.listener.PopupExpected()
	}
}

// Opened notes a tab that the page has opened.
func (s *State) Opened(popup transport.Opened) {
	s.update(func() {
		e := &s.effects
		popup.URL = cmp.Or(clipURL(popup.URL), e.popupURL)
		e.popups = budget.Append(e.popups, number(e, popup), maxEffects)
	})
}

// Downloaded notes the end of a download, and reports whether it was this tab's.
// If so, announce gets it before any waiter does.
func (s *State) Downloaded(done transport.Downloaded, announce func(Download)) (own bool) {
	url := clipURL(done.URL)
	s.update(func() {
		e := &s.effects
		i := slices.IndexFunc(e.downloads, func(d numbered[Download]) bool { return d.effect.URL == url && !d.effect.Ended() })
		// A link that opens a new tab for a download begins it where espai is not attached.
		if i < 0 && slices.ContainsFunc(e.popups, func(p numbered[transport.Opened]) bool {
			return s.attribution.on && p.effect.URL == url || p.effect.Tab == done.Tab && done.Tab != 0
		}) {
			e.downloads = budget.Append(e.downloads, number(e, Download{URL: url}), maxEffects)
			i = len(e.downloads) - 1
		}
		if own = i >= 0; own {
			d := &e.downloads[i].effect
			d.Path, d.Error = done.Path, done.Error
			announce(*d)
		}
	})
	return own
}

// StopNavigation notes why espai has stopped a navigation of the main frame.
func (s *State) StopNavigation(why error) {
	s.update(func() { s.pageAsked, s.effects.stopped = false, number(&s.effects, why) })
}

// Forget drops the popups, and the downloads from addresses that are now blocked.
func (s *State) Forget(blocked func(url string) bool) {
	s.update(func() {
		s.effects.popups = nil
		s.effects.downloads = slices.DeleteFunc(s.effects.downloads, func(d numbered[Download]) bool { return blocked(d.effect.URL) })
	})
}
