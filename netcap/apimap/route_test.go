package apimap

import (
	"fmt"
	"strings"
	"testing"
)

func mapOfCalls(t *testing.T, calls ...string) *Map {
	t.Helper()
	var exchanges []Exchange
	for _, call := range calls {
		method, path, _ := strings.Cut(call, " ")
		exchanges = append(exchanges, Exchange{Method: method, URL: "https://a.example" + path, Status: 200, ResponseType: "application/json", Response: `{"slug":"xy"}`})
	}
	m, err := Build("https://a.example", exchanges)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestWordsAndRoutesNameOperations(t *testing.T) {
	for want, calls := range map[string][]string{
		"[GET /xy-json/xy/v2/posts]":                                    {"GET /xy-json/xy/v2/posts"},
		"[POST /parcels/expedite POST /parcels/weigh]":                  {"POST /parcels/expedite", "POST /parcels/weigh"},
		"[GET /parcels/overdue GET /parcels/{parcelId}]":                {"GET /parcels/overdue", "GET /parcels/7"},
		"[GET /users/{userId} POST /users/{userId}]":                    {"POST /users/marguerite", "GET /users/7"},
		"[GET /i.php?route=/lint GET /i.php?route=/table/{tableId}]":    {"GET /i.php?route=/lint&db=a", "GET /i.php?route=%2Ftable%2F7"},
		"[POST /?action=beat&module=core GET /?rest_route=/shop/v2/me]": {"POST /?module=core&action=beat", "GET /?rest_route=/shop/v2/me&r=0.5"},
	} {
		if got := fmt.Sprint(mapOfCalls(t, calls...).Endpoints()); got != want {
			t.Errorf("%s became %s, want %s", calls, got, want)
		}
	}
}

func TestAConcretePathNamesItsOperation(t *testing.T) {
	m := mapOfCalls(t, "GET /orders/1?expand=a", "GET /orders/recent", "GET /i.php?route=/table/7&db=a", "GET /i.php?route=/table/delete")
	for name, want := range map[string]string{
		"GET /orders/8?expand=lines":          "/orders/8?expand=lines false",
		"https://a.example/orders/recent":     "/orders/recent false",
		"GET /i.php?db=b&route=%2Ftable%2F12": "/i.php?route=/table/12&db=b false",
		"GET /i.php?route=/table/delete":      "/i.php?route=/table/delete true",
	} {
		call := Call{Operation: name}
		e, err := m.findValid(&call)
		if err != nil {
			t.Fatal(err)
		}
		if r, err := e.request(call.Args); err != nil || fmt.Sprint(r.address(), " ", e.Writes()) != want {
			t.Errorf("%s is %+v, %v; want %s", name, r, err, want)
		}
	}
}

func TestAnEmptyListIsNoEvidenceAgainstASuccessor(t *testing.T) {
	build := func(path, answer string) []Endpoint {
		m, err := Build("https://a.example", []Exchange{{Method: "GET", URL: "https://a.example" + path, Status: 200, ResponseType: "application/json", Response: answer}})
		if err != nil {
			t.Fatal(err)
		}
		return m.Endpoints()
	}
	before, now := build("/tasks", `{"tasks":[],"next":null}`), build("/v2/tasks", `{"tasks":[{"a":1,"b":2,"c":3}],"next":{"page":2}}`)
	if found, _, err := successor(before[0], before, now); err != nil || found.Path != "/v2/tasks" {
		t.Errorf("got %v, %v", found, err)
	}
}
