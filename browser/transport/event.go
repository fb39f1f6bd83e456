package transport

// Event is one of the event types of this package.
type Event interface{ event() }

// Message is a DevTools protocol event from an attached tab.
type Message struct {
	Tab     TabID
	Session string // as in Command
	Method  string
	Params  []byte // JSON, which the receiver may keep
}

// Opened reports a new tab, once.
type Opened struct {
	Tab       TabID
	URL       string
	Opener    TabID // the tab whose page opened it, or 0
	Displaced TabID // the tab that the user had in front until this one took its place, or 0
	Held      bool  // it makes no request until the listener sends [Resume], so that it can be attached first
}

// Navigated reports that a tab, attached or not, shows another URL.
type Navigated struct {
	Tab TabID
	URL string
}

// Closed reports that a tab is no more.
type Closed struct{ Tab TabID }

// Detached reports that the browser or the user ended a tab's debugger session.
// The tab may live on.
type Detached struct{ Tab TabID }

// Paused reports that the user stopped espai, or let it go on.
type Paused struct{ Paused bool }

// Downloaded reports the end of a download. The browser does not always say which tab
// began it: match URL against Page.downloadWillBegin.
type Downloaded struct {
	Tab   TabID  // the tab whose navigation turned into it, or 0 if that is not known
	URL   string // after redirects
	Path  string
	Error string // why it failed, if it did
}

// Ended is the last event: the browser has gone, or the transport was closed.
type Ended struct{}

func (Message) event()    {}
func (Opened) event()     {}
func (Navigated) event()  {}
func (Closed) event()     {}
func (Detached) event()   {}
func (Paused) event()     {}
func (Downloaded) event() {}
func (Ended) event()      {}
