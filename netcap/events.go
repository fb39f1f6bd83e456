package netcap

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"

	"github.com/espai/espai/internal/secret"
)

// event has the fields of every event that the log reads.
type event struct {
	session cdp.Session

	RequestID string  `json:"requestId"`
	LoaderID  string  `json:"loaderId"`
	FrameID   string  `json:"frameId"`
	Document  string  `json:"documentURL"`
	Timestamp float64 `json:"timestamp"`
	Type      string  `json:"type"`
	URL       string  `json:"url"`
	Request   struct {
		URL             string       `json:"url"`
		Method          string       `json:"method"`
		Headers         jsonv2.Value `json:"headers"`
		HasPostData     bool         `json:"hasPostData"`
		PostDataEntries []bodyPart   `json:"postDataEntries"`
	} `json:"request"`
	Response             response     `json:"response"`
	RedirectResponse     *response    `json:"redirectResponse"`
	RedirectHasExtraInfo bool         `json:"redirectHasExtraInfo"`
	HasExtraInfo         bool         `json:"hasExtraInfo"`
	Headers              jsonv2.Value `json:"headers"`
	DataLength           int          `json:"dataLength"`

	ErrorText       string `json:"errorText"`
	ErrorMessage    string `json:"errorMessage"`
	BlockedReason   string `json:"blockedReason"`
	CorsErrorStatus struct {
		CorsError string `json:"corsError"`
	} `json:"corsErrorStatus"`

	EventName string `json:"eventName"`
	Data      string `json:"data"`

	Reason string `json:"reason"`
	Frame  struct {
		ID       string `json:"id"`
		ParentID string `json:"parentId"`
		LoaderID string `json:"loaderId"`
	} `json:"frame"`
}

// response is an HTTP response, or a WebSocket's frame.
type response struct {
	Status      int          `json:"status"`
	StatusText  string       `json:"statusText"`
	Protocol    string       `json:"protocol"`
	Headers     jsonv2.Value `json:"headers"`
	MimeType    string       `json:"mimeType"`
	Charset     string       `json:"charset"`
	Opcode      int          `json:"opcode"`
	PayloadData string       `json:"payloadData"`
}

var handlers = map[string]func(*Log, *event){
	network.RequestWillBeSent.Method:                  (*Log).requested,
	network.RequestWillBeSentExtraInfo.Method:         (*Log).wireRequest,
	network.ResponseReceivedExtraInfo.Method:          (*Log).wireResponse,
	network.ResponseReceived.Method:                   onEntry((*Log).responded),
	network.DataReceived.Method:                       onEntry((*Log).received),
	network.LoadingFinished.Method:                    onEntry((*Log).finished),
	network.LoadingFailed.Method:                      onEntry((*Log).failed),
	network.EventSourceMessageReceived.Method:         onEntry((*Log).streamEvent),
	network.WebSocketCreated.Method:                   onEntry((*Log).socketCreated),
	network.WebSocketWillSendHandshakeRequest.Method:  onEntry((*Log).socketRequested),
	network.WebSocketHandshakeResponseReceived.Method: onEntry((*Log).responded),
	network.WebSocketFrameSent.Method:                 onEntry((*Log).socketSent),
	network.WebSocketFrameReceived.Method:             onEntry((*Log).socketReceived),
	network.WebSocketFrameError.Method:                onEntry((*Log).failed),
	network.WebSocketClosed.Method:                    onEntry((*Log).finished),
	page.FrameNavigated.Method:                        (*Log).frameNavigated,
	page.FrameDetached.Method:                         (*Log).frameDetached,
}

// onEntry adapts a handler of one request. A frame's document or a worker's
// script is announced on the parent's session and ends on the child's, which
// then holds the body.
func onEntry(handle func(*Log, *entry, *event)) func(*Log, *event) {
	return func(l *Log, ev *event) {
		e := l.entryFor(ev)
		if !e.on(ev.session) {
			e.sessions = append([]cdp.Session{ev.session}, without(e.sessions, ev.session)...)
		}
		handle(l, e, ev)
		l.update(e)
	}
}

func (l *Log) requested(ev *event) {
	e := l.entryFor(ev)
	if !slices.Contains(e.sessions, ev.session) {
		e.sessions = append(slices.Clip(e.sessions), ev.session)
	}
	if e.ID != 0 {
		if ev.RedirectResponse == nil {
			return // announced again, by another session or for a retry
		}
		e = l.redirect(e, ev)
	}
	e.Method, e.Type = ev.Request.Method, cmp.Or(e.Type, strings.ToLower(ev.Type))
	e.frame, e.loader, e.began = ev.FrameID, ev.LoaderID, ev.Timestamp
	e.requestHeaders, e.document = ev.Request.Headers, strings.Clone(cutURL(ev.Document, listedURL))
	e.sent = newRequestBody(ev.Request.HasPostData, ev.Request.PostDataEntries)
	e.workerScript = ev.LoaderID == "" && (e.Type == "script" || e.Type == "other")
	l.announce(e, ev.Request.URL)
	l.prefetch(e)
	l.update(e)
}

// announce gives an entry its id and its place in the log.
func (l *Log) announce(e *entry, url string) {
	l.last++
	e.ID, e.Started = l.last, time.Now()
	e.url = cutURL(url, maxURL)
	e.URL = cutURL(secret.URL(e.url), listedURL)
	e.signature = signatureOf(e.Method, e.url, e.sent)
	if e.Type != "document" {
		markRecurring(e, l.entries, l.actions > 0)
	}
	e.byAction = l.actions > 0 && !e.Recurring
	if i := slices.Index(l.early, e); i >= 0 {
		l.early = slices.Delete(l.early, i, i+1)
	}
	l.entries = append(l.entries, e)
	l.signal()
}

// redirect ends a hop and returns the next. What has been heard of an outcome
// came early, and belongs to a later hop.
func (l *Log) redirect(hop *entry, ev *event) *entry {
	next := new(*hop)
	next.cost, next.Recurring = 0, false
	l.latest[next.requestID] = next

	hop.wire = wire{}
	if ev.RedirectHasExtraInfo {
		hop.wire.due = time.Now().Add(wireLimit)
		hop.wire.requests = handOver(hop, &next.wire.requests, &next.wire.lackRequest)
		hop.wire.responses = handOver(hop, &next.wire.responses, &next.wire.lackResponse)
	}
	hop.setResponse(ev.RedirectResponse)
	hop.Size, hop.Messages, hop.Error, hop.transcript = 0, 0, "", transcript{}
	hop.silence = nil
	hop.done, hop.redirected, hop.ended = true, true, ev.Timestamp
	l.update(hop)
	return next
}

func (e *entry) setResponse(r *response) {
	e.Status, e.Mime, e.charset, e.responseHeaders = r.Status, r.MimeType, r.Charset, r.Headers
	e.statusText, e.protocol = r.StatusText, r.Protocol
}

func (l *Log) responded(e *entry, ev *event) {
	e.setResponse(&ev.Response)
	e.answered = ev.Timestamp
	if ev.HasExtraInfo {
		e.wire.due = time.Now().Add(wireLimit)
	}
	e.Type = cmp.Or(strings.ToLower(ev.Type), e.Type)
	if e.Type == "fetch" {
		headers := headersOf(e.responseHeaders, nil)
		e.length, e.noStore = headers["content-length"], strings.Contains(strings.ToLower(headers["cache-control"]), "no-store")
	}
	l.expectReading(e)
}

func (l *Log) received(e *entry, ev *event) {
	e.Size += ev.DataLength
	l.expectReading(e)
}

func (l *Log) finished(e *entry, ev *event) {
	if e.abandoned {
		e.abandoned, e.Error = false, ""
	}
	e.done, e.ended = true, ev.Timestamp
	e.stopWaiting()
	l.signal()
}

func (l *Log) failed(e *entry, ev *event) {
	l.finished(e, ev)
	e.Error = cmp.Or(ev.ErrorText, ev.ErrorMessage, "failed")
	if cors := ev.CorsErrorStatus.CorsError; cors != "" {
		e.Error += " (CORS: " + cors + ")"
	} else if ev.BlockedReason != "" {
		e.Error += " (blocked: " + ev.BlockedReason + ")"
	}
}
