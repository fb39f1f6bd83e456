// Package socket carries a link's messages over a WebSocket.
//
// An address or a header may hold a secret, so its errors name only the host.
package socket

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"

	"github.com/coder/websocket"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/wire/link"
)

// maxPage is the most that Get reads.
const maxPage = 1 << 20

// Refusal is an HTTP reply other than the one that was wanted.
type Refusal struct {
	Host   string
	Status int
	Body   []byte // its start, which may repeat a secret
}

// Error leaves out the body.
func (r *Refusal) Error() string {
	return fmt.Sprintf("%s answered %d %s", r.Host, r.Status, http.StatusText(r.Status))
}

// Accept upgrades a request, and has answered it if it fails. The connection cuts
// a message that is longer than limit to one byte more than that.
func Accept(w http.ResponseWriter, r *http.Request, limit int64) (link.Conn, error) {
	ws, err := websocket.Accept(w, r, nil)
	if err != nil {
		return nil, err
	}
	return newConn(ws, limit), nil
}

// Dial opens a connection, with a limit as for Accept. ctx bounds only the start.
func Dial(ctx context.Context, address *url.URL, header http.Header, limit int64) (link.Conn, error) {
	//nolint:bodyclose // the library closes it
	ws, response, err := websocket.Dial(ctx, address.String(), &websocket.DialOptions{
		HTTPClient: client(), HTTPHeader: header, Host: header.Get("Host"),
	})
	switch {
	case err == nil:
		return newConn(ws, limit), nil
	case response != nil && response.Body != nil:
		return nil, refusal(address, response)
	}
	return nil, unreachable(ctx, address, err)
}

// Get reads a small page, such as the one that names a WebSocket.
func Get(ctx context.Context, address *url.URL, header http.Header) ([]byte, error) {
	request := &http.Request{URL: address, Header: header, Host: header.Get("Host"), Close: true}
	if header == nil {
		request.Header = http.Header{}
	}
	response, err := client().Do(request.WithContext(ctx))
	if err != nil {
		return nil, unreachable(ctx, address, err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, refusal(address, response)
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, maxPage))
	if err != nil {
		return nil, unreachable(ctx, address, err)
	}
	return body, nil
}

// client follows no redirect, which would carry the headers elsewhere.
func client() *http.Client {
	return &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
}

func refusal(address *url.URL, response *http.Response) error {
	body, _ := io.ReadAll(io.LimitReader(response.Body, 1<<10)) // the status is enough
	return &Refusal{address.Host, response.StatusCode, body}
}

// unreachable keeps only the causes that quote neither the request nor the reply.
func unreachable(ctx context.Context, address *url.URL, err error) error {
	if ctx.Err() != nil {
		return fmt.Errorf("%s did not answer: %w", address.Host, context.Cause(ctx))
	}
	cause := errors.New("no HTTP reply came; check the scheme and the port")
	if network, ok := errors.AsType[*net.OpError](err); ok {
		cause = network
	} else if certificate, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		cause = certificate
	}
	return fault.BrowserGone.Errorf("cannot reach %s: %w", address.Host, cause)
}

// conn has no deadlines of its own: its link closes it.
type conn struct {
	ws    *websocket.Conn
	limit int64
}

func newConn(ws *websocket.Conn, limit int64) conn {
	ws.SetReadLimit(-1) // past that limit the library would end the connection
	return conn{ws, limit}
}

func (c conn) Read() ([]byte, error) {
	_, r, err := c.ws.Reader(context.Background())
	if websocket.CloseStatus(err) != -1 {
		return nil, io.EOF // the other end's reason may repeat a secret
	} else if err != nil {
		return nil, err
	}
	message, err := io.ReadAll(io.LimitReader(r, c.limit+1))
	if err == nil && int64(len(message)) > c.limit {
		_, err = io.Copy(io.Discard, r)
	}
	return message, err
}

func (c conn) Write(message []byte) error {
	return c.ws.Write(context.Background(), websocket.MessageText, message)
}

func (c conn) Close() error { return c.ws.CloseNow() }
