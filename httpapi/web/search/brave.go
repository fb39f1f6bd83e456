package search

import (
	"context"
	"html"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/protocol"
)

// BraveOptions set up Brave's Web Search API.
type BraveOptions struct {
	APIKey  string
	BaseURL string // https://api.search.brave.com by default
}

type bravePage struct {
	Type  string `json:"type"`
	Query struct {
		More bool `json:"more_results_available"`
	} `json:"query"`
	Web *struct { // absent when nothing was found
		Results []struct {
			Title       string `json:"title"`
			URL         string `json:"url"`
			Description string `json:"description"`
		} `json:"results"`
	} `json:"web"`
	Error struct {
		Code   string `json:"code"`
		Detail string `json:"detail"`
	} `json:"error"`
}

func (c *Client) askBrave(ctx context.Context, query Query, answer *Answer) error {
	const mostPerPage, lastOffset = 20, 9
	if c.Brave.APIKey == "" {
		return fault.BadRequest.Errorf("no key: set BRAVE_SEARCH_API_KEY, or search.brave.api_key in the settings")
	}
	if utf8.RuneCountInString(query.Text) > 400 || len(strings.Fields(query.Text)) > 50 {
		return fault.BadRequest.Errorf("it takes at most 400 characters and 50 words; shorten the query")
	}
	// The offset counts pages, so their size must not change.
	params := url.Values{
		"q": {query.Text}, "count": {strconv.Itoa(min(query.MaxResults, mostPerPage))},
		"result_filter": {"web,query"}, "text_decorations": {"false"},
	}
	for offset := range lastOffset + 1 {
		params.Set("offset", strconv.Itoa(offset))
		page, err := c.bravePage(ctx, params)
		if err != nil || page.Web == nil {
			return err
		}
		before := len(answer.Results)
		for _, r := range page.Web.Results {
			answer.add(html.UnescapeString(r.Title), r.URL, html.UnescapeString(r.Description))
		}
		if len(answer.Results) == 0 && (page.Web.Results == nil || len(page.Web.Results) > 0) {
			return errShape
		}
		// Each page is paid for, so a short one is topped up only if more than a page was asked for.
		if !page.Query.More || len(answer.Results) == before || len(answer.Results) >= query.MaxResults || query.MaxResults <= mostPerPage {
			break
		}
	}
	return nil
}

func (c *Client) bravePage(ctx context.Context, params url.Values) (*bravePage, error) {
	reply, err := c.send(ctx, request{
		method: http.MethodGet,
		url:    endpoint(c.Brave.BaseURL, "https://api.search.brave.com", "/res/v1/web/search?"+params.Encode()),
		header: http.Header{"Accept": {"application/json"}, "X-Subscription-Token": {c.Brave.APIKey}},
	})
	if err != nil {
		return nil, err
	}
	var page bravePage
	err = protocol.Unmarshal(reply.body, &page)
	if reply.status != http.StatusOK {
		return nil, reply.refusal(page.Error.Code, page.Error.Detail)
	}
	if err != nil || page.Web == nil && page.Type != "search" {
		return nil, errShape
	}
	return &page, nil
}
