// Package fetch reads an http or https URL as text, with no browser and nobody's cookies.
//
// It never connects to a link-local or cloud metadata address, nor to a private one
// once a public one has answered. Each address is judged as it is dialled, so a name
// whose answer changes gains nothing. For that reason it uses no proxy.
//
// Match its errors with errors.Is and browser.ErrBadRequest, browser.ErrRestrictedPage,
// browser.ErrBadValue, browser.ErrTooLarge or browser.ErrNavigationFailed.
package fetch

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"github.com/espai/espai/internal/budget"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/version"
)

// The limits of the zero [Client].
const (
	DefaultMaxBytes = 5_000_000
	DefaultTimeout  = 30 * time.Second
)

const maxRedirects = 10

// Client fetches. The zero value is ready, and safe for concurrent use.
type Client struct {
	// MaxBytes bounds a body after decompression. If it is 0, a PDF may have 64 MiB.
	MaxBytes int
	// Timeout bounds a whole fetch, with its redirects.
	Timeout time.Duration
	// PublicOnly refuses loopback and private addresses even when the URL itself names one.
	PublicOnly bool
	// Allow is asked about the URL and each redirect, before any look-up.
	// Its error ends the fetch, and is returned as it is.
	Allow func(ctx context.Context, u *url.URL) error
	// Resolve looks up a name. Nil means the system's resolver.
	Resolve func(ctx context.Context, host string) ([]netip.Addr, error)
	// Dial connects to an address that has been judged. Nil means TCP.
	Dial func(ctx context.Context, address netip.AddrPort) (net.Conn, error)
	// ReadPDF returns the text of each page of a PDF, as Pages of package snapshot/pdf does. If it is nil, a PDF is an [ErrNotText].
	ReadPDF func(ctx context.Context, file []byte) ([]string, error)
}

// Response is what a URL answered, whatever its status.
type Response struct {
	URL    string // after redirects, and without any user name and password
	Status int
	Type   string // the media type, without parameters
	Body   string // in UTF-8; of a PDF, its text under a heading for each page
}

// IsHTML reports whether the body is a web page.
func (r *Response) IsHTML() bool { return r.Type == "text/html" || r.Type == "application/xhtml+xml" }

// Get fetches a URL. An HTTP error page is a success, with its status.
func (c *Client) Get(ctx context.Context, address string) (*Response, error) {
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(c.Timeout, DefaultTimeout))
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, strings.TrimSpace(address), nil)
	if err != nil {
		return nil, fault.BadRequest.Errorf("the URL is malformed (%w); nothing was sent", withoutURL(err))
	}
	if !isWeb(request.URL) {
		return nil, fault.BadRequest.Errorf("the URL must begin with http:// or https:// and a host; nothing was sent")
	}
	if err := c.allow(ctx, request.URL); err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", version.UserAgent)
	request.Header.Set("Accept", "text/html,application/xhtml+xml,text/*;q=0.9,application/json;q=0.9,*/*;q=0.1")

	// No connection outlives its request, so that every hop is dialled, and so judged.
	route := &route{client: c}
	transport := &http.Transport{
		DialContext:       func(_ context.Context, _, address string) (net.Conn, error) { return route.dial(ctx, address) },
		DisableKeepAlives: true, ForceAttemptHTTP2: true, MaxResponseHeaderBytes: 256 << 10,
	}
	defer transport.CloseIdleConnections()
	jar, _ := cookiejar.New(nil) // never fails. Some sites redirect until they get their own cookie back
	var refusal error
	response, err := (&http.Client{Transport: transport, Jar: jar, CheckRedirect: func(next *http.Request, via []*http.Request) error {
		next.Header.Del("Referer") // the last URL may hold a token
		refusal = c.follow(ctx, next.URL, len(via))
		return refusal
	}}).Do(request)
	if refusal != nil {
		return nil, refusal
	} else if err != nil {
		return nil, failure(ctx, err)
	}
	defer response.Body.Close()
	return c.read(ctx, response)
}

func isWeb(u *url.URL) bool { return (u.Scheme == "http" || u.Scheme == "https") && u.Hostname() != "" }

func (c *Client) allow(ctx context.Context, u *url.URL) error {
	if c.Allow == nil {
		return nil
	}
	return c.Allow(ctx, new(*u))
}

func (c *Client) follow(ctx context.Context, next *url.URL, hops int) error {
	if !isWeb(next) {
		return fault.RestrictedPage.Errorf("the server redirects to a %q URL; only http and https are followed", clip(next.Scheme))
	}
	if hops > maxRedirects {
		return fault.NavigationFailed.Errorf("the server redirected more than %d times; open the URL in a tab", maxRedirects)
	}
	return c.allow(ctx, next)
}

func failure(ctx context.Context, err error) error {
	switch err = withoutURL(err); {
	case errors.Is(err, fault.RestrictedPage):
		return err
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return fault.Timeout.Errorf("the server did not finish answering in time; try again, or open the URL in a tab")
	case ctx.Err() != nil:
		return context.Cause(ctx)
	}
	return fault.NavigationFailed.Errorf("the fetch failed (%w); check the URL, or open it in a tab, which unlike fetch uses a proxy if there is one", err)
}

// withoutURL drops the URL that net/http puts before a cause, since it may hold a secret.
func withoutURL(err error) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		return wrapped.Err
	}
	return err
}

func clip(text string) string { return budget.Clip(text, 80) }
