package directory

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/espai/espai/internal/fault"
)

const (
	hostedTimeout = 10 * time.Second
	maxPages      = 100
)

// Sizes in bytes, which tests scale down.
var (
	pageBytes = 2 << 20  // after which a page ends
	maxListed = 32 << 20 // that one List reads
)

// Hosted is the client of a hosted tier. What it reads is a stranger's, and is validated.
type Hosted struct {
	// URL is the address that /d/ is added to.
	URL string
	// Token is sent only to publish, and only by https or to loopback.
	Token string
}

// page is how a hosted tier answers a GET.
type page struct {
	Entries []json.RawMessage `json:"entries"`
	// Next is the value of ?after= that gets more.
	Next string `json:"next,omitzero"`
}

// List returns the entries of a domain, or all for "". It takes at most 10 seconds.
func (h *Hosted) List(ctx context.Context, domain string) (*Listing, error) {
	domain, err := optionalDomain(domain)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, hostedTimeout)
	defer cancel()
	listing := new(Listing)
	query, size := "", 0
	for range maxPages {
		data, err := h.call(ctx, http.MethodGet, url.PathEscape(domain)+query, nil)
		if err != nil {
			return nil, err
		}
		if size += len(data); size > maxListed {
			break
		}
		var p page
		if json.Unmarshal(data, &p) != nil || p.Entries == nil || len(p.Entries) > pageEntries {
			return nil, fault.NavigationFailed.Errorf("the hosted directory's answer is not a page of entries: check its URL")
		}
		for _, raw := range p.Entries {
			if e, err := Parse(raw); err != nil {
				listing.skip(fmt.Errorf("a hosted entry: %w", err))
			} else if domain != "" && e.Domain() != domain {
				listing.skip(fmt.Errorf("the hosted entry %s is for another domain", e.ID))
			} else {
				listing.Entries = append(listing.Entries, e)
			}
		}
		if p.Next == "" {
			return listing, nil
		}
		query = "?after=" + url.QueryEscape(p.Next)
	}
	listing.Notes = append(listing.Notes, "the hosted directory has more than is read at once: name a domain")
	return listing, nil
}

// Publish sends an entry to the tier, where anyone who reaches it can read it, and reports
// whether it replaced one. A spec that plainly holds a password or a token is an browser.ErrBadValue.
func (h *Hosted) Publish(ctx context.Context, e *Entry) (replaced bool, err error) {
	e, data, err := e.checked()
	if err != nil {
		return false, err
	}
	if err := e.publishable(); err != nil {
		return false, err
	}
	if h.Token == "" {
		return false, fault.BadValue.Errorf("publishing needs the hosted directory's token; nothing was published")
	}
	if u, err := url.Parse(h.URL); err != nil || u.Scheme != "https" && !isLoopback(u.Hostname()) {
		return false, fault.BadValue.Errorf("the token is sent only by https or to this machine, so change the hosted directory's URL; nothing was published")
	}
	ctx, cancel := context.WithTimeout(ctx, hostedTimeout)
	defer cancel()
	if data, err = h.call(ctx, http.MethodPost, "catalog", data); err != nil {
		return false, err
	}
	var r receipt
	if json.Unmarshal(data, &r) != nil || r.ID != e.ID {
		return false, fault.NavigationFailed.Errorf("the hosted directory did not confirm the entry: check its URL")
	}
	return r.Replaced, nil
}

func isLoopback(host string) bool { return host == "localhost" || net.ParseIP(host).IsLoopback() }

func (h *Hosted) call(ctx context.Context, method, path string, body []byte) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, method, strings.TrimRight(h.URL, "/")+"/d/"+path, bytes.NewReader(body))
	if err != nil {
		return nil, fault.BadValue.Errorf("the hosted directory's URL is not valid")
	}
	if body != nil {
		request.Header.Set("Authorization", "Bearer "+h.Token)
		request.Header.Set("Content-Type", "application/json")
	}
	// A redirect would let the tier aim this machine's requests, and its token, anywhere.
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	var data []byte
	if err == nil {
		defer response.Body.Close()
		data, err = io.ReadAll(io.LimitReader(response.Body, 2*MaxBytes+1))
	}
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err // without the URL, which may hold a password
	}
	switch {
	case err != nil:
		return nil, fault.NavigationFailed.Errorf("the hosted directory did not answer: %w", err)
	case len(data) > 2*MaxBytes:
		return nil, fault.TooLarge.Errorf("the hosted directory's answer is over %d MiB", 2*MaxBytes>>20)
	case response.StatusCode/100 == 2:
		return data, nil
	}
	var refusal failure
	_ = json.Unmarshal(data, &refusal) // the status is enough
	if h.Token != "" {
		refusal.Message = strings.ReplaceAll(refusal.Message, h.Token, "***")
	}
	kind := fault.NavigationFailed
	if body != nil && response.StatusCode/100 == 4 {
		kind = fault.BadValue
	}
	return nil, kind.Errorf("the hosted directory answered %d %s, saying %.300q", response.StatusCode, http.StatusText(response.StatusCode), refusal.Message)
}
