package cdpproxy_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/espai/espai/httpapi/cdpproxy"
	"github.com/espai/espai/internal/testkit/must"
	"github.com/espai/espai/internal/testkit/testbrowser"
)

func TestRawCommands(t *testing.T) {
	t.Parallel()
	tab := shared.Page(t, "<title>before</title>")
	tab.Post("cdp", `{"method":"Runtime.evaluate","params":{"expression":"document.title = 'after <é>'"}}`).OK(`"value":"after <é>"`)
	tab.Shows("document.title", `"after <é>"`)
	tab.Post("cdp", `{"method":"Page.getLayoutMetrics"}`).OK("cssContentSize")
	tab.Post("cdp", `{"method":"Page.noSuchThing"}`).Is(http.StatusBadRequest, "wasn't found")
	tab.Post("cdp", `{"method":"Runtime.evaluate"}`).Is(http.StatusBadRequest, "expression")
	tab.Post("cdp", `{"method":"DOM.describeNode","params":{"nodeId":99999}}`).Is(http.StatusUnprocessableEntity, "Could not find node")
	tab.Post("cdp", `{"method":"Target.getTargets"}`).Is(http.StatusUnprocessableEntity, "Not allowed")
	tab.Post("cdp", `{"method":"evaluate"}`).Is(http.StatusBadRequest, "Domain.name")
	tab.Post("cdp", `{"method":"Page.enable","params":[]}`).Is(http.StatusBadRequest)
	tab.Post("cdp", `{"method":"Page.enable","session":"none"}`).Is(http.StatusGone, "session")
	tab.Post("cdp", `{"method":"Runtime.evaluate","params":{"expression":"alert('stop')"}}`).Is(http.StatusConflict, "dialog_open")
	tab.Post("cdp", `{"method":"Page.handleJavaScriptDialog","params":{"accept":true}}`).OK("{}")
}

type event struct {
	Tab     int `json:"tab_id"`
	Session string
	Event   string
	Params  json.RawMessage
}

// listen returns a function that reads the next event, or the zero one at the end.
func listen(t *testing.T, query string) func() event {
	t.Helper()
	request, err := http.NewRequestWithContext(testbrowser.Context(t), http.MethodGet, shared.URL+"/cdp/events?"+query, nil)
	must.Do(t, err)
	request.Header = admitted
	response, err := http.DefaultClient.Do(request)
	must.Do(t, err)
	t.Cleanup(func() { response.Body.Close() })
	if kind := response.Header.Get("Content-Type"); kind != "text/event-stream" {
		t.Fatalf("status %d, of type %s", response.StatusCode, kind)
	}
	return eventsOf(t, response.Body)
}

func eventsOf(t *testing.T, stream io.Reader) func() event {
	lines := bufio.NewScanner(stream)
	return func() (e event) {
		t.Helper()
		for lines.Scan() {
			if data, ok := strings.CutPrefix(lines.Text(), "data: "); ok {
				must.Do(t, json.Unmarshal([]byte(data), &e))
				return e
			}
		}
		must.Do(t, lines.Err())
		return e
	}
}

func TestEventsOfOneTab(t *testing.T) {
	t.Parallel()
	framed := shared.Site.CrossSite(shared.Site.Page(`<script>onmessage = () => console.log("in the frame")</script>`))
	tab, noisy := shared.Page(t, fmt.Sprintf("<iframe src=%q></iframe>", framed)), shared.Page(t, "")
	next := listen(t, fmt.Sprintf("tab=%d&filter=consoleapi,Page.javascript", tab.ID))
	want := func(method, part string) event {
		t.Helper()
		e := next()
		if e.Tab != int(tab.ID) || e.Event != method || !strings.Contains(string(e.Params), part) {
			t.Fatalf("got %s %s from tab %d, want %s with %q", e.Event, e.Params, e.Tab, method, part)
		}
		return e
	}
	noisy.Post("cdp", `{"method":"Runtime.enable"}`).OK()
	noisy.Shows("console.log('elsewhere'), 1", "1")
	tab.Post("cdp", `{"method":"Runtime.enable"}`).OK()
	tab.Get("snapshot").OK() // which would turn Runtime off again
	tab.Shows(`console.log('two\nlines'), 1`, "1")
	want("Runtime.consoleAPICalled", `two\nlines`)
	tab.Shows("frames[0].postMessage(0, '*'), 1", "1")
	child := want("Runtime.consoleAPICalled", "in the frame").Session
	tab.Post("cdp", object{"session": child, "method": "Runtime.evaluate", "params": object{"expression": "location.hostname"}}).OK("localhost")

	p := connect(t, shared, tab.ID)
	want("espai.detached", "leased")
	shared.Do(t, http.MethodGet, fmt.Sprintf("/cdp/events?tab=%d", tab.ID), nil).Is(http.StatusConflict, "leased")
	p.call("", "Browser.close", nil)
	shared.Do(t, http.MethodDelete, tab.Path("")+"?force=1", nil).OK()
	var last event
	for e := next(); e.Event != ""; e = next() {
		last = e
	}
	if last.Event != "espai.detached" || !strings.Contains(string(last.Params), "closed") {
		t.Errorf("the stream ended with %s %s", last.Event, last.Params)
	}
}

func TestEventsAreMaskedUnlessSecretsAreAskedFor(t *testing.T) {
	t.Parallel()
	tab := shared.Page(t, "")
	query := fmt.Sprintf("tab=%d&filter=navigatedWithinDocument", tab.ID)
	streams := map[string]func() event{"access_token=***": listen(t, query), "access_token=t1": listen(t, query+"&secrets=1")}
	tab.Shows(`location.hash = "access_token=t1", 1`, "1")
	for want, next := range streams {
		if e := next(); !strings.Contains(string(e.Params), want) {
			t.Errorf("got %s, want %s", e.Params, want)
		}
	}
}

func TestEventsQuery(t *testing.T) {
	t.Parallel()
	for query, want := range map[string]int{
		"tab=7": http.StatusGone, "tab=7,8": http.StatusBadRequest, "filtre=x": http.StatusBadRequest,
		"timeout_ms=soon": http.StatusBadRequest, "timeout_ms=3600001": http.StatusBadRequest, "tab=&filter=&timeout_ms=1": http.StatusOK,
	} {
		shared.Do(t, http.MethodGet, "/cdp/events?"+query, nil).Is(want)
	}
}

// unbuffered is a reply with no socket behind it, which would take up megabytes for a reader that has stopped.
type unbuffered struct {
	http.ResponseWriter
	reader io.Writer
}

func (u unbuffered) Write(data []byte) (int, error) { return u.reader.Write(data) }

func TestASlowReaderIsToldWhatItMissed(t *testing.T) {
	t.Parallel()
	tab := shared.Page(t, "")
	query := fmt.Sprintf("tab=%d&filter=bindingCalled", tab.ID)
	stream, reader := io.Pipe()
	defer stream.Close()
	request := httptest.NewRequestWithContext(testbrowser.Context(t), http.MethodGet, "/cdp/events?"+query, nil)
	go func() {
		defer reader.Close()
		cdpproxy.Routes(shared.Browser)["GET /cdp/events"].ServeHTTP(unbuffered{httptest.NewRecorder(), reader}, request)
	}()
	_, err := stream.Read(make([]byte, 1)) // it stops within the first line
	must.Do(t, err)
	quick := listen(t, query)
	tab.Post("cdp", `{"method":"Runtime.addBinding","params":{"name":"tell"}}`).OK()
	for _, count := range []int{1, 10_000} { // no more at once than the quick reader may fall behind
		tab.Post("eval", object{"js": fmt.Sprintf("for (let i = 0; i < %d; i++) tell('')", count)}).OK()
		for range count {
			if e := quick(); e.Event != "Runtime.bindingCalled" {
				t.Fatalf("the quick reader got %s", e.Event)
			}
		}
	}
	if e := eventsOf(t, stream)(); e.Event != "espai.missed" || string(e.Params) != `{"count":1}` {
		t.Errorf("the slow reader got %s %.100s", e.Event, e.Params)
	}
}
