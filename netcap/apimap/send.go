package apimap

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"mime"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/jsonpart"
)

var (
	// browsersOwn is the headers that fetch would drop in silence.
	browsersOwn = lazy(`^(accept-(charset|encoding)|access-control-request-.*|connection|content-length|cookie2?|date|dnt|expect|host|keep-alive|origin|` +
		`proxy-.*|referer|sec-.*|set-cookie|te|trailer|transfer-encoding|upgrade|user-agent|via)$`)
	headerValue = lazy(`^[\t -~]*$`)
)

// Request is one of the caller's choosing, for [Send]. It has at most one of JSON, Form and Body.
type Request struct {
	// Method is GET by default or, with a body, POST.
	Method string
	// URL may be relative to the page's.
	URL  string
	JSON json.RawMessage
	// Form holds texts, numbers, booleans and lists of them. It is URL-encoded, unless Headers say multipart/form-data.
	Form map[string]any
	Body string
	// Headers take the place of borrowed ones.
	Headers map[string]string
	// Confirm allows a request that writes.
	Confirm bool

	// Max is the most bytes of the answer to return: 0 means all of it, up to 16 MiB.
	Max int
	// Path is a JSON Pointer to the part of the answer to return, and Shape asks for the structure of that.
	Path  string
	Shape bool
	// Into takes the bytes of a successful answer, of any size, in place of the reply.
	Into io.Writer
	// Expect is the media type that Into is meant for. A web page in its place is no success.
	Expect string
}

// Send makes a request from the tab, as the user: with the cookies, and the tokens that the page's own calls carry.
// The rules of [Map.Replay] hold, but it needs no map. Any answer is a Reply, whatever its status.
func Send(ctx context.Context, tab Tab, req Request) (*Reply, error) {
	r, err := req.check()
	if err != nil {
		return nil, err
	}
	p, err := look(ctx, tab)
	if err != nil {
		return nil, err
	}
	ctx, cancel := withDeadline(ctx, req.Into != nil)
	defer cancel()
	u, err := p.resolve(req.URL)
	if err != nil {
		return nil, err
	}
	e := Endpoint{Operation: &Operation{}, Method: req.method(), Origin: originOf(u.String()), Path: cmp.Or(u.EscapedPath(), "/")}
	l, err := p.tokenSourceFor(ctx, e.Origin)
	if err != nil {
		return nil, err
	}
	if g, _ := graphQLOf(string(req.JSON)); g.reads() && e.Method == http.MethodPost && u.RawQuery == "" && l.speaksGraphQL(ctx, e.Path) && plainGraphQL(req.JSON) {
		e.GraphQL = g
	}
	writes := e.Writes() || harmfulPath.MatchString(u.Path) || harmfulQuery(u.Query()) || slices.ContainsFunc(sortedKeys(r.headers), methodOverride.MatchString)
	if writes && !req.Confirm {
		return nil, fmt.Errorf("%s on %s writes, so %w", e, e.Origin, ErrUnconfirmed)
	}
	call := fetchCall{URL: e.Origin + e.Path, Headers: r.headers, Given: maps.Clone(r.headers), writes: writes}
	l.addHeaders(e, r.headers)
	if query := l.withTokens(ctx, e, u, r.body); query != "" {
		call.URL += "?" + query
	}
	call.Body = req.encode(r)
	if call.Stream = req.Into != nil || req.Path != "" || req.Shape; !call.Stream {
		return p.exchange(ctx, e, l, call, req.Max)
	}
	o, err := p.fetch(ctx, e, l, call)
	if err != nil {
		return nil, err
	}
	body := &answerStream{ctx: ctx, tab: tab, id: o.Stream}
	defer body.close()
	reply, err := req.consume(e, o, bufio.NewReader(body), l)
	if err != nil {
		return nil, fmt.Errorf("%s answered %d, but %w; %s", e, o.Status, err, call.aftermath())
	}
	return reply, nil
}

func (req Request) method() string {
	if req.Method == "" && (req.JSON != nil || req.Form != nil || req.Body != "") {
		return http.MethodPost
	}
	return cmp.Or(strings.ToUpper(req.Method), http.MethodGet)
}

// Validate reports what is wrong with a request, wherever it is sent.
func (req Request) Validate() error {
	_, err := req.check()
	return err
}

func (req Request) check() (*request, error) {
	bad := func(format string, args ...any) (*request, error) {
		return nil, fault.BadRequest.Errorf(format+"; nothing was sent", args...)
	}
	form, err := json.Marshal(req.Form)
	bodies := len(slices.DeleteFunc([]bool{req.JSON != nil, req.Form != nil, req.Body != ""}, func(given bool) bool { return !given }))
	switch method := req.method(); {
	case len(form)+len(req.JSON)+len(req.Body) > maxReply:
		return nil, fault.TooLarge.Errorf("a body is at most %d MiB; nothing was sent", maxReply>>20)
	case strings.TrimSpace(req.URL) == "":
		return bad("there is no url")
	case !slices.Contains(methods, method):
		return bad("the method must be one of %v", methods)
	case bodies > 1:
		return bad("give only one of json, form and body")
	case bodies > 0 && (method == http.MethodGet || method == http.MethodHead):
		return bad("a %s has no body: put its parameters in the url", method)
	case req.JSON != nil && !json.Valid(req.JSON), err != nil:
		return bad("the body is not JSON")
	case inexact(req.Form):
		return bad("a number of 2^53 or more loses digits on its way here: give it as a string")
	case req.Into != nil && (req.Path != "" || req.Shape):
		return bad("an answer is saved whole, so path and shape do not go with that")
	}
	if err := jsonpart.CheckPath(req.Path); err != nil {
		return bad("%w", err)
	}
	r := &request{headers: map[string]string{}}
	for name, value := range req.Headers {
		switch name = strings.ToLower(name); {
		case !headerForm.MatchString(name) || !headerValue.MatchString(value):
			return bad("the header %.70q must have a plain name, and a value of one line in ASCII", name)
		case browsersOwn.MatchString(name):
			return bad("only the browser can set the header %q", name)
		}
		r.headers[name] = value
	}
	if req.Form != nil {
		r.body, _ = decode("application/json", string(form))
		lists := &Schema{Properties: map[string]*Schema{}}
		for name := range req.Form {
			lists.Properties[name] = &Schema{Type: Types{"array"}}
		}
		if err := asFields(r.body, lists); err != nil {
			return bad("in the form, %w", err)
		}
	}
	return r, nil
}

// plainGraphQL reports a body that holds a document and its variables, and nothing by which a server could run another.
func plainGraphQL(body []byte) bool {
	var members map[string]json.RawMessage
	return json.Unmarshal(body, &members) == nil && !slices.ContainsFunc(sortedKeys(members), func(name string) bool {
		return name != "query" && name != variablesArg && name != "operationName"
	})
}

// encode returns the body, or nil, and sets its type.
func (req Request) encode(r *request) *string {
	body, contentType := req.Body, "text/plain;charset=UTF-8"
	switch given := r.headers["content-type"]; {
	case req.Form != nil && strings.HasPrefix(given, typeMultipart):
		body, r.headers["content-type"] = r.encode(typeMultipart)
	case req.Form != nil:
		body, contentType = r.encode(typeForm)
	case req.JSON != nil:
		body, contentType = string(req.JSON), "application/json"
		r.headers["accept"] = cmp.Or(r.headers["accept"], "application/json, */*;q=0.1")
	case body == "":
		return nil
	}
	r.headers["content-type"] = cmp.Or(r.headers["content-type"], contentType)
	return &body
}

// resolve makes an address absolute, and holds it to the page's site.
func (p *page) resolve(address string) (*url.URL, error) {
	base, err := url.Parse(p.URL)
	if err != nil {
		base, _ = url.Parse(p.Origin) // which is one
	}
	u, err := base.Parse(strings.TrimSpace(address))
	switch {
	case err != nil || u.User != nil || strings.Contains(u.Path, `\`) || climbs(u.Path):
		return nil, fault.BadRequest.Errorf("the url must be a path or a web address, with no password, backslash or escaped dot segment; nothing was sent")
	case originOf(u.String()) == "" || !sameSite(originOf(u.String()), p.Origin):
		return nil, fault.BadValue.Errorf("the url is not on the tab's site, %s, so navigate there first: %w", p.Origin, ErrElsewhere)
	}
	return u, nil
}

// consume reads an answer as it arrives, into a writer or for a part of it. That of a failure is the reply's text.
func (req Request) consume(e Endpoint, o outcome, body *bufio.Reader, l *tokenSource) (*Reply, error) {
	const sniffed, failureText = 512, 2000
	start, _ := body.Peek(sniffed) // an error comes again with the next read
	o.Size, e.GraphQL = len(start), nil
	r := e.judge(o)
	if r.OK && req.Into != nil && req.isLoginPage(r.Type, start, o.Redirect != "") {
		r.OK, r.Note = false, "a web page came in place of the file: log in or, if the page is what you want, name the file .html"
	}
	switch {
	case !r.OK:
		text, err := io.ReadAll(io.LimitReader(body, failureText+longestToken))
		masked := l.mask(string(text))
		r.Text = strings.ToValidUTF8(masked[:min(len(masked), failureText)], "")
		return r, err
	case req.Into != nil:
		_, err := io.Copy(req.Into, body)
		return r, err
	}
	if bytes.HasPrefix(start, []byte("\ufeff")) {
		_, _ = body.Discard(len("\ufeff")) // it is in the buffer
	}
	part, err := jsonpart.Read(body, req.Path, min(cmp.Or(req.Max, maxReply), maxReply))
	switch {
	case errors.Is(err, jsonpart.ErrNotJSON):
		r.Note = "the answer " + jsonpart.ErrNotJSON.Error() + ": the tab's request log has it"
	case fault.KindOf(err) == fault.NoMatch:
		r.Note = l.mask(err.Error()) + ": the tab's request log has the answer" // no error, or a write would be sent again
	case err != nil:
		return nil, err
	case req.Shape:
		r.Shape = l.mask(part.Shape)
	case part.Value == nil:
		r.Shape, r.Note = l.mask(part.Shape), fmt.Sprintf("the value has %d bytes, so this is its shape: give a longer path", part.Size)
	default:
		if r.Text = l.mask(string(part.Value)); json.Valid([]byte(r.Text)) {
			r.Body, r.Text = json.RawMessage(r.Text), ""
		}
	}
	return r, nil
}

// isLoginPage reports a web page where a file was asked for. Many servers call anything text/html, so its start must agree.
func (req Request) isLoginPage(mediaType string, start []byte, redirected bool) bool {
	expected, _, _ := mime.ParseMediaType(req.Expect)
	if mediaType != "text/html" || expected == mediaType || !strings.HasPrefix(http.DetectContentType(start), mediaType) {
		return false
	}
	return redirected || !slices.Contains([]string{"", "text/plain", "application/octet-stream"}, expected)
}
