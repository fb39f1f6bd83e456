package httpapi_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/espai/espai/httpapi"
	"github.com/espai/espai/httpapi/command"
	"github.com/espai/espai/internal/testkit/testhost"
)

func TestEveryRowIsReachable(t *testing.T) {
	t.Parallel()
	guide := host.Do(t, http.MethodGet, "/", nil).OK("POST /cmd", "POST /batch", "/openapi.json", "` (request) ", "` (open) ")
	if len(guide.Body) > 12_000 {
		t.Errorf("the guide has %d bytes", len(guide.Body))
	}
	for _, c := range table {
		if first, _ := table.Lookup(c.Name); first != c || c.Summary == "" {
			t.Errorf("%s is in the table twice, or has no summary", c.Name)
		}
		guide.OK(c.Name)
		help := host.Do(t, http.MethodGet, "/help/"+c.Name, nil).OK("# "+c.Name+"\n", c.Route, c.Summary)
		for name := range c.Args.Properties {
			help.OK("`" + name + "`")
		}
		// Only the row itself names its help page.
		const args = `{"no_such_argument":1}`
		for _, reply := range []testhost.Reply{
			byRoute(t, c, 1, args), post(t, "/cmd", step(c.Name, 1, args)), post(t, "/batch", "["+step(c.Name, 1, args)+"]"),
		} {
			reply.Is(400, "no_such_argument", "GET /help/"+c.Name+" ")
		}
	}
}

func TestASelectionOffersNothingElse(t *testing.T) {
	t.Parallel()
	reads := table.Only(func(c *command.Command) bool { return c.ReadOnly })
	server := httptest.NewServer(httpapi.New(host.Browser, &httpapi.Options{Commands: reads}))
	defer server.Close()
	client := testhost.Client{URL: server.URL}
	client.Do(t, http.MethodPost, "/cmd", `{"command":"tabs"}`).OK()
	client.Do(t, http.MethodPost, "/cmd", `{"command":"open"}`).Is(400, "no command")
	client.Do(t, http.MethodPost, "/batch", `[{"command":"open"}]`).Is(400, "no command")
	client.Do(t, http.MethodGet, "/openapi.json", nil).OK(`"snapshot"`).Lacks(`"dblclick"`)
}

func TestOpenAPI(t *testing.T) {
	t.Parallel()
	doc, err := openapi3.NewLoader().LoadFromData([]byte(host.Do(t, http.MethodGet, "/openapi.json", nil).OK(`"openapi":"3.1.0"`).Body))
	if err == nil {
		err = doc.Validate(t.Context())
	}
	if err != nil {
		t.Fatal(err)
	}
	operation := func(route string) *openapi3.Operation {
		method, path, _ := strings.Cut(route, " ")
		return doc.Paths.Value(path).GetOperation(method)
	}
	fits := func(name string, content openapi3.Content, text string) {
		t.Helper()
		var value any
		err := json.Unmarshal([]byte(text), &value)
		if err == nil {
			err = content.Get("application/json").Schema.Value.VisitJSON(value)
		}
		if err != nil {
			t.Errorf("%s: %s does not fit its schema: %v", name, text, err)
		}
	}
	for _, c := range table {
		if got := operation(c.Route).OperationID; got != c.Name {
			t.Errorf("%s is %s, not %s", c.Route, got, c.Name)
		}
		if strings.HasPrefix(c.Example, "{") {
			fits(c.Name, operation(c.Route).RequestBody.Value.Content, c.Example)
		}
	}
	p := open(t, `<button onclick="this.textContent='Done'">Go</button>`)
	for name, args := range map[string]string{
		"click": `{"sel":"button"}`, "scroll": `{"by":[0,1]}`, "eval": `{"js":"return {a:[1]}"}`, "wait": `{"for":"response"}`,
		"tabs": `{}`, "info": `{}`, "network": `{}`, "query": `{"sel":"button"}`, "get_box": `{"sel":"button"}`,
	} {
		c, _ := table.Lookup(name)
		if name == "wait" {
			p.do("reload", `{}`).OK()
		}
		fits(name, operation(c.Route).Responses.Status(200).Value.Content, byRoute(t, c, p.ID, args).OK().Body)
	}
	fits("an error", operation("POST /cmd").Responses.Default().Value.Content, post(t, "/cmd", `{}`).Is(400).Body)
}
