package apimap_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/testkit/testbrowser"
	"github.com/espai/espai/netcap/apimap"
)

func TestReplayIsTheUsersWithTokensThatTheMapLacks(t *testing.T) {
	a := newApp(t)
	m := a.scout()
	lacks(t, document(t, m), "secret", "Odile", "lamp", "1234567890")

	// After a new load the page has sent no CSRF token, and the old ones are void.
	a.visit(a.URL("/"))
	a.settle()
	a.eval(`window.fetch = () => { throw new Error("the page's own fetch") }`)
	reply := a.replayed(m, "get_orders_by_id", `{"orderId":8,"expand":"a&b=c #"}`)
	holds(t, string(reply.Body), "12345678901234567890", "Bearer ***")
	a.replayed(m, "GET /api/orders/{orderId}/notes", `{"orderId":"x/y?z#${alert(1)}"}`)
	reply = a.replayed(m, "post_orders", `{"body":{"item":"\"});alert(1)//<","count":2.5}}`)
	lacks(t, string(reply.Body), "once")
	a.wasServed("GET /api/orders/8?expand=a%26b%3Dc+%23", "GET /api/orders/x%2Fy%3Fz%23$%7Balert%281%29%7D/notes",
		`POST /api/orders {"count":2.5,"item":"\"});alert(1)//\u003c"}`)

	reply, err := m.Replay(t.Context(), a.tab, apimap.Call{Operation: "get_orders_by_id", Args: map[string]any{"orderId": 1}, Max: 20})
	if err != nil || !reply.OK || len(reply.Text) > 20 || reply.Body != nil || !strings.Contains(reply.Note, "the start of") {
		t.Errorf("over the budget: %+v, %v", reply, err)
	}
}

func TestRefusedReplaysSendNothing(t *testing.T) {
	a := newApp(t)
	m := a.scout()
	refused := func(m *apimap.Map, operation, args string, confirm bool, kind error, message string) {
		t.Helper()
		if _, err := a.replay(m, operation, args, confirm); !errors.Is(err, kind) || !strings.Contains(err.Error(), message) {
			t.Errorf("%s with %s: %v", operation, args, err)
		}
	}
	edited := func(from, to string) *apimap.Map {
		t.Helper()
		loaded, err := apimap.Load([]byte(strings.Replace(document(t, m), from, to, 1)))
		if err != nil {
			t.Fatal(err)
		}
		return loaded
	}
	for _, c := range [][3]string{
		{"get_orders_by_id", `{}`, `"orderId" is required`},
		{"get_orders_by_id", `{"orderId":"seven"}`, "whole number"},
		{"get_orders_by_id", `{"orderId":12345678901234567890}`, "as a string"},
		{"get_orders_by_id", `{"orderId":1,"expnad":1}`, `nearest is "expand"`},
		{"get_orders_by_id", `{"orderId":1,"expand":{}}`, "text or a number"},
		{"get_orders_notes", `{"orderId":".."}`, "dot segment"},
		{"get_orders_notes", `{"orderId":"../../admin"}`, "dot segment"},
		{"get_orders_notes", `{"orderId":""}`, "empty"},
		{"post_orders", `{"item":"a"}`, `inside "body"`},
		{"post_orders", `{"body":{"count":"2"}}`, `"body.count" must be of type number`},
		{"post_orders", `{"body":{"itme":"a"}}`, `nearest is "body.item"`},
	} {
		refused(m, c[0], c[1], true, fault.BadRequest, c[2])
	}
	refused(m, "post_order", `{}`, true, fault.NoMatch, `"post_orders"`)
	const id = `"operationId":"post_orders"`
	refused(edited(id, id+`,"x-risk":"low","x-read-only":true`), "post_orders", `{"body":{}}`, false, apimap.ErrUnconfirmed, "writes")
	refused(edited(`"expand"`, `"_method"`), "get_orders_by_id", `{"orderId":1,"_method":"DELETE"}`, false, apimap.ErrUnconfirmed, "writes")
	refused(edited(`"x-csrf-token":[]`, `"x-api-key":[]`), "post_orders", `{"body":{}}`, true, fault.NoMatch, `"x-api-key"`)

	other := testbrowser.NewSite(t)
	other.HandleFunc("/", func(http.ResponseWriter, *http.Request) { t.Error("a request reached another origin") })
	refused(edited(id, id+`,"servers":[{"url":"`+other.URL("")+`"}]`), "post_orders", `{"body":{}}`, true, apimap.ErrElsewhere, "not been seen to call")

	// A token from before the page's loading may be another user's.
	a.visit(a.Page("Logged out"))
	refused(m, "get_orders_by_id", `{"orderId":1}`, false, fault.NoMatch, `"authorization"`)
	a.visit(a.CrossSite(a.Page("Elsewhere")))
	refused(m, "get_orders_by_id", `{"orderId":1}`, false, apimap.ErrElsewhere, "navigate first")
	a.wasServed()
}

func TestFormsCookieTokensAndAnotherOrigin(t *testing.T) {
	a := newApp(t)
	echo := func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Access-Control-Allow-Origin", "*")
		w.Header().Set("Access-Control-Allow-Headers", "x-api-key")
		fmt.Fprint(w, r.FormValue("title"), "|", r.FormValue("_token"), "|", r.Header.Get("X-Xsrf-Token"), "|", r.Header.Get("X-Api-Key"), "|", r.FormValue("api_key"))
	}
	a.HandleFunc("/form", echo)
	a.HandleFunc("/upload", echo)
	api := testbrowser.NewSite(t).HandleFunc("/stock", echo)
	a.eval(`const data = new FormData(); data.set("title", "a");
		await fetch("/form", {method: "POST", body: new URLSearchParams({title: "a", _token: "t1"}), headers: {"X-XSRF-TOKEN": "old"}}).then(r => r.text());
		await fetch("/upload", {method: "POST", body: data}).then(r => r.text());
		await fetch("` + api + `?api_key=q1", {headers: {"X-API-Key": "k1"}}).then(r => r.text());
		document.cookie = "XSRF-TOKEN=new%3D"`)
	m := a.scout()
	document(t, m)
	for _, c := range [][3]string{
		{"post_form", `{"body":{"title":"é&x=1"}}`, "é&x=1|t1|new=||"},
		{"post_upload", `{"body":{"title":7}}`, "7||||"},
		{"get_stock", `{}`, "|||k1|q1"},
	} {
		if got := a.replayed(m, c[0], c[1]).Text; got != c[2] {
			t.Errorf("%s: the server saw %s, want %s", c[0], got, c[2])
		}
	}
}

func TestGraphQLQueriesReadAndMutationsWrite(t *testing.T) {
	a := newApp(t)
	a.HandleFunc("/graphql", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		w.Header().Set("Content-Type", "application/json")
		if fmt.Fprintf(w, `{"data":{"got":%s}`, body); strings.Contains(string(body), "absent") {
			fmt.Fprint(w, strings.Repeat(" ", 30_000), `,"errors":[{"message":"no such tea"}]`)
		}
		fmt.Fprint(w, "}")
	})
	a.eval(`for (const body of [{query: 'query Tea($cups: Int) { tea(name: "Assam", cups: $cups) { price } }', variables: {cups: 1}}, {query: "mutation { brew }"}])
		await fetch("/graphql", {method: "POST", body: JSON.stringify(body)}).then(r => r.text())`)
	m := a.scout()
	reply, err := a.replay(m, "query_tea", `{"body":{"variables":{"name":"\") } mutation {","cups":2}}}`, false)
	if err != nil || !reply.OK {
		t.Fatalf("%+v, %v", reply, err)
	}
	holds(t, string(reply.Body), `tea ( name : \"\\\") } mutation {\" cups : $cups )`, `"variables":{"cups":2}`)
	if reply, err := a.replay(m, "query_tea", `{"body":{"variables":{"name":"absent"}}}`, false); err != nil || reply.OK || !strings.Contains(reply.Note, "reports errors") {
		t.Errorf("with errors: %+v, %v", reply, err)
	}
	if _, err := a.replay(m, "mutation_brew", `{}`, false); !errors.Is(err, apimap.ErrUnconfirmed) {
		t.Errorf("a mutation: %v", err)
	}
	a.replayed(m, "mutation_brew", `{}`)

	disguised, err := apimap.Load([]byte(strings.Replace(document(t, m), "/graphql#query", "/api/orders#query", 1)))
	if err == nil {
		_, err = a.replay(disguised, "query_tea", `{"body":{"variables":{"name":"a"}}}`, false)
	}
	if !errors.Is(err, apimap.ErrUnconfirmed) {
		t.Errorf("a write that its map calls a query: %v", err)
	}
	a.wasServed()
}

func TestALargeAnswerIsNotReadToItsEnd(t *testing.T) {
	a := newApp(t)
	a.HandleFunc("/sized", func(w http.ResponseWriter, r *http.Request) {
		size, _ := strconv.Atoi(r.FormValue("size"))
		fmt.Fprint(w, strings.Repeat("x", size))
	})
	a.eval(`await fetch("/sized?size=1").then(r => r.text())`)
	reply, err := a.scout().Replay(t.Context(), a.tab, apimap.Call{Operation: "get_sized", Args: map[string]any{"size": 16<<20 + 1}, Max: 10})
	if err != nil || !strings.Contains(reply.Note, "over 16 MiB") {
		t.Errorf("%+v, %v", reply, err)
	}
}

func TestWhatIsNoSuccess(t *testing.T) {
	a := newApp(t)
	other := testbrowser.NewSite(t).HandleFunc("/", func(http.ResponseWriter, *http.Request) { t.Error("a redirect reached another origin") })
	login := a.Page("Log in")
	var handler atomic.Pointer[http.HandlerFunc]
	set := func(h http.HandlerFunc) { handler.Store(&h) }
	set(func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Type", "application/json") })
	a.HandleFunc("/cart", func(w http.ResponseWriter, r *http.Request) { (*handler.Load())(w, r) })
	a.eval(`for (const method of ["GET", "DELETE"]) await fetch("/cart", {method}).then(r => r.text())`)
	m := a.scout()

	set(http.RedirectHandler(login, http.StatusSeeOther).ServeHTTP)
	for operation, note := range map[string]string{"get_cart": "a web page came", "delete_cart": "redirected"} {
		if reply, err := a.replay(m, operation, `{}`, true); err != nil || reply.OK || !strings.Contains(reply.Note, note) {
			t.Errorf("%s to a login: %+v, %v", operation, reply, err)
		}
	}
	set(http.RedirectHandler(other, http.StatusTemporaryRedirect).ServeHTTP)
	if _, err := a.replay(m, "delete_cart", `{}`, true); err == nil || !strings.Contains(err.Error(), "may have taken effect") {
		t.Errorf("to another origin: %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	set(func(_ http.ResponseWriter, r *http.Request) { cancel(); <-r.Context().Done() })
	if _, err := m.Replay(ctx, a.tab, apimap.Call{Operation: "delete_cart", Confirm: true}); err == nil || !strings.Contains(err.Error(), "may have taken effect") {
		t.Errorf("with no answer: %v", err)
	}
}

func TestHealingFollowsASiteToItsSecondVersion(t *testing.T) {
	a := newApp(t)
	m := a.scout()
	before := document(t, m)
	heal := func(m *apimap.Map, operation string, args map[string]any) (*apimap.Patch, error) {
		return m.Heal(t.Context(), a.tab, apimap.Call{Operation: operation, Args: args, Confirm: true})
	}
	order := map[string]any{"orderId": 9}
	if patch, err := heal(m, "get_orders_by_id", order); err != nil || len(patch.Changes) > 0 || !patch.Verified {
		t.Fatalf("with nothing wrong: %+v, %v", patch, err)
	}

	a.mu.Lock()
	a.base = "/api/v2/orders"
	a.mu.Unlock()
	a.visit(a.URL("/"))
	a.settle()
	if reply, err := a.replay(m, "get_orders_by_id", `{"orderId":9}`, false); err != nil || reply.OK || !strings.Contains(reply.Note, "heal") {
		t.Fatalf("the old path: %+v, %v", reply, err)
	}
	patch, err := heal(m, "get_orders_by_id", order)
	if err != nil || !patch.Verified {
		t.Fatalf("%+v, %v", patch, err)
	}
	holds(t, fmt.Sprint(patch.Changes), "path /api/orders/{orderId} /api/v2/orders/{orderId} the page now calls")
	a.wasServed("GET /api/v2/orders/9")

	if _, err := heal(patch.Map, "post_orders", nil); !errors.Is(err, fault.NoMatch) {
		t.Errorf("before the page has written: %v", err)
	}
	a.eval(`await call("POST", "", {item: "rug", count: 1})`)
	a.settle()
	if patch, err = heal(patch.Map, "post_orders", map[string]any{"body": map[string]any{}}); err != nil || patch.Verified {
		t.Fatalf("%+v, %v", patch, err)
	}
	if _, err := a.replay(patch.Map, "post_orders", `{"body":{}}`, false); !errors.Is(err, apimap.ErrUnconfirmed) {
		t.Errorf("the healed write: %v", err)
	}
	a.wasServed()
	a.replayed(patch.Map, "post_orders", `{"body":{"item":"vase"}}`)
	a.wasServed(`POST /api/v2/orders {"item":"vase"}`)
	lacks(t, document(t, patch.Map), "secret", "rug")
	if document(t, m) != before {
		t.Error("healing changed the old map")
	}
}
