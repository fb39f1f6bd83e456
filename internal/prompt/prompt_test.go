package prompt

import (
	"strings"
	"testing"
	"time"
)

func TestEventsThatMeanAPrompt(t *testing.T) {
	const (
		post      = `Network.requestWillBeSent {"type":"Document","requestId":"L","loaderId":"L","frameId":"F","request":{"method":"POST"}}`
		get       = `Network.requestWillBeSent {"type":"Document","requestId":"L","loaderId":"L","frameId":"F","request":{"method":"GET"}}`
		commit    = `Page.frameNavigated {"frame":{"loaderId":"L"}}`
		failed    = `Page.frameNavigated {"frame":{"loaderId":"L","unreachableUrl":"x"}}`
		reload    = `Page.frameRequestedNavigation {"frameId":"F","reason":"reload","url":"https://a.example/"}`
		basic     = `Network.responseReceivedExtraInfo {"requestId":"L","statusCode":401,"headers":{"www-authenticate":"Basic realm=x"}}`
		allOfFile = `Page.downloadProgress {"guid":"G","state":"inProgress","receivedBytes":5,"totalBytes":5}`
	)
	for name, c := range map[string]struct {
		events []string
		want   string
	}{
		"a token's challenge":      {[]string{get, strings.Replace(basic, "Basic", "Bearer", 1), failed}, ""},
		"a challenged page":        {[]string{get, basic, failed}, Auth},
		"the site's own 401 page":  {[]string{get, basic, commit}, ""},
		"a reload after a POST":    {[]string{post, commit, reload}, Resubmit},
		"one after a redirect":     {[]string{post, get, commit, reload}, ""},
		"a link to an application": {[]string{`Page.frameRequestedNavigation {"url":"zoommtg://join"}`}, ExternalApp},
		"a file with no name":      {[]string{allOfFile}, Save},
		"a saved file":             {[]string{allOfFile, `Page.downloadProgress {"guid":"G","state":"completed"}`}, ""},
		"another's binding":        {[]string{`Runtime.bindingCalled {"name":"x","payload":"{\"type\":\"print\"}"}`}, ""},
	} {
		var tracker Tracker
		for _, line := range c.events {
			method, params, _ := strings.Cut(line, " ")
			tracker.Observe("", "F", method, []byte(params))
		}
		for _, p := range tracker.open {
			p.due = time.Time{}
		}
		if got := tracker.Since(0); (got == nil) != (c.want == "") || got != nil && got.Type != c.want {
			t.Errorf("%s: got %+v, want %q", name, got, c.want)
		}
	}
}
