package tabstate

import (
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
)

// inferCommit stands in for the event that a session misses if it began on a crashed
// page: the new process is told to report only once it has its document.
func (s *State) inferCommit(from Source, method string, e *pageEvent) {
	loaded := method == page.DomContentEventFired.Method || method == page.FrameStoppedLoading.Method && e.FrameID == s.mainFrame
	if !s.unprepared || !loaded || from.Session != "" {
		return
	}
	if f := s.frame(s.mainFrame); f.phase == started {
		s.commit(from, document{ID: s.mainFrame, LoaderID: f.loader, URL: f.url}, false)
	}
}

// CatchUp takes the main frame as the page describes it, and reports whether its commit had been missed.
// That happens if the session began on a busy page, and left that before it answered.
func (s *State) CatchUp(main *cdp.Frame) (missed bool) {
	s.update(func() {
		f := s.frames[s.mainFrame]
		if missed = f != nil && f.phase == started && !f.sameDocument && f.loader == string(main.LoaderID); missed {
			s.commit(Source{}, document{ID: string(main.ID), LoaderID: f.loader, URL: main.URL, Failed: main.UnreachableURL}, false)
		}
	})
	return missed
}

// CatchUpLoad takes the readyState of a document whose commit was missed, since its load may have been too.
func (s *State) CatchUpLoad(main *cdp.Frame, readyState string) {
	s.update(func() {
		switch f := s.frame(s.mainFrame); {
		case f.phase != loading || f.loader != string(main.LoaderID):
		case readyState == "complete":
			f.phase = idle
		case readyState != "loading":
			f.until = time.Now().Add(loadGrace)
		}
	})
}
