package search

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"github.com/espai/espai/internal/fault"
)

// DuckDuckGoOptions set up DuckDuckGo's page for browsers without scripts.
type DuckDuckGoOptions struct {
	// Disabled keeps every query from it, even one that names it.
	Disabled bool
	BaseURL  string // https://html.duckduckgo.com by default
}

var (
	errBotCheck = errors.New("it answered with a bot check; wait some minutes, search in a tab, or set a key for brave")

	duckBang = regexp.MustCompile(`(^|\s)(![^\s"]*)`)

	duckBotCheck  = cascadia.MustCompile(`#challenge-form, [class*="anomaly-modal"], form[action*="anomaly"]`)
	duckNoResults = cascadia.MustCompile(`.no-results, .result--no-result`)
	duckResult    = cascadia.MustCompile(`.result:not(.result--ad):not(.result--no-result)`)
	duckTitle     = cascadia.MustCompile(`a.result__a`)
	duckSnippet   = cascadia.MustCompile(`.result__snippet`)
	duckNextField = cascadia.MustCompile(`.nav-link form:has(input[value^="Next"]) input[type="hidden"]`)
)

func (c *Client) askDuckDuckGo(ctx context.Context, query Query, answer *Answer) error {
	const mostPages = 5
	if c.DuckDuckGo.Disabled {
		return fault.BadRequest.Errorf("turned off in the settings")
	}
	text := quoteBangs(query.Text)
	if utf8.RuneCountInString(text) >= 500 {
		return fault.BadRequest.Errorf("it takes at most 499 characters; shorten the query")
	}
	form := url.Values{"q": {text}, "b": {""}}
	for range mostPages {
		reply, err := c.send(ctx, request{
			method: http.MethodPost, body: form.Encode(),
			url:    endpoint(c.DuckDuckGo.BaseURL, "https://html.duckduckgo.com", "/html/"),
			header: http.Header{"Content-Type": {"application/x-www-form-urlencoded"}, "Accept": {"text/html"}},
		})
		if err != nil {
			return err
		}
		// Quick requests bring on the bot check, so a first page that is a little short will do.
		if form, err = readDuckPage(reply, answer); err != nil || len(form) == 0 ||
			len(answer.Results) >= query.MaxResults || query.MaxResults <= DefaultResults {
			return err
		}
	}
	return nil
}

// quoteBangs keeps a word such as !important a word. DuckDuckGo would take it for another site's name, and redirect there.
func quoteBangs(query string) string { return duckBang.ReplaceAllString(query, "$1'$2'") }

// readDuckPage adds a page's results, and returns the form that asks for the next.
func readDuckPage(reply *reply, answer *Answer) (next url.Values, _ error) {
	page, err := html.Parse(bytes.NewReader(reply.body))
	switch {
	case err != nil:
		return nil, errShape
	case reply.status == http.StatusAccepted, duckBotCheck.MatchFirst(page) != nil:
		return nil, errBotCheck
	case reply.status != http.StatusOK:
		return nil, reply.refusal("", "")
	}
	added := false
	for _, result := range duckResult.MatchAll(page) {
		if title := duckTitle.MatchFirst(result); title != nil {
			added = answer.add(textOf(title), duckTarget(attr(title, "href")), textOf(duckSnippet.MatchFirst(result))) || added
		}
	}
	if len(answer.Results) == 0 && duckNoResults.MatchFirst(page) == nil {
		return nil, errShape
	}
	if added {
		next = url.Values{}
		for _, field := range duckNextField.MatchAll(page) {
			next.Set(attr(field, "name"), attr(field, "value"))
		}
	}
	return next, nil
}

// duckTarget undoes DuckDuckGo's redirect. It is empty for an advertisement.
func duckTarget(href string) string {
	u, err := url.Parse(href)
	if err != nil || u.Host != "" && u.Host != "duckduckgo.com" {
		return href
	}
	switch u.Path {
	case "/l/":
		return duckTarget(u.Query().Get("uddg"))
	case "/y.js":
		return ""
	}
	return href
}

func attr(n *html.Node, name string) string {
	for _, a := range n.Attr {
		if a.Key == name {
			return a.Val
		}
	}
	return ""
}

func textOf(n *html.Node) string {
	if n == nil {
		return ""
	}
	var b strings.Builder
	for inner := range n.Descendants() {
		if inner.Type == html.TextNode {
			b.WriteString(inner.Data)
		}
	}
	return b.String()
}
