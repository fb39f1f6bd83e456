package apimap

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/netcap"
)

const csrfNames = `(?i)csrf|xsrf|authenticity_token|requestverificationtoken|^_token$`

var (
	headerForm = lazy(`^[a-z][a-z0-9_-]{0,63}$`)
	// notBorrowed is the headers that the browser sets, and those that hold for one request alone.
	notBorrowed = lazy(`^(accept(-.*)?|cache-control|connection|content-.*|cookie|dnt|host|if-.*|origin|pragma|priority|proxy-.*|range|referer|` +
		`sec-.*|te|upgrade.*|user-agent|x-client-data|x-forwarded-.*|x-(original|rewrite)-ur.|baggage|.*trace.*|.*(request|correlation)-id)$`)
	credential = lazy(`auth|csrf|xsrf|token|nonce|api-?key|session`)
	csrf       = lazy(csrfNames)
	// sessionField is a field of a query or a body that belongs to the session, and not to the call.
	sessionField = lazy(csrfNames + `|^(access_?token|api_?key|sesskey|_wpnonce|_ajax_nonce)$`)
	// hiddenField belongs to the session too, if the page keeps it in a hidden field.
	hiddenField = lazy(`^(token|nonce)$`)
)

// addedByPage reports a request header that a script has set, and that a replay needs too.
func addedByPage(name string) bool {
	return headerForm.MatchString(name) && !notBorrowed.MatchString(name) && !methodOverride.MatchString(name) && !random(name)
}

// A tokenSource finds the values that a map must not hold. Each comes from the present page,
// goes only to the origin that the page sends it to, and is kept for one call.
type tokenSource struct {
	page   *page
	origin string
	calls  []*netcap.Detail // the page's to origin, the latest first
	lent   []string
}

// tokenSourceFor looks no further back than the page's loading: an earlier token may be another user's.
func (p *page) tokenSourceFor(ctx context.Context, origin string) (*tokenSource, error) {
	calls := slices.DeleteFunc(p.calls(ctx, p.loaded(ctx)), func(d *netcap.Detail) bool { return originOf(d.URL) != origin })
	slices.Reverse(calls)
	for _, d := range calls {
		maps.DeleteFunc(d.RequestHeaders, func(name, value string) bool { return slices.Contains(p.Given, name+": "+value) })
	}
	if origin != p.Origin && len(calls) == 0 {
		return nil, fault.BadValue.Errorf("the operation is on %s, which this page has not been seen to call, so first do something there that does: %w", origin, ErrElsewhere)
	}
	return &tokenSource{page: p, origin: origin, calls: calls}, nil
}

// ofSession reports a field whose value is the page's to give.
func (l *tokenSource) ofSession(name string) bool {
	return sessionField.MatchString(name) || hiddenField.MatchString(name) && l.page.Fields[name] != ""
}

// sendsCookies reports whether the page's own calls do. A server that expects none may refuse them.
func (l *tokenSource) sendsCookies() bool {
	return slices.ContainsFunc(l.calls, func(d *netcap.Detail) bool { return d.RequestHeaders["cookie"] != "" })
}

// header returns "" for one that the call can do without.
func (l *tokenSource) header(name string) (string, error) {
	if strings.Contains(name, "idempotency") {
		return rand.Text(), nil // with the page's key, the server would answer as before and do nothing
	}
	// A cookie of the header's name is the freshest, where tokens change with each request.
	bare := strings.TrimPrefix(name, "x-")
	value, _ := url.PathUnescape(cmp.Or(l.page.Cookies[bare], l.page.Cookies[strings.ReplaceAll(bare, "-", "_")]))
	if l.origin != l.page.Origin {
		value = ""
	}
	for _, d := range l.calls {
		value = cmp.Or(value, d.RequestHeaders[name])
	}
	if !credential.MatchString(name) {
		return value, nil
	}
	return l.lend("header", name, value)
}

func (l *tokenSource) queryField(name string) (string, error) {
	for _, d := range l.calls {
		if u, err := url.Parse(d.URL); err == nil && u.Query().Get(name) != "" {
			return l.lend("parameter", name, u.Query().Get(name))
		}
	}
	return l.lend("parameter", name, "")
}

func (l *tokenSource) bodyField(ctx context.Context, name string) (string, error) {
	for _, d := range l.calls {
		if value, _ := l.page.sentFields(ctx, d)[name].(string); value != "" {
			return l.lend("field", name, value)
		}
	}
	return l.lend("field", name, "")
}

// lend falls back on the CSRF token in the markup: a page that has only read has not sent it yet.
func (l *tokenSource) lend(kind, name, value string) (string, error) {
	if l.origin == l.page.Origin {
		value = cmp.Or(value, l.page.Fields[strings.ToLower(name)])
	}
	if fields := l.page.Fields; csrf.MatchString(name) && l.origin == l.page.Origin {
		value = cmp.Or(value, fields["csrf-token"], fields["csrf_token"], fields["_csrf"],
			fields["csrfmiddlewaretoken"], fields["authenticity_token"], fields["__requestverificationtoken"], fields["_token"])
	}
	if value == "" {
		return "", fault.NoMatch.Errorf("the operation needs the %s %q, which this page has not sent since it loaded; nothing was sent. "+
			"Do something in the page that sends it, or go to a page of the site that does, and replay without loading another", kind, name)
	}
	l.lent = append(l.lent, value[strings.LastIndexByte(value, ' ')+1:]) // without a scheme, such as Bearer
	return value, nil
}

// mask hides what was lent in an answer that repeats it.
func (l *tokenSource) mask(text string) string {
	const shortest = 8 // anything less is no secret, and would match by chance
	for _, value := range l.lent {
		if len(value) >= shortest {
			text = strings.NewReplacer(value, "***", url.QueryEscape(value), "***").Replace(text)
		}
	}
	return text
}

// complete adds to a request what the page would.
func (l *tokenSource) complete(ctx context.Context, e Endpoint, r *request) (err error) {
	for _, name := range e.headers() {
		value, err := l.header(name)
		if err != nil {
			return fmt.Errorf("%s: %w", e, err)
		} else if value != "" {
			r.headers[name] = value
		}
	}
	for _, name := range e.parameters("query") {
		if l.ofSession(name) && !r.query.Has(name) {
			r.query[name] = []string{""}
			if r.query[name][0], err = l.queryField(name); err != nil {
				return fmt.Errorf("%s: %w", e, err)
			}
		}
	}
	_, schema := e.sends()
	if object, ok := r.body.(map[string]any); ok && schema != nil {
		for name := range schema.Properties {
			if _, given := object[name]; l.ofSession(name) && !given {
				if object[name], err = l.bodyField(ctx, name); err != nil {
					return fmt.Errorf("%s: %w", e, err)
				}
			}
		}
	}
	return nil
}
