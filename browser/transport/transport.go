// Package transport defines the link between espai's engine and a browser.
// The extension's relay and the DevTools pipe both implement it.
//
// Match its errors with errors.Is and browser.ErrBrowserGone, browser.ErrPaused,
// browser.ErrUnsupported or browser.ErrTooLarge.
package transport

import (
	"context"
)

// Transport carries commands to a browser's tabs, and their events back.
// Its methods are safe for concurrent use. When ctx ends they return context.Cause(ctx).
type Transport interface {
	// Tabs lists the open tabs without attaching to any.
	Tabs(ctx context.Context) ([]Tab, error)
	// Open opens a tab on about:blank, in front only if active is set. It is that of the agent that [AgentOf] names.
	Open(ctx context.Context, active bool) (TabID, error)
	// Attach starts a fresh debugger session on a tab.
	Attach(ctx context.Context, tab TabID) error
	// Do works on a tab from outside its page, attached or not.
	Do(ctx context.Context, tab TabID, op Op) error
	// Send sends a command, after every command sent before it. wait returns the
	// result as JSON; it may be called once, or never. A command whose session
	// ends first fails.
	Send(ctx context.Context, command Command) (wait func() ([]byte, error))
	// About describes the other end. It does not change.
	About() About
	// Listen sets the one function that receives events. It is called for one
	// event at a time, in the browser's order, and before any later reply is
	// delivered, so it must not block or wait for a command.
	Listen(handle func(Event))
	// Close ends the link, delivers Ended, and waits for the transport's goroutines.
	Close() error
}

// Isolator is a Transport whose browser can keep sets of tabs apart, each with its own cookies and storage.
type Isolator interface {
	// NewContext makes such a set, and returns its id.
	NewContext(ctx context.Context) (string, error)
	// OpenIn is Open in a context.
	OpenIn(ctx context.Context, id string, active bool) (TabID, error)
	// CloseContext closes a context's tabs, and discards its data.
	CloseContext(ctx context.Context, id string) error
}

// About describes the browser at the other end of a transport.
type About struct {
	Browser string `json:"browser"` // its name
	// Origin and Version are those of the extension that relays, if one does.
	Origin  string `json:"origin,omitzero"` // "chrome-extension://ID/"
	Version string `json:"extension,omitzero"`
	// Stamp tells builds of the extension apart, also those of one version.
	Stamp string `json:"extension_stamp,omitzero"`
	// Host is the name of the native host that the extension starts.
	Host string `json:"host,omitzero"`
	// Profile tells this browser profile from others. The user sets it in the extension's popup.
	Profile string `json:"profile,omitzero"`
	// Policy is the browser's message, if an administrator's policy refused the last attempt to debug a tab.
	Policy string `json:"policy,omitzero"`
}

// TabID names a tab for as long as it is open.
type TabID int

// Tab is what the browser says of a tab without being attached to it.
type Tab struct {
	ID        TabID  `json:"id"`
	URL       string `json:"url"`
	Title     string `json:"title"`
	Window    int    `json:"window"`             // the id of the window that it is in
	Active    bool   `json:"active"`             // in front in its window
	Context   string `json:"context,omitzero"`   // the id of the isolated context that it is in, if any
	Discarded bool   `json:"discarded,omitzero"` // unloaded to save memory
	Blocked   bool   `json:"blocked,omitzero"`   // on a site that espai must stay out of, so it has no URL or title
	Agent     string `json:"agent,omitzero"`     // whose it is, unless it is the user's
	Opener    TabID  `json:"opener,omitzero"`    // the tab whose page opened it, if the engine saw that
	Shared    bool   `json:"shared,omitzero"`    // the user has put it in that agent's group
	ReadOnly  bool   `json:"read_only,omitzero"` // the reach that the user has set lets espai only read it
	Asking    bool   `json:"asking,omitzero"`    // the user's until they answer a question, so it has only its site for a URL
}

// Command is a DevTools protocol command for an attached tab.
type Command struct {
	Tab     TabID
	Session string // a frame's or worker's session; empty for the tab's own
	Method  string
	Params  []byte // a JSON object, or empty
}

// Op is something done to a tab from outside its page.
type Op string

// The operations.
const (
	// Detach ends the debugger session, if there is one.
	Detach Op = "detach"
	// Activate brings the tab to the front of its window, and focuses the window.
	Activate Op = "activate"
	// StepBack undoes a tab's coming to the front by itself, as a popup or with a leave-page dialog.
	// The tab that it displaced is put back, and a window that lacked the focus is not given it, where that can be avoided.
	StepBack Op = "stepBack"
	// Resume lets a popup that was reported as [Opened.Held] begin to load.
	Resume Op = "resume"
	// Remove closes the tab without asking its page.
	Remove Op = "remove"
	// Reload starts to load the tab again, also a crashed or discarded one.
	Reload Op = "reload"
	// Blank takes the tab to about:blank, and returns once it is there.
	Blank Op = "blank"
	// EvictFrames removes other extensions' frames, which make Chromium refuse the debugger.
	EvictFrames Op = "evictFrames"
	// OpenWorld creates the extension's content-script world in each of the tab's
	// frames. Only that world has chrome.dom, which sees into closed shadow roots.
	OpenWorld Op = "openWorld"
)

// Error is the browser's own refusal of a command or an operation.
type Error struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
}

// Error returns the browser's message.
func (e *Error) Error() string { return e.Message }
