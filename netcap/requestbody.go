package netcap

import (
	"context"
	"fmt"
	"mime"
	"strconv"

	"github.com/chromedp/cdproto/network"

	"github.com/espai/espai/internal/fault"
)

const (
	maxRequestBody = 256 << 10 // bytes kept in the log; a larger body is with the page, until that navigates
	maxUpload      = 4 << 20   // bytes of a body that is fetched from the page at all
	maxRescuers    = 16
)

// requestBody is what the log holds of what a request sent.
type requestBody struct {
	bytes   []byte
	partial bool // it has Blobs or files, or is too large to keep
	asked   bool // a prefetch has begun
}

// bodyPart has no bytes if it is a Blob or a file.
type bodyPart struct {
	Bytes []byte `json:"bytes"`
}

func newRequestBody(exists bool, parts []bodyPart) requestBody {
	b := requestBody{partial: exists && len(parts) == 0}
	for _, part := range parts {
		if part.Bytes == nil || len(b.bytes)+len(part.Bytes) > maxRequestBody {
			b.partial = true
			continue
		}
		b.bytes = append(b.bytes, part.Bytes...)
	}
	return b
}

// prefetch fetches a body that holds Blobs while its page is still there. Only
// the headers on the wire say whether it is small enough.
func (l *Log) prefetch(e *entry) {
	if !e.sent.partial || e.sent.asked || l.rescuing == maxRescuers || l.open.Err() != nil {
		return
	}
	size, err := strconv.Atoi(headersOf(nil, e.wire.requests)["content-length"])
	if err != nil || size > maxRequestBody {
		return
	}
	e.sent.asked = true
	l.rescuing++
	copied := *e
	l.prefetches.Go(func() {
		data, err := copied.askRequestBody(l.open)
		l.mu.Lock()
		defer l.mu.Unlock()
		l.rescuing--
		if err == nil && len(data) <= maxRequestBody && len(data) >= len(e.sent.bytes) {
			e.sent.bytes, e.sent.partial = data, len(data) < size
			l.update(e)
			l.trim()
		}
	})
}

func (e *entry) askRequestBody(ctx context.Context) ([]byte, error) {
	var reply struct {
		PostData      string `json:"postData"`
		Base64Encoded bool   `json:"base64Encoded"`
	}
	for _, s := range e.sessions {
		if e.ask(ctx, s, network.GetRequestPostData.Method, pageTimeout, &reply) == nil {
			return bytesOf(reply.PostData, reply.Base64Encoded)
		}
	}
	return nil, fault.Gone.Errorf("the request's body is no longer held by the browser")
}

// requestBody returns what the request sent, as far as the log or the page still has it.
func (e *entry) requestBody(ctx context.Context) (body, error) {
	b := body{bytes: e.sent.bytes}
	headers := headersOf(e.requestHeaders, e.wire.requests)
	if kind, params, err := mime.ParseMediaType(headers["content-type"]); err == nil {
		b.mime, b.charset = kind, params["charset"]
	}
	if !e.sent.partial {
		return b, nil
	}
	size, _ := strconv.Atoi(headers["content-length"])
	if size > maxUpload {
		b.note = fmt.Sprintf("the request sent %d bytes, and files and bodies past %d are not read", size, maxUpload)
		return b, nil
	}
	data, err := e.askRequestBody(ctx)
	if len(data) > len(b.bytes) {
		b.bytes = data
	}
	if len(b.bytes) == 0 {
		return b, err
	}
	if err != nil || len(b.bytes) < size {
		b.note = "the request's body is shown without the contents of its files"
	}
	return b, nil
}
