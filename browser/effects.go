package browser

import (
	"cmp"
	"slices"
	"time"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/budget"
	"github.com/espai/espai/internal/protocol"
)

const (
	// activationSpan is how long after a click or a key the browser lets a page open a popup or a file chooser.
	activationSpan = 5 * time.Second
	maxEffects     = 100
)

// Download is a file that a tab has begun to save.
type Download struct {
	URL   string `json:"url"`
	Name  string `json:"name,omitzero"`
	Path  string `json:"path,omitzero"`  // set once it is complete
	Error string `json:"error,omitzero"` // set if it failed
}

func (d Download) ended() bool { return d.Path != "" || d.Error != "" }

// numbered is an effect with its place among all of the tab's.
type numbered[T any] struct {
	seq    int
	effect T
}

type chooser struct {
	node     int
	multiple bool
}

// effects are what a tab has done outside its page. The tab's lock guards them.
type effects struct {
	last       int
	lastAction marks // as the tab's last action began
	popups     []numbered[transport.Opened]
	downloads  []numbered[Download]
	chooser    numbered[chooser]
	popupAsked numbered[time.Time] // when the page last asked for a new tab
	popupURL   string              // and for what, which not every transport says

	restoring    int // how many tabs are being put behind the tab that the user had in front
	acting       int
	intercepting bool // what the page opens now counts as espai's doing
	timer        *time.Timer
}

func (e *effects) next() int {
	e.last++
	return e.last
}

func since[T any](list []numbered[T], seq int) []T {
	var later []T
	for _, item := range list {
		if item.seq > seq {
			later = append(later, item.effect)
		}
	}
	return later
}

// followEffects needs t.mu.
func (t *Tab) followEffects(method string, event *pageEvent) {
	e := &t.effects
	switch method {
	case "Page.windowOpen":
		t.expectPopup(event.URL)
	case "Page.frameRequestedNavigation":
		if event.Disposition == "newTab" || event.Disposition == "newWindow" {
			t.expectPopup(event.URL)
		}
	case "Page.downloadWillBegin":
		e.downloads = appendBounded(e.downloads, numbered[Download]{e.next(), Download{URL: clipURL(event.URL), Name: event.Filename}}, maxEffects)
	case "Page.fileChooserOpened":
		e.chooser = numbered[chooser]{e.next(), chooser{event.Node, event.Mode == "selectMultiple"}}
	}
}

// clipURL bounds a download's URL, which as a data: URL holds the whole file.
func clipURL(url string) string { return budget.Clip(url, 500) }

// downloaded reports whether the download was this tab's.
func (t *Tab) downloaded(done transport.Downloaded) (mine bool) {
	url := clipURL(done.URL)
	t.update(func() {
		e := &t.effects
		i := slices.IndexFunc(e.downloads, func(d numbered[Download]) bool { return d.effect.URL == url && !d.effect.ended() })
		// A link that opens a new tab for a download begins it where espai is not attached.
		if i < 0 && e.intercepting && slices.ContainsFunc(e.popups, func(p numbered[transport.Opened]) bool { return p.effect.URL == url }) {
			e.downloads = appendBounded(e.downloads, numbered[Download]{e.next(), Download{URL: url}}, maxEffects)
			i = len(e.downloads) - 1
		}
		if mine = i >= 0; mine {
			d := &e.downloads[i].effect
			d.Path, d.Error = done.Path, done.Error
			t.browser.events.add(Event{Type: "download", Tab: t.id, Download: new(*d)})
		}
	})
	return mine
}

// opened notes a popup, and gives the focus back if espai caused it to be taken.
func (t *Tab) opened(popup transport.Opened) {
	t.update(func() {
		e := &t.effects
		popup.URL = cmp.Or(clipURL(popup.URL), e.popupURL)
		e.popups = appendBounded(e.popups, numbered[transport.Opened]{e.next(), popup}, maxEffects)
		if e.intercepting && popup.Displaced != 0 {
			t.stepBack(popup.Tab)
		}
	})
}

// intercept keeps native file choosers off the user's screen from now until
// activationSpan after stop is called. After that a chooser is the user's own.
func (t *Tab) intercept() (stop func()) {
	e := &t.effects
	set := func(on bool) {
		if e.intercepting == on || !t.attached {
			return
		}
		e.intercepting = on
		for _, s := range t.sessions() {
			if s == t.root || s.frame != "" {
				s.interceptChoosers(on)
			}
		}
	}
	t.update(func() {
		e.acting++
		set(true)
	})
	return func() {
		t.update(func() {
			e.acting--
			e.timer = rearm(e.timer, activationSpan, func() { t.update(func() { set(e.acting > 0) }) })
		})
	}
}

func (s *session) interceptChoosers(on bool) {
	s.post("Page.setInterceptFileChooserDialog", protocol.Params{"enabled": on})
}

// Downloads returns the last 100 downloads that the tab has begun since espai first used it, oldest first.
func Downloads(t *Tab) []Download {
	return get(t, func() []Download { return since(t.effects.downloads, 0) })
}
