package netcap

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"net/http"
	"regexp"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"golang.org/x/net/html/charset"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/protocol"
)

// Deadlines for reading from the browser. Open streams and request bodies are
// with the page, which does not answer while it is stuck or shows a dialog.
const (
	bodyTimeout = 20 * time.Second
	pageTimeout = 2 * time.Second
)

var (
	textMime   = regexp.MustCompile(`^text/|json|[/+]xml$|script|urlencoded|^multipart/form-data`)
	binaryMime = regexp.MustCompile(`^(image|audio|video|font)/[^+]*$`)
)

// A body is the bytes of a request or response, with what is needed to read them.
type body struct {
	bytes         []byte
	mime, charset string
	note          string // what a reader should know of it
}

// text decodes the body, and reports false if it is binary.
func (b body) text() (string, bool) {
	isUTF8 := utf8.Valid(b.bytes)
	if b.charset == "" && !textMime.MatchString(b.mime) && (!isUTF8 || bytes.IndexByte(b.bytes, 0) >= 0) {
		return "", false
	}
	label := cmp.Or(b.charset, "utf-8")
	switch {
	case strings.Contains(b.mime, "json") && isUTF8:
		label = "utf-8" // as fetch reads it, whatever the server says
	case b.mime == "text/html" && !isUTF8:
		label = b.charset // if there is none, the document names its own
	}
	encoding, _, _ := charset.DetermineEncoding(b.bytes, "text/plain; charset="+label)
	decoded, err := encoding.NewDecoder().Bytes(b.bytes)
	return strings.TrimPrefix(string(decoded), "\ufeff"), err == nil
}

// Raw returns the bytes of a request's response, and their content type.
func (l *Log) Raw(ctx context.Context, id int) (body []byte, mime string, err error) {
	e, err := l.find(id)
	if err != nil {
		return nil, "", err
	}
	b, err := e.responseBody(ctx)
	if err != nil {
		return nil, "", err
	}
	mime = cmp.Or(b.mime, "application/octet-stream")
	if b.charset != "" {
		mime += "; charset=" + b.charset
	}
	return b.bytes, mime, nil
}

func (e *entry) hasTranscript() bool { return e.Type == "websocket" || e.Messages > 0 }

// responseBody asks each session that may hold the body.
func (e *entry) responseBody(ctx context.Context) (body, error) {
	switch {
	case e.hasTranscript():
		return e.transcript.body(e.Messages), nil
	case e.redirected:
		return body{}, fault.Gone.Errorf("a redirect's body is not kept; the next hop is a later request")
	case e.Status == 0 && e.Error != "":
		return body{}, fault.Gone.Errorf("the request failed, so it has no response")
	case e.Status == 0:
		return body{}, fault.Gone.Errorf("no response has arrived yet")
	case e.Method == http.MethodHead || e.Status == http.StatusNoContent || e.Type == "preflight":
		return body{mime: e.Mime}, nil
	}
	for _, s := range e.sessions {
		b, err := e.readFrom(ctx, s)
		switch {
		case err == nil:
			return b, nil
		case ctx.Err() != nil:
			return body{}, context.Cause(ctx)
		case errors.Is(err, context.DeadlineExceeded):
			return body{}, fault.Timeout.Errorf("the page did not hand over the body: it may be busy or have a dialog open")
		case fault.KindOf(err) != "" && !errors.Is(err, fault.Gone):
			return body{}, err
		}
	}
	if !e.done && !e.abandoned {
		return body{}, fault.Gone.Errorf("the response is still open, and the browser holds none of its body yet")
	}
	return body{}, fault.Gone.Errorf("the body is no longer held by the browser; make the request again to read it")
}

func (e *entry) readFrom(ctx context.Context, s cdp.Session) (body, error) {
	b := body{mime: e.Mime, charset: e.charset}
	var reply struct {
		Body          string `json:"body"`
		Base64Encoded bool   `json:"base64Encoded"`
		BufferedData  []byte `json:"bufferedData"`
	}
	open := !e.done && !e.abandoned
	if open && e.Size > 0 {
		err := e.ask(ctx, s, network.StreamResourceContent.Method, pageTimeout, &reply)
		if len(reply.BufferedData) > 0 || fault.KindOf(err) != "" {
			if b.bytes = reply.BufferedData; !e.isWhole() {
				b.note = "the response is still open: this is what has arrived"
			}
			return b, err
		}
	}
	timeout := bodyTimeout
	if open {
		timeout = pageTimeout
	}
	if err := e.ask(ctx, s, network.GetResponseBody.Method, timeout, &reply); err != nil {
		return b, err
	}
	if reply.Body == "" && e.Size > 0 {
		return b, fault.Gone
	}
	if !reply.Base64Encoded && len(reply.Body) != e.Size && e.Size > 0 && b.charset != "" {
		b.charset = "utf-8" // the page's own copy, which it has decoded
	}
	var err error
	b.bytes, err = bytesOf(reply.Body, reply.Base64Encoded)
	return b, err
}

// ask sends one of the commands that take only a request's id. Their results are
// decoded by hand, since cdproto's refuse a body that holds half an emoji.
func (e *entry) ask(ctx context.Context, s cdp.Session, method string, timeout time.Duration, reply any) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	return protocol.Start(ctx, s, method, network.GetResponseBodyParams{RequestID: network.RequestID(e.requestID)})(reply)
}

func bytesOf(text string, isBase64 bool) ([]byte, error) {
	if isBase64 {
		return base64.StdEncoding.DecodeString(text)
	}
	return []byte(text), nil
}
