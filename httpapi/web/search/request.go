package search

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/espai/espai/internal/version"
)

const (
	maxReply = 2_000_000
	// longestWait is the most that is spent on a rate limit. Past it the caller, or the next provider, is quicker.
	longestWait = 3 * time.Second
)

var errShape = errors.New("the answer is not of the shape that espai knows; the provider may have changed it, so try another")

type request struct {
	method, url string
	header      http.Header
	body        string
}

type reply struct {
	status int
	header http.Header
	body   []byte
}

func endpoint(base, standard, path string) string {
	return strings.TrimRight(cmp.Or(base, standard), "/") + path
}

// send makes a request, and once more if the provider asks for a short wait.
func (c *Client) send(ctx context.Context, r request) (*reply, error) {
	answer, err := c.sendOnce(ctx, r)
	if err != nil {
		return nil, err
	}
	wait, stated := answer.retryAfter()
	if !stated || wait > longestWait {
		return answer, nil
	}
	select {
	case <-time.After(wait):
		return c.sendOnce(ctx, r)
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (c *Client) sendOnce(ctx context.Context, r request) (*reply, error) {
	outgoing, err := http.NewRequestWithContext(ctx, r.method, r.url, strings.NewReader(r.body))
	if err != nil {
		return nil, errors.New("its base URL is malformed")
	}
	outgoing.Header = r.header.Clone()
	outgoing.Header.Set("User-Agent", version.UserAgent)
	// A redirect would carry the key to wherever it leads.
	client := http.Client{Transport: c.Transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(outgoing)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return nil, fmt.Errorf("it cannot be reached (%w)", failed.Err)
	} else if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxReply+1))
	if err != nil {
		return nil, fmt.Errorf("the answer broke off (%w)", err)
	} else if len(body) > maxReply {
		return nil, errors.New("the answer is over 2 MB")
	}
	return &reply{response.StatusCode, response.Header, body}, nil
}

// retryAfter is how long a provider that is busy, or limits the rate, says to wait.
func (r *reply) retryAfter() (wait time.Duration, stated bool) {
	if r.status != http.StatusTooManyRequests && r.status != http.StatusServiceUnavailable {
		return 0, false
	}
	if wait, ok := seconds(r.header.Get("Retry-After")); ok {
		return wait, true
	}
	if when, err := http.ParseTime(r.header.Get("Retry-After")); err == nil {
		return max(0, time.Until(when)), true
	}
	// Brave lists its windows, a second and a month. One with a limit of 0 is unlimited.
	list := func(name string) []string { return strings.Split(strings.ReplaceAll(r.header.Get(name), " ", ""), ",") }
	limits, left := list("X-RateLimit-Limit"), list("X-RateLimit-Remaining")
	for i, text := range list("X-RateLimit-Reset") {
		if reset, ok := seconds(text); ok && i < len(left) && left[i] == "0" && (i >= len(limits) || limits[i] != "0") {
			wait, stated = max(wait, reset), true
		}
	}
	return wait, stated
}

func seconds(text string) (time.Duration, bool) {
	n, err := strconv.ParseUint(text, 10, 32)
	return time.Duration(n) * time.Second, err == nil
}

// refusal describes a reply that is no success, with what the provider said of it.
func (r *reply) refusal(code, detail string) error {
	message := fmt.Sprintf("status %d %s", r.status, cmp.Or(code, http.StatusText(r.status)))
	if wait, stated := r.retryAfter(); stated {
		message += fmt.Sprintf(", try again in %s", wait.Round(time.Second))
	}
	if r.status == http.StatusUnauthorized || code == "SUBSCRIPTION_TOKEN_INVALID" {
		detail = "the key was refused; check it in the settings" // OpenAI's own words quote a part of it
	}
	if detail != "" {
		message += ": " + strings.TrimSuffix(detail, ".")
	}
	return errors.New(message)
}
