package protocol

import "strings"

// Reason is what one of Chromium's error messages means.
type Reason int

// The reasons that espai tells apart.
const (
	Other           Reason = iota
	DocumentGone           // the document, frame or object that a command named has been replaced
	Detached               // the debugger session has ended
	NoTab                  // the tab has been closed
	Restricted             // the page is closed to debuggers
	Policy                 // an administrator's policy keeps the debugger out
	ForeignFrame           // another extension has a frame in the page
	AlreadyAttached        // this extension has a session on the tab
	NoFileAccess           // the extension may not touch local files
	NoDialog               // there is no dialog to answer
	NoBody                 // the browser does not hold that body
	Terminated             // a script ran past its time limit
	BadCookie              // a cookie's fields do not go together
	BadPageRange           // a range of pages to print is malformed, or past the end
	BadTimezone            // there is no time zone of that name
	OverrideTaken          // another session overrides the locale or time zone of this process
	Tracing                // the browser is recording a trace already
	NotTracing             // this session is recording no trace
	UnknownMethod          // the method does not exist, or not on this transport
)

var phrases = []struct {
	text   string
	reason Reason
}{
	{"Cannot find context", DocumentGone},
	{"uniqueContextId not found", DocumentGone},
	{"Could not find object", DocumentGone},
	{"Execution context was destroyed", DocumentGone},
	{"Cannot find default execution context", DocumentGone},
	{"Inspected target navigated or closed", DocumentGone},
	{"No frame for given id", DocumentGone},
	{"Not attached to an active page", DocumentGone},
	{"Session with given id not found", Detached},
	{"Debugger is not attached", Detached},
	{"Detached while handling command", Detached},
	{"No tab with", NoTab},
	{"No target with given id", NoTab},
	{"of different extension", ForeignFrame},
	{"Host access is restricted by policy", Policy},
	{"Screenshot capture is restricted", Policy},
	{"Cannot access", Restricted},
	{"Cannot attach to this target", Restricted},
	{"cannot be scripted", Restricted},
	{"Another debugger is already attached", AlreadyAttached},
	{"Not allowed", NoFileAccess},
	{"No dialog is showing", NoDialog},
	{"No resource with given identifier", NoBody},
	{"No data found for resource", NoBody},
	{"evicted from inspector cache", NoBody},
	{"No post data available", NoBody},
	{"Execution was terminated", Terminated},
	{"Invalid cookie fields", BadCookie},
	{"Page range", BadPageRange},
	{"Invalid timezone", BadTimezone},
	{"is already in effect", OverrideTaken},
	{"Tracing has already been started", Tracing},
	{"Tracing is not started", NotTracing},
	{"wasn't found", UnknownMethod},
}

// ReasonOf is the one function that reads Chromium's messages, which come with
// no useful code. Pass it only errors from a command, never text from a page.
func ReasonOf(err error) Reason {
	if err == nil {
		return Other
	}
	message := err.Error()
	for _, phrase := range phrases {
		if strings.Contains(message, phrase.text) {
			return phrase.reason
		}
	}
	return Other
}
