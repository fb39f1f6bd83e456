// Package search asks a web search provider: OpenAI's web search, Brave's API, or
// DuckDuckGo's HTML page, which needs no key.
//
// No result always means that a provider said so. A bot check, or an answer of a
// shape that is not known, is an error. No error holds a key.
//
// Match its errors with errors.Is and browser.ErrBadRequest or browser.ErrNavigationFailed.
package search

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/espai/espai/internal/budget"
	"github.com/espai/espai/internal/fault"
)

// Provider names who is asked.
type Provider string

// The providers.
const (
	// Auto asks those that are set up, in the order below, until one has results.
	Auto       Provider = "auto"
	Native     Provider = "native"
	Brave      Provider = "brave"
	DuckDuckGo Provider = "duckduckgo"
)

// The defaults and the limit of a search.
const (
	DefaultResults = 10
	MaxResults     = 50
	DefaultTimeout = 30 * time.Second
)

// Client searches. The zero value asks DuckDuckGo, and is safe for concurrent use.
type Client struct {
	// Default answers a query that names no provider. Empty means [Auto].
	Default Provider
	// Timeout is how long each provider has.
	Timeout time.Duration
	// Transport sends the requests. Nil means [http.DefaultTransport].
	Transport http.RoundTripper

	Native     NativeOptions
	Brave      BraveOptions
	DuckDuckGo DuckDuckGoOptions
}

// Query is what to search for.
type Query struct {
	Text       string
	Provider   Provider // any but Auto has no fallback
	MaxResults int      // 0 means DefaultResults
}

// Search asks the query's provider.
func (c *Client) Search(ctx context.Context, query Query) (*Answer, error) {
	query.Text, query.MaxResults = oneLine(query.Text), cmp.Or(query.MaxResults, DefaultResults)
	if query.Text == "" {
		return nil, fault.BadRequest.Errorf("the query is empty")
	}
	if query.MaxResults < 1 || query.MaxResults > MaxResults {
		return nil, fault.BadRequest.Errorf("max_results must be from 1 to %d", MaxResults)
	}
	if provider := cmp.Or(query.Provider, c.Default, Auto); provider != Auto {
		return c.ask(ctx, provider, query)
	}

	var found *Answer
	var notes []string
	kind := fault.BadRequest // until a provider has really been asked
	for _, provider := range []Provider{Native, Brave, DuckDuckGo} {
		if provider == Native && !c.Native.Enabled {
			notes = append(notes, "native: not enabled")
			continue
		}
		answer, err := c.ask(ctx, provider, query)
		switch {
		case err == nil && len(answer.Results) > 0:
			answer.Notes = append(notes, answer.Notes...)
			return answer, nil
		case err == nil:
			found, notes = answer, append(notes, string(provider)+": no results")
		case ctx.Err() != nil:
			return nil, err
		default:
			if notes = append(notes, err.Error()); !errors.Is(err, fault.BadRequest) {
				kind = fault.NavigationFailed
			}
		}
	}
	if found == nil {
		return nil, kind.Errorf("no provider answered. %s", strings.Join(notes, ". "))
	}
	found.Notes = slices.DeleteFunc(notes, func(note string) bool { return note == string(found.Provider)+": no results" })
	return found, nil
}

// ask puts the query to one provider. Its errors are made anew, so that none wraps a key.
func (c *Client) ask(ctx context.Context, provider Provider, query Query) (*Answer, error) {
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(c.Timeout, DefaultTimeout))
	defer cancel()
	answer := &Answer{Provider: provider, Results: []Result{}}
	var err error
	switch provider {
	case Native:
		err = c.askNative(ctx, query, answer)
	case Brave:
		err = c.askBrave(ctx, query, answer)
	case DuckDuckGo:
		err = c.askDuckDuckGo(ctx, query, answer)
	default:
		return nil, fault.BadRequest.Errorf("there is no provider %q: use auto, native, brave or duckduckgo", budget.Clip(string(provider), 40))
	}
	answer.Results = answer.Results[:min(len(answer.Results), query.MaxResults)]
	kind := fault.NavigationFailed
	switch {
	case err == nil:
		return answer, nil
	case errors.Is(ctx.Err(), context.Canceled):
		return nil, context.Cause(ctx)
	case ctx.Err() != nil:
		kind, err = fault.Timeout, errors.New("no answer in time; try again")
	case errors.Is(err, fault.BadRequest):
		kind = fault.BadRequest
	}
	why := budget.Clip(oneLine(c.withoutKeys(err.Error())), 400)
	if len(answer.Results) > 0 {
		answer.Notes = []string{fmt.Sprintf("%s: a later page failed: %s", provider, why)}
		return answer, nil
	}
	return nil, kind.Errorf("%s: %s", provider, why)
}

func (c *Client) withoutKeys(text string) string {
	for _, key := range []string{c.Native.APIKey, c.Brave.APIKey} {
		if key != "" {
			text = strings.ReplaceAll(text, key, "[key]")
		}
	}
	return text
}
