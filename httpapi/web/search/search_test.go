package search_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/espai/espai/httpapi/web/search"
	"github.com/espai/espai/internal/fault"
)

const (
	braveKey, nativeKey = "brave-secret", "sk-native-secret"

	nativePath, bravePath, duckPath = "/responses", "/res/v1/web/search", "/html/"

	nativeFound = `{"status":"completed","error":null,"incomplete_details":null,"output":[{"type":"reasoning"},
		{"type":"web_search_call","status":"completed"},
		{"type":"message","content":[{"type":"output_text","text":"Mills turn.\n1. Slowly.","annotations":[
			{"type":"url_citation","title":"Mills","url":"https://a.example/"},{"type":"url_citation","title":"Again","url":"https://a.example/"}]}]}]}`
	braveFound = `{"type":"search","web":{"results":[{"title":"Tide &amp;\ntime","url":"https://b.example/","description":"A <div> of it"}]}}`
	braveEmpty = `{"type":"search","query":{"original":"x"}}`
	duckFound  = `<div class="result result--ad"><a class="result__a" href="https://ad.example/">Buy</a></div>
		<div class="result"><a class="result__a" href="https://duckduckgo.com/y.js?ad=1">Buy too</a></div>
		<div class="result"><a class="result__a" href="//duckduckgo.com/l/?uddg=https%3A%2F%2Fc.example%2F%3Fa%3D1&amp;rut=0">A <b>mill</b></a>
		<a class="result__snippet">It has an anomaly-modal.</a></div>`
	duckEmpty = `<div class="result result--no-result"><span class="no-results">Nothing.</span></div>`
	duckCheck = `<form id="challenge-form"></form>`
)

// mock is all three providers. Each path gives its answers in turn.
type mock struct {
	search.Client
	mu      sync.Mutex
	answers map[string][]http.HandlerFunc
	asked   []string
}

func newMock(t *testing.T) *mock {
	m := &mock{answers: map[string][]http.HandlerFunc{}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		m.mu.Lock()
		m.asked = append(m.asked, r.URL.Path)
		answer := http.NotFound
		if queue := m.answers[r.URL.Path]; len(queue) > 0 {
			answer, m.answers[r.URL.Path] = queue[0], queue[1:]
		}
		m.mu.Unlock()
		answer(w, r)
	}))
	t.Cleanup(server.Close)
	m.Native = search.NativeOptions{APIKey: nativeKey, BaseURL: server.URL}
	m.Brave = search.BraveOptions{APIKey: braveKey, BaseURL: server.URL + "/"}
	m.DuckDuckGo.BaseURL = server.URL
	return m
}

func (m *mock) on(path string, answers ...http.HandlerFunc) *mock {
	m.answers[path] = answers
	return m
}

func says(status int, body string, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for pair := range slices.Chunk(header, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func (m *mock) expect(t *testing.T, query search.Query, want string) {
	t.Helper()
	if answer, err := m.Search(t.Context(), query); err != nil || answer.String() != want {
		t.Errorf("got %v, %v\nwant %s", answer, err, want)
	}
}

func TestNative(t *testing.T) {
	newMock(t).on(nativePath, func(w http.ResponseWriter, r *http.Request) {
		var sent struct {
			Model, Input string
			Store        *bool
			Tools        []struct{ Type string }
		}
		if err := json.NewDecoder(r.Body).Decode(&sent); err != nil || r.Header.Get("Authorization") != "Bearer "+nativeKey ||
			sent.Model != search.DefaultModel || sent.Input != `"mills"` || *sent.Store || sent.Tools[0].Type != "web_search" {
			t.Errorf("sent %+v, %v", sent, err)
		}
		says(200, nativeFound)(w, r)
	}).expect(t, search.Query{Text: `"mills"`, Provider: search.Native},
		"1 result from native\n\n> Mills turn.\n> 1. Slowly.\n\n1. Mills\n   https://a.example/\n")
}

func TestBravePages(t *testing.T) {
	var sent []string
	page := func(w http.ResponseWriter, r *http.Request) {
		sent = append(sent, strings.Join([]string{r.FormValue("q"), r.FormValue("count"), r.FormValue("offset"), r.Header.Get("X-Subscription-Token")}, " "))
		var results []string
		for i := range 20 { // one is on both pages
			results = append(results, fmt.Sprintf(`{"title":"t","url":"https://b.example/%d"}`, 19*(len(sent)-1)+i))
		}
		fmt.Fprintf(w, `{"type":"search","query":{"more_results_available":true},"web":{"results":[%s]}}`, strings.Join(results, ","))
	}
	query := search.Query{Text: "a&b é", Provider: search.Brave, MaxResults: 30}
	answer, err := newMock(t).on(bravePath, page, page).Search(t.Context(), query)
	if err != nil || len(answer.Results) != 30 || answer.Results[29].URL != "https://b.example/29" ||
		!slices.Equal(sent, []string{"a&b é 20 0 " + braveKey, "a&b é 20 1 " + braveKey}) {
		t.Errorf("%v, %v, after %q", answer, err, sent)
	}
	answer, err = newMock(t).on(bravePath, page, says(500, "")).Search(t.Context(), query)
	if err != nil || len(answer.Results) != 20 || !strings.Contains(answer.String(), "a later page failed: status 500") {
		t.Errorf("%v, %v", answer, err)
	}
}

func TestDuckDuckGoPages(t *testing.T) {
	const forms = `<div class="nav-link"><form><input type="submit" value="Next"><input type="hidden" name="s" value="10"></form></div>
		<div class="nav-link"><form><input type="submit" value="Previous"><input type="hidden" name="s" value="0"></form></div>`
	newMock(t).on(duckPath, says(200, duckFound+forms), func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `<div class="result"><a class="result__a" href="https://d.example/">From %s</a></div>`, r.PostFormValue("s"))
	}).expect(t, search.Query{Text: "x", Provider: search.DuckDuckGo, MaxResults: 20},
		"2 results from duckduckgo\n\n1. A mill\n   https://c.example/?a=1\n   It has an anomaly-modal.\n\n2. From 10\n   https://d.example/\n")
}

func TestAuto(t *testing.T) {
	query := search.Query{Text: "x"}
	m := newMock(t).on(bravePath, says(200, braveFound))
	m.expect(t, query, "1 result from brave\n(native: not enabled)\n\n1. Tide & time\n   https://b.example/\n   A <div> of it\n")
	if !slices.Equal(m.asked, []string{bravePath}) {
		t.Errorf("asked %v", m.asked)
	}

	m = newMock(t).on(nativePath, says(500, "")).on(bravePath, says(200, braveEmpty)).on(duckPath, says(200, duckFound))
	m.Native.Enabled = true
	m.expect(t, query, "1 result from duckduckgo\n(native: status 500 Internal Server Error)\n(brave: no results)\n\n"+
		"1. A mill\n   https://c.example/?a=1\n   It has an anomaly-modal.\n")

	newMock(t).on(bravePath, says(200, braveEmpty)).on(duckPath, says(200, duckEmpty)).
		expect(t, query, "no results from duckduckgo\n(native: not enabled)\n(brave: no results)\n")

	m = newMock(t).on(duckPath, says(200, duckCheck))
	m.Brave.APIKey = ""
	if _, err := m.Search(t.Context(), query); !errors.Is(err, fault.NavigationFailed) ||
		!strings.Contains(err.Error(), "BRAVE_SEARCH_API_KEY") || !strings.Contains(err.Error(), "bot check") {
		t.Error(err)
	}
}

func TestFailuresNameTheirCauseAndNoKey(t *testing.T) {
	paths := map[search.Provider]string{search.Native: nativePath, search.Brave: bravePath, search.DuckDuckGo: duckPath}
	for _, c := range []struct {
		provider search.Provider
		answer   http.HandlerFunc
		want     string
	}{
		{search.Native, says(401, `{"error":{"code":"invalid_api_key","message":"Wrong key: sk-***secret"}}`), "the key was refused"},
		{search.Native, says(429, `{"error":{"code":"insufficient_quota","message":"No credit."}}`), "insufficient_quota: No credit"},
		{search.Native, says(400, `{"error":{"code":null,"message":"Bad `+nativeKey+`"}}`), "Bad [key]"},
		{search.Native, says(429, `{}`, "Retry-After", "90"), "try again in 1m30s"},
		{search.Native, says(503, ``, "Retry-After", "Fri, 01 Jan 2100 00:00:00 GMT"), "try again in"},
		{search.Native, says(200, `{"status":"incomplete","incomplete_details":{"reason":"content_filter"}}`), "content_filter"},
		{search.Native, says(200, `{"status":"completed","output":[{"type":"message","content":[{"text":"I recall"}]}]}`), "no search"},
		{search.Native, says(200, `{}`), "shape"},
		{search.Brave, says(422, `{"type":"ErrorResponse","error":{"code":"SUBSCRIPTION_TOKEN_INVALID"}}`), "the key was refused"},
		{search.Brave, says(429, `{}`, "X-RateLimit-Remaining", "1, 0", "X-RateLimit-Reset", "1, 7200"), "try again in 2h0m0s"},
		{search.Brave, says(302, ``, "Location", "/elsewhere"), "status 302"},
		{search.Brave, says(200, `<html>`), "shape"},
		{search.Brave, says(200, `{"type":"search","web":{"items":[]}}`), "shape"},
		{search.Brave, says(200, `{"type":"search","web":{"results":[{"link":"https://b.example/"}]}}`), "shape"},
		{search.Brave, says(200, braveFound+strings.Repeat(" ", 2_000_000)), "over 2 MB"},
		{search.DuckDuckGo, says(202, ``), "bot check"},
		{search.DuckDuckGo, says(200, duckCheck), "bot check"},
		{search.DuckDuckGo, says(200, `<ol><li><a href="https://c.example/">A new look</a></ol>`), "shape"},
	} {
		m := newMock(t).on(paths[c.provider], c.answer)
		_, err := m.Search(t.Context(), search.Query{Text: "x", Provider: c.provider})
		if !errors.Is(err, fault.NavigationFailed) || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "secret") || len(m.asked) != 1 {
			t.Errorf("%s: want %q, got %v after %v", c.provider, c.want, err, m.asked)
		}
	}
}

func TestAShortRateLimitIsWaitedOutOnce(t *testing.T) {
	query := search.Query{Text: "x", Provider: search.Brave}
	limited := says(429, `{}`, "X-RateLimit-Limit", "50, 0", "X-RateLimit-Remaining", "0, 0", "X-RateLimit-Reset", "0, 99999")
	newMock(t).on(bravePath, limited, says(200, braveEmpty)).expect(t, query, "no results from brave\n")
	if _, err := newMock(t).on(bravePath, limited, limited, says(200, braveEmpty)).Search(t.Context(), query); !errors.Is(err, fault.NavigationFailed) {
		t.Error(err)
	}
}

func TestTimeout(t *testing.T) {
	m := newMock(t).on(bravePath, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	m.Default, m.Timeout = search.Brave, 20*time.Millisecond
	if _, err := m.Search(t.Context(), search.Query{Text: "x"}); !errors.Is(err, context.DeadlineExceeded) {
		t.Error(err)
	}
}

func TestBadQueriesSendNothing(t *testing.T) {
	m := newMock(t)
	m.Native.APIKey, m.DuckDuckGo.Disabled = "", true
	for _, query := range []search.Query{
		{Text: " \n"}, {Text: "x", MaxResults: 51}, {Text: "x", Provider: "other"}, {Text: strings.Repeat("a ", 51)},
		{Text: "x", Provider: search.Native}, {Text: "x", Provider: search.DuckDuckGo},
	} {
		if _, err := m.Search(t.Context(), query); !errors.Is(err, fault.BadRequest) || len(m.asked) > 0 {
			t.Errorf("%+v: %v after %v", query, err, m.asked)
		}
	}
}
