package apimap_test

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"pgregory.net/rapid"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/netcap/apimap"
)

const shop = "https://shop.example.com"

func get(path, answer string) apimap.Exchange {
	return apimap.Exchange{Method: "GET", URL: shop + path, Status: 200, ResponseType: "application/json", Response: answer}
}

func post(path, contentType, body string) apimap.Exchange {
	return apimap.Exchange{Method: "POST", URL: shop + path, Status: 204, Headers: map[string]string{"content-type": contentType}, Body: body}
}

// document returns a map's JSON, once kin-openapi and Load have both accepted it.
func document(t rapid.TB, m *apimap.Map) string {
	t.Helper()
	data, err := json.Marshal(m)
	if err != nil {
		t.Fatal(err)
	}
	loader := openapi3.NewLoader()
	doc, err := loader.LoadFromData(data)
	if err == nil {
		err = doc.Validate(loader.Context)
	}
	if err != nil {
		t.Fatalf("not OpenAPI: %v\n%s", err, data)
	}
	loaded, err := apimap.Load(data)
	if again, _ := json.Marshal(loaded); err != nil || string(again) != string(data) {
		t.Fatalf("loading gave %v\n%s\nfor\n%s", err, again, data)
	}
	return string(data)
}

func build(t rapid.TB, exchanges ...apimap.Exchange) (*apimap.Map, string) {
	t.Helper()
	m, err := apimap.Build(shop, exchanges)
	if err != nil {
		t.Fatal(err)
	}
	return m, document(t, m)
}

func holds(t rapid.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %s in\n%s", part, text)
		}
	}
}

func lacks(t rapid.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(strings.ToLower(text), strings.ToLower(part)) {
			t.Errorf("%s is in\n%s", part, text)
		}
	}
}

func TestPathsGetParameters(t *testing.T) {
	for path, want := range map[string]string{
		"/":                               "/",
		"/api/v2/orders/":                 "/api/v2/orders/",
		"/api/orders/17/items/4":          "/api/orders/{orderId}/items/{itemId}",
		"/api/orders/17.json":             "/api/orders/{orderId}.json",
		"/api/orders/mark-read":           "/api/orders/mark-read",
		"/api/settings/appearance":        "/api/settings/appearance",
		"/api/users/me":                   "/api/users/me",
		"/api/users/marguerite/repos":     "/api/users/{userId}/repos",
		"/u/marguerite":                   "/u/{uId}",
		"/api/projects/quiet-merger":      "/api/projects/{projectId}",
		"/lookup/mo%40example.org":        "/lookup/{lookupId}",
		"/@marguerite/2031-04-01/1":       "/{id}/{id2}/{id3}",
		"/wiki/%E6%9D%B1%E4%BA%AC":        "/wiki/{wikiId}",
		"/s/kQzXwPtRvBnM":                 "/s/{sId}",
		"/cart;jsessionid=abc":            "/{id}",
		"/blob/deadbeefcafe/a%2Fb":        "/blob/{blobId}/{id}",
		"/categories/7/getRelatedWidgets": "/categories/{categoryId}/getRelatedWidgets",
	} {
		m, _ := build(t, get(path, "{}"))
		if got := m.Endpoints()[0].Path; got != want {
			t.Errorf("%s became %s, want %s", path, got, want)
		}
	}
}

func TestSchemasAreMerged(t *testing.T) {
	missing := get("/api/orders/9", `{"error":"no"}`)
	missing.Status = 404
	never := get("/api/never", "")
	never.Status = 500
	tracker, sibling := get("", "{}"), get("", "{}")
	tracker.URL, sibling.URL = "https://tracker.example.net/hit", "https://api.example.com/stock"
	m, text := build(t,
		get("/api/orders/1?page=2&q=2024&tag=a&tag=b", `{"id":1,"total":3,"note":null,"lines":[{"sku":"a"},{"sku":"b","gift":true}],"at":"2031-04-01T10:00:00Z"}`),
		get("/api/orders/2", "\ufeff"+`{"id":2,"total":3.5,"note":"x","lines":[],"coupon":"y","at":"2031-04-02T10:00:00Z"}`),
		post("/api/orders", "application/json; charset=utf-8", `{"count":1,"note":null}`),
		missing, never, tracker, sibling)
	if got := fmt.Sprint(m.Endpoints()); got != "[POST /api/orders GET /api/orders/{orderId} GET /stock]" {
		t.Errorf("got %s", got)
	}
	holds(t, text, `"total":{"type":"number"}`, `"note":{"type":["null","string"]}`, `"required":["at","id","lines","note","total"]`,
		`"required":["sku"]`, `"format":"date-time"`, `"404":{"description":"Not Found"`, `"servers":[{"url":"https://api.example.com"}]`,
		`{"name":"orderId","in":"path","required":true,"schema":{"type":"integer"}}`, `{"name":"page","in":"query","schema":{"type":"integer"}}`,
		`{"name":"q","in":"query","schema":{"type":"string"}}`, `{"name":"tag","in":"query","schema":{"type":"array"`,
		`"properties":{"count":{"type":"number"},"note":{}}}`)
}

func TestNothingPersonalIsKept(t *testing.T) {
	me := get("/api/me?access_token=tok3nvalue&q=divorce+lawyer&roles[marguerite]=1&mo@example.org=1", `{"login":"marguerite","fullName":"Odile Varga","email":"ovarga@example.org"}`)
	me.Headers = map[string]string{"cookie": "sid=c00kievalue; who=quillon", "authorization": "Bearer bearervalue", "x-csrf-token": "csrfvalue", "x-request-id": "r1"}
	_, text := build(t, me,
		get("/marguerite/stars", "[]"), get("/odile-varga/stars", "[]"), get("/ovarga/stars", "[]"), get("/quillon/stars", "[]"),
		get("/api/weather/tromso", `{"temp":1,"wind":2}`), get("/api/weather/arequipa", `{"temp":9,"wind":0}`),
		get("/api/search?thaddeus", "[]"),
		get("/api/balances", `{"ingrid":3,"tobias":4.5}`),
		get("/api/board", `{"byEmail":{"x@example.org":1},"seen":{"2031-04-01":2,"88231":1},"members":{"ysolde":{"role":"a"},"wystan":null},
			"presence":{"marguerite":true,"casimir":false},"cursor":{"perpetua":{"x":1},"leofric":{"x":2}},"scoreByPlayer":{"anselm":1},
			"host":{"intranet.acme.test":1},"room":{"Blue Room":1},"address":{"line1":"9 Elm Row","city":"Bergen"}}`),
		post("/api/login", "application/x-www-form-urlencoded", "user=marguerite&password=hunter2"),
		post("/api/photo", "multipart/form-data; boundary=b0undary", "--b0undary\r\nContent-Disposition: form-data; name=\"caption\"; filename=\"xray.png\"\r\n\r\nmy knee\r\n--b0undary--\r\n"),
	)
	lacks(t, text, strings.Fields(`marguerite odile varga quillon tok3n divorce example.org c00kie bearervalue csrfvalue tromso arequipa thaddeus ingrid tobias
		2031 88231 ysolde wystan casimir perpetua leofric anselm acme Blue Elm Bergen hunter2 b0undary xray knee cookie x-request-id`)...)
	holds(t, text, `"/{id}/stars"`, `"/api/weather/{weatherId}"`, `"security":[{"authorization":[],"x-csrf-token":[]}]`, `"name":"access_token"`,
		`"members":{"type":"object","additionalProperties":{"type":["null","object"],"properties":{"role"`, `"line1"`, `"password"`, `"caption"`)
}

func TestAnyTrafficMakesAValidMapWithoutItsValues(t *testing.T) {
	_ = flag.Set("rapid.seed", "7")
	rapid.Check(t, func(t *rapid.T) {
		const secret = "zq81"
		word := rapid.OneOf(rapid.SampledFrom([]string{"api", "users", "id", "body", "a.json", "v1", "", "..", "{x}", "%2e", secret}), rapid.StringN(0, 5, -1))
		var value func(depth int) any
		value = func(depth int) any {
			switch rapid.IntRange(0, min(5, 7-depth)).Draw(t, "kind") {
			case 4:
				return []any{value(depth + 1), value(depth + 1)}
			case 5:
				return map[string]any{word.Draw(t, "key"): value(depth + 1), word.Draw(t, "key"): value(depth + 1)}
			}
			return rapid.SampledFrom([]any{nil, 1, 1.5, true, "x" + secret}).Draw(t, "leaf")
		}
		exchanges := []apimap.Exchange{get("/ping", "")}
		for range rapid.IntRange(1, 6).Draw(t, "exchanges") {
			body, _ := json.Marshal(value(0))
			x := get("/"+strings.Join(rapid.SliceOfN(word, 1, 4).Draw(t, "path"), "/")+"?"+word.Draw(t, "name")+"="+secret, string(body))
			x.Method, x.Body = rapid.SampledFrom([]string{"GET", "POST", "DELETE", "BREW"}).Draw(t, "method"), string(body)
			exchanges = append(exchanges, x)
		}
		_, text := build(t, exchanges...)
		lacks(t, text, secret)
	})
}

func TestDeepAndWideBodiesStayBounded(t *testing.T) {
	wide := map[string]int{}
	for i := range 26 * 26 * 26 {
		wide[fmt.Sprintf("k%ca%ca%c", 'a'+i%26, 'a'+i/26%26, 'a'+i/676)] = i
	}
	data, _ := json.Marshal(wide)
	_, text := build(t, get("/wide", string(data)), get("/deep", strings.Repeat(`{"a":`, 5000)+"1"+strings.Repeat("}", 5000)))
	if len(text) > 4000 {
		t.Errorf("the map has %d bytes", len(text))
	}
}

func graph(query, rest, answer string) apimap.Exchange {
	x := get("/graphql?op=1", answer)
	x.Method, x.Body = "POST", fmt.Sprintf(`{"query":%q%s}`, query, rest)
	return x
}

func TestEachGraphQLDocumentIsAnOperation(t *testing.T) {
	const data = `{"data":{"repository":{"__typename":"Repository"}}}`
	m, text := build(t,
		graph("# mutation for odile\nquery GetOrder($id: ID!, $n: Int = 5) { order(id: $id) { mutation lines(first: 10) { sku } } }", `,"operationName":"GetOrder","variables":{"id":"o-88231"}`, data),
		graph(`{ user(login: "marguerite", id: 88231, bio: """a "quillon" }""") { ...F } } fragment F on User { name }`, "", data),
		graph(`query A { a } mutation B { b }`, `,"operationName":"A"`, data),
		graph(`mutation { addNote(input: {text: "divorce"}) { id } }`, "", data),
		graph(`query Refused { a }`, "", `{"data":null,"errors":[{}]}`),
		graph(`{ user_88231: me { id } }`, "", data))
	var got []string
	for _, e := range m.Endpoints() {
		got = append(got, fmt.Sprint(e.ID, " ", e.Path, " ", e.Writes()))
	}
	if want := []string{
		"post_graphql /graphql true", "mutation_a /graphql#mutation.A true", "mutation_add_note /graphql#mutation.addNote true",
		"query_get_order /graphql#query.GetOrder false", "query_user /graphql#query.user false",
	}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	lacks(t, text, "odile", "88231", "marguerite", "quillon", "divorce")
	holds(t, text, `user ( login : $login id : $id bio : $bio )`, `"inline":["login","id","bio"]`, "first : 10", `"repository":{`)
	for from, to := range map[string]string{
		"query GetOrder (": "mutation GetOrder (", "{ sku }": `{ sku # }`, `"inline":["text"]`: `"inline":["other"]`,
	} {
		if _, err := apimap.Load([]byte(strings.Replace(text, from, to, 1))); !errors.Is(err, fault.BadRequest) {
			t.Errorf("with %s: %v", to, err)
		}
	}
}

func TestAGetThatNamesAHarmWrites(t *testing.T) {
	for path, writes := range map[string]bool{
		"/orders/1/delete": true, "/logout.php": true, "/deleteOrder/7": true, "/orders/deleted": false, "/cancellations": false,
	} {
		if m, _ := build(t, get(path, "{}")); m.Endpoints()[0].Writes() != writes {
			t.Errorf("%s: want %v", path, writes)
		}
	}
}

func TestLimits(t *testing.T) {
	var exchanges []apimap.Exchange
	for i := range 501 {
		exchanges = append(exchanges, graph(fmt.Sprintf("query Q%d { a }", i), "", ""))
	}
	m, err := apimap.Build(shop, exchanges[:500])
	if err != nil {
		t.Fatal(err)
	}
	_, tooMany := apimap.Build(shop, exchanges)
	_, tooLong := apimap.Load(slices.Repeat([]byte(" "), 1<<20+1))
	// With no tab, a replay that was not refused would panic.
	_, tooMuch := m.Replay(t.Context(), nil, apimap.Call{Operation: "query_q_0", Args: map[string]any{"body": strings.Repeat("a", 1<<20)}})
	for _, err := range []error{tooMany, tooLong, tooMuch} {
		if !errors.Is(err, fault.TooLarge) {
			t.Errorf("got %v", err)
		}
	}
}

func FuzzGraphQL(f *testing.F) {
	f.Add(`query A($a: Int = 1) { a(b: "c", d: [1.5, """e"""]) { ...F } } # f`)
	f.Fuzz(func(t *testing.T, query string) {
		x := graph("", "", "")
		body, _ := json.Marshal(map[string]string{"query": query})
		x.Body = string(body)
		if m, _ := build(t, x); m.Endpoints()[0].GraphQL != nil && strings.ContainsAny(m.Endpoints()[0].GraphQL.Query, `"#`) {
			t.Errorf("a string or a comment is in %+v", m.Endpoints()[0].GraphQL)
		}
	})
}

const small = `{"openapi":"3.1.0","servers":[{"url":"https://shop.example.com"}],"paths":{"/orders/{id}":{"get":{"operationId":"one",` +
	`"parameters":[{"name":"id","in":"path","schema":{"type":"string"}}],"responses":{"200":{"description":"OK"}}}}}}`

func TestLoadNamesWhatIsWrong(t *testing.T) {
	if _, err := apimap.Load([]byte("\ufeff" + strings.ReplaceAll(small, ",", ",\r\n"))); err != nil {
		t.Errorf("with a BOM and CRLF: %v", err)
	}
	for _, c := range [][3]string{
		{"3.1.0", "2.0", "openapi"},
		{"https://shop.example.com", "file:///etc", "servers"},
		{"/orders/", "//other.test/", "one slash"},
		{"/orders/", "/a/../", "dot segment"},
		{"/orders/", "/%2e%2e/", "escape"},
		{"/orders/", "/orders?_method=DELETE&/", "no query"},
		{"{id}", "{other}", "each {name}"},
		{`"get"`, `"trace"`, "method"},
		{`"in":"path"`, `"in":"header"`, "in the path or the query"},
		{`"string"`, `"text"`, "not a JSON type"},
		{`"one",`, `"one","servers":[{"url":"https://example.net"}],`, "same site"},
		{`"one",`, `"one","security":[{"cookie":[]}],`, "security"},
		{`"one",`, `"one","security":[{"x-http-method-override":[]}],`, "security"},
		{`"one",`, `7,`, "operationId"},
		{`{"description":"OK"}`, `null`, "responses"},
	} {
		_, err := apimap.Load([]byte(strings.Replace(small, c[0], c[1], 1)))
		if !errors.Is(err, fault.BadRequest) || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("with %s: %v", c[1], err)
		}
	}
}

func FuzzLoad(f *testing.F) {
	f.Add(small)
	f.Add(`{"openapi":"3.1.0","servers":[{"url":"http://a"}],"paths":{"/":{"get":null},"/a":null}}`)
	f.Fuzz(func(t *testing.T, text string) {
		m, err := apimap.Load([]byte(text))
		if err != nil {
			return
		}
		data, _ := json.Marshal(m)
		if _, err := apimap.Load(data); err != nil {
			t.Errorf("what was loaded does not load again: %v", err)
		}
	})
}
