package netcap

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/espai/espai/internal/budget"
)

// Bounds on the messages kept of one socket or event stream, in bytes.
const (
	maxMessage    = 64 << 10
	maxTranscript = 256 << 10
	messageCost   = 48
)

// A transcript is the latest messages of a WebSocket or an EventSource.
type transcript struct {
	messages []message
	bytes    int
}

type message struct {
	at   float64
	line string
}

func (e *entry) addMessage(at float64, prefix, data string) {
	e.Messages++
	if len(data) > maxMessage {
		data = fmt.Sprintf("%s… (%d bytes in all)", budget.Head(data, maxMessage), len(data))
	}
	t := &e.transcript
	// Further lines are indented, so that none can pass for a message.
	line := prefix + strings.ReplaceAll(data, "\n", "\n  ") + "\n"
	t.messages = append(t.messages, message{at, line})
	t.bytes += len(line) + messageCost
	if t.bytes <= maxTranscript {
		return
	}
	for t.bytes > maxTranscript*3/4 && len(t.messages) > 1 {
		t.bytes -= len(t.messages[0].line) + messageCost
		t.messages = t.messages[1:]
	}
	t.messages = slices.Clone(t.messages) // frees the dropped ones
}

// body returns the messages in the order of time, a line each.
func (t transcript) body(total int) body {
	var text []byte
	for _, m := range slices.SortedStableFunc(slices.Values(t.messages), func(a, b message) int { return cmp.Compare(a.at, b.at) }) {
		text = append(text, m.line...)
	}
	b := body{bytes: text, mime: "text/plain"}
	if dropped := total - len(t.messages); dropped > 0 {
		b.note = fmt.Sprintf("the first %d messages were dropped to make room", dropped)
	}
	return b
}

func (l *Log) streamEvent(e *entry, ev *event) {
	prefix := "< "
	if ev.EventName != "message" {
		prefix += budget.Head(ev.EventName, listedURL) + ": "
	}
	e.addMessage(ev.Timestamp, prefix, ev.Data)
}

func (l *Log) socketCreated(e *entry, ev *event) {
	if e.ID == 0 {
		e.Method, e.Type = "GET", "websocket"
		l.announce(e, ev.URL)
	}
}

func (l *Log) socketRequested(e *entry, ev *event) { e.requestHeaders = ev.Request.Headers }
func (l *Log) socketSent(e *entry, ev *event)      { e.addFrame("> ", ev) }
func (l *Log) socketReceived(e *entry, ev *event)  { e.addFrame("< ", ev) }

func (e *entry) addFrame(prefix string, ev *event) {
	const textFrame = 1
	if ev.Response.Opcode != textFrame {
		prefix += "(binary, base64) "
	}
	e.addMessage(ev.Timestamp, prefix, ev.Response.PayloadData)
}
