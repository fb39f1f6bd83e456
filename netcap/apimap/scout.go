package apimap

import (
	"cmp"
	"context"
	_ "embed" // for the script
	"slices"
	"strings"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/protocol"
	"github.com/espai/espai/netcap"
)

// The answers that are read for their schemas, in bytes. The others are mapped by media type alone.
const (
	maxAnswer  = 2 << 20
	maxAnswers = 16 << 20
)

//go:embed page.js
var pageScript string

var asset = lazy(`^(image|font|audio|video)/|javascript|css|wasm|event-stream`)

// ScoutOptions select the requests to map. Nil means all that the tab's log holds.
type ScoutOptions struct {
	Filter string // a part of the URL, in any letter case
	Since  int    // only requests with a higher id
}

// Scout maps the calls that pages of the tab's present origin have made to their own
// site by fetch or XMLHttpRequest. It sends nothing.
func Scout(ctx context.Context, tab Tab, options *ScoutOptions) (*Map, error) {
	p, err := look(ctx, tab)
	if err != nil {
		return nil, err
	}
	return p.scout(ctx, *cmp.Or(options, &ScoutOptions{}))
}

// A page is the document that a tab shows now.
type page struct {
	Origin string `json:"origin"`
	URL    string `json:"url"`
	// Where frameworks leave a CSRF token for the page's scripts, by name in lower case.
	Cookies map[string]string `json:"cookies"`
	Fields  map[string]string `json:"fields"`
	// Hidden names the Fields that are inputs, as they are spelt.
	Hidden []string `json:"hidden"`
	// Given is the headers that callers of Send have set, as "name: value". They are not the page's.
	Given []string `json:"given"`

	tab Tab
	log *netcap.Log
}

func look(ctx context.Context, tab Tab) (*page, error) {
	log, err := tab.Network(ctx)
	if err != nil {
		return nil, err
	}
	p := &page{tab: tab, log: log}
	if err := protocol.CallIsolated(ctx, tab, pageScript, nil, p); err != nil {
		return nil, err
	}
	if !isOrigin(p.Origin) {
		return nil, fault.BadValue.Errorf("the tab is on no web site, so navigate first: %w", ErrElsewhere)
	}
	return p, nil
}

// loaded returns the id of the request that brought the page, or 0 if the log lacks it.
func (p *page) loaded(ctx context.Context) int {
	for _, r := range slices.Backward(p.log.Since(0)) {
		if r.Type != "document" || originOf(r.URL) != p.Origin {
			continue
		}
		if d, err := p.log.Get(ctx, r.ID, nil); err == nil && !strings.HasSuffix(d.RequestHeaders["sec-fetch-dest"], "frame") {
			return r.ID
		}
	}
	return 0
}

// calls lists the page's own calls to its site after the request since, with their secrets, oldest first.
func (p *page) calls(ctx context.Context, since int) (calls []*netcap.Detail) {
	for _, r := range p.log.Since(since) {
		if r.Type != "fetch" && r.Type != "xhr" || r.Status == 0 || !sameSite(originOf(r.URL), p.Origin) {
			continue
		}
		d, err := p.log.Get(ctx, r.ID, &netcap.DetailOptions{Secrets: true})
		if err != nil {
			continue // the log has just dropped it
		}
		// A frame, or an earlier page of another site, may have called this one.
		if from := cmp.Or(d.RequestHeaders["origin"], d.RequestHeaders["referer"], d.URL); originOf(from) == p.Origin {
			calls = append(calls, d)
		}
	}
	return calls
}

func (p *page) bodies(ctx context.Context, id int) (sent, answer string, err error) {
	d, err := p.log.Get(ctx, id, &netcap.DetailOptions{Secrets: true, Body: &netcap.Window{To: maxAnswer}})
	if err != nil {
		return "", "", err
	}
	return d.RequestBody, *cmp.Or(d.Body, new("")), nil
}

// sentFields returns the fields that a call sent as a form or a JSON object.
func (p *page) sentFields(ctx context.Context, call *netcap.Detail) map[string]any {
	contentType := call.RequestHeaders["content-type"]
	if contentType == "" {
		return nil
	}
	d, err := p.log.Get(ctx, call.ID, &netcap.DetailOptions{Secrets: true, Body: &netcap.Window{To: maxAnswer}, RequestOnly: true})
	if err != nil {
		return nil // the log has just dropped it
	}
	sent, _ := decode(contentType, d.RequestBody)
	fields, _ := sent.(map[string]any)
	return fields
}

// allowance is the bytes of answers that may yet be read.
type allowance int

func (a *allowance) take(size int) bool {
	if size > min(maxAnswer, int(*a)) {
		return false
	}
	*a -= allowance(size)
	return true
}

func (p *page) scout(ctx context.Context, o ScoutOptions) (*Map, error) {
	b := builder{site: p.Origin, known: identities{}}
	room := allowance(maxAnswers)
	for _, d := range slices.Backward(p.calls(ctx, o.Since)) {
		if asset.MatchString(d.Mime) {
			continue
		}
		x := Exchange{Method: d.Method, URL: d.URL, Headers: d.RequestHeaders, Status: d.Status, ResponseType: d.Mime}
		if !d.Pending && room.take(d.Size) {
			var err error
			if x.Body, x.Response, err = p.bodies(ctx, d.ID); err != nil && ctx.Err() != nil {
				return nil, err
			}
		}
		// What the filter leaves out is still read: it may show that a word in another path is someone's name.
		kept := len(b.samples)
		if b.add(x); !strings.Contains(strings.ToLower(d.URL), strings.ToLower(o.Filter)) {
			b.samples = b.samples[:kept]
		}
	}
	slices.Reverse(b.samples)
	return b.build()
}
