package console

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/runtime"

	"github.com/espai/espai/internal/budget"
	"github.com/espai/espai/internal/protocol"
)

var (
	consoleCalled   = runtime.ConsoleAPICalled.Method
	exceptionThrown = runtime.ExceptionThrown.Method
	entryAdded      = log.EntryAdded.Method

	maxArgs   = 50
	maxSource = 200 // bytes
)

// place is where in a script something happened.
type place struct {
	URL        string `json:"url"`
	LineNumber *int   `json:"lineNumber"`
}

func (p place) String() string {
	// A query or user name may hold a secret, and says nothing about the place.
	url, _, _ := strings.Cut(p.URL, "?")
	if scheme, rest, ok := strings.Cut(url, "://"); ok {
		host, _, _ := strings.Cut(rest, "/")
		url = scheme + "://" + rest[strings.LastIndex(host, "@")+1:]
	}
	if url = budget.Shorten(url, maxSource); url == "" || p.LineNumber == nil {
		return url
	}
	return fmt.Sprintf("%s:%d", url, *p.LineNumber+1)
}

// report has the fields of a console call, an exception's details and a log entry.
type report struct {
	place
	Timestamp  float64  `json:"timestamp"`
	Type       string   `json:"type"`
	Level      string   `json:"level"`
	Source     string   `json:"source"`
	Text       string   `json:"text"`
	Args       []object `json:"args"`
	Exception  *object  `json:"exception"`
	StackTrace struct {
		CallFrames []place `json:"callFrames"`
	} `json:"stackTrace"`

	ExceptionDetails *report `json:"exceptionDetails"`
	Entry            *report `json:"entry"`
}

// parse returns the entry for an event, or nil if it makes none.
func parse(method string, params []byte) *entry {
	if method != consoleCalled && method != exceptionThrown && method != entryAdded {
		return nil
	}
	var event report
	if protocol.Unmarshal(params, &event) != nil {
		return nil
	}
	r := cmp.Or(event.ExceptionDetails, event.Entry, &event)
	// A worker's lines come again on its parent, and without their objects.
	if r.Source == "worker" || r.Type == "endGroup" || r.Type == "clear" {
		return nil
	}
	e := &entry{Line: Line{Level: r.level(), Source: r.String()}, message: r.message()}
	if frames := r.StackTrace.CallFrames; e.Source == "" && len(frames) > 0 {
		e.Source = frames[0].String()
	}
	if method == exceptionThrown {
		e.Level, e.uncaught = "error", true
	}
	e.Text = e.message.text(&inspector{})

	// A replay has other handles, and no previews.
	hash := fnv.New64a()
	_, _ = fmt.Fprint(hash, e.Level, e.Source, e.message.prefix)
	for _, arg := range e.message.args {
		_, _ = fmt.Fprint(hash, arg.Type, arg.Value)
	}
	e.identity = identity{cmp.Or(event.Timestamp, r.Timestamp), hash.Sum64()}

	if !slices.ContainsFunc(e.message.args, object.hasMore) || e.message.size() > maxBytes/8 {
		e.message = message{}
	}
	return e
}

func (r *report) level() string {
	switch level := cmp.Or(r.Level, r.Type); level {
	case "debug", "info", "warning", "error":
		return level
	case "verbose":
		return "debug"
	case "assert":
		return "error"
	default:
		return "log"
	}
}

func (r *report) message() message {
	m := message{prefix: r.Text, args: r.Args}
	switch {
	case r.Exception != nil:
		// Live, the text is "Uncaught"; in a replay the error's message follows.
		m = message{prefix: "Uncaught", args: []object{*r.Exception}}
		if strings.HasPrefix(r.Text, "Uncaught (in promise)") {
			m.prefix += " (in promise)"
		}
	case r.Type == "assert":
		m.prefix = "Assertion failed:"
	case r.Text != "" && len(r.Args) > 0:
		m = message{args: append([]object{{Type: "string", Value: r.Text}}, r.Args...)}
	}
	if extra := len(m.args) - maxArgs; extra > 0 {
		m.args = append(slices.Clone(m.args[:maxArgs]), object{Description: fmt.Sprintf("…%d more", extra)})
	}
	m.prefix = budget.Shorten(m.prefix, maxText)
	for i, arg := range m.args {
		if text, ok := arg.Value.(string); ok {
			m.args[i].Value = budget.Shorten(text, maxText)
		}
	}
	return m
}
