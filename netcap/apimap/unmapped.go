package apimap

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/espai/espai/netcap"
)

// This file borrows for a request that no map describes, by what the page's own calls carry.

// addHeaders adds the credentials of all the page's calls, and the other headers of the one whose path is nearest.
func (l *tokenSource) addHeaders(e Endpoint, headers map[string]string) {
	var names []string
	nearest := l.nearest(e.Path)
	for _, d := range l.calls {
		for name := range d.RequestHeaders {
			if addedByPage(name) && (d == nearest || credential.MatchString(name)) {
				names = append(names, name)
			}
		}
	}
	if e.Method != http.MethodGet && !slices.ContainsFunc(names, csrf.MatchString) {
		// The page has not written yet, so this goes by where frameworks keep the token.
		switch cookies := l.page.Cookies; {
		case cookies["xsrf-token"] != "":
			names = append(names, "x-xsrf-token")
		case cookies["csrftoken"] != "":
			names = append(names, "x-csrftoken")
		default:
			names = append(names, "x-csrf-token")
		}
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if _, given := headers[name]; !given {
			if value, err := l.header(name); err == nil && value != "" {
				headers[name] = value
			}
		}
	}
}

// nearest returns the latest of the calls that share the most leading segments with a path, or nil if none shares one.
func (l *tokenSource) nearest(path string) (best *netcap.Detail) {
	segments, most := strings.Split(path, "/")[1:], 0
	for _, d := range l.calls {
		u, err := url.Parse(d.URL)
		if err != nil {
			continue
		}
		other, shared := segmentsOf(u), 0
		for shared < min(len(segments), len(other)) && segments[shared] == other[shared] {
			shared++
		}
		if shared > most {
			best, most = d, shared
		}
	}
	return best
}

// withTokens adds the session's fields to a form, if there is one, and returns the query with those that the nearest call has there.
func (l *tokenSource) withTokens(ctx context.Context, e Endpoint, u *url.URL, body any) (query string) {
	query = u.RawQuery
	var names []string
	if d := l.nearest(e.Path); d != nil {
		other, _ := url.Parse(d.URL) // nearest has parsed it
		for _, name := range sortedKeys(other.Query()) {
			if l.ofSession(name) && !u.Query().Has(name) {
				if value, err := l.queryField(name); err == nil {
					query += "&" + url.Values{name: {value}}.Encode()
				}
			}
		}
		if body != nil {
			names = sortedKeys(l.page.sentFields(ctx, d))
		}
	}
	if form, isForm := body.(map[string]any); isForm {
		for _, name := range append(names, l.page.Hidden...) {
			if _, given := form[name]; !given && l.ofSession(name) {
				if value, err := l.bodyField(ctx, name); err == nil {
					form[name] = value
				}
			}
		}
	}
	return strings.TrimPrefix(query, "&")
}
