package command

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"strings"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/netcap"
)

type routeArgs struct {
	URL    string `json:"url"             jsonschema:"a part of the URL, in which * stands for any text"`
	Method string `json:"method,omitzero" jsonschema:"any by default"`
	Times  int    `json:"times,omitzero"  jsonschema:"only this many requests"`
}

type mockArgs struct {
	routeArgs
	Status  int               `json:"status,omitzero"  jsonschema:"200 by default"`
	Headers map[string]string `json:"headers,omitzero" jsonschema:"content-type is guessed, and CORS is allowed, unless they are given"`
	Body    string            `json:"body,omitzero"`
	JSON    any               `json:"json,omitzero"    jsonschema:"a value to send as the body; for numbers past 15 digits use body"`
	Base64  string            `json:"base64,omitzero"  jsonschema:"a binary body"`
}

func (a mockArgs) body() ([]byte, error) {
	switch {
	case count(a.Body != "", a.JSON != nil, a.Base64 != "") > 1:
		return nil, fault.BadRequest.Errorf("give at most one of body, json and base64")
	case a.JSON != nil:
		return json.Marshal(a.JSON)
	case a.Base64 == "":
		return []byte(a.Body), nil
	}
	body, err := base64.StdEncoding.DecodeString(a.Base64)
	if err != nil {
		return nil, fault.BadRequest.Errorf("base64: %w", err)
	}
	return body, nil
}

func (a mockArgs) Validate() error {
	_, err := a.body()
	return err
}

type siteArgs struct {
	Site string `json:"site,omitzero" jsonschema:"an origin, such as https://example.com; the tab's own by default"`
}

type headersArgs struct {
	Headers map[string]string `json:"headers"`
	siteArgs
}

type authArgs struct {
	Username string `json:"username"`
	Password string `json:"password"`
	siteArgs
}

func (a authArgs) Validate() error {
	if strings.Contains(a.Username, ":") {
		return fault.BadRequest.Errorf("basic authentication allows no colon in a username")
	}
	return nil
}

type secretsArgs struct {
	Secrets bool `json:"secrets,omitzero" jsonschema:"show the values"`
	pageArgs
}

const routeHelp = "It is a route: it holds in frames and workers and across navigations, until unroute or release. " +
	"While a tab has routes it bypasses the cache and service workers. WebSockets are not routed."

func routeRows() Table {
	return Table{
		OnTab(Spec{
			Name: "mock", Group: groupCapture, Example: `{"url":"/api/items","json":[]}`,
			Summary: "Answers matching requests without the network, until unroute.",
			Help:    routeHelp + " The latest route to match decides. A tab has at most 100, with 16 MiB of bodies.",
		}, func(ctx context.Context, tab *browser.Tab, a mockArgs) (netcap.RouteInfo, error) {
			body, _ := a.body() // validated
			return tab.Overrides().Route(ctx, netcap.Route{
				Action: netcap.Mock, URL: a.URL, Method: a.Method, Times: a.Times, Status: a.Status, Headers: a.Headers, Body: body,
			})
		}),

		OnTab(Spec{
			Name: "block", Group: groupCapture, Summary: "Fails matching requests.", Help: routeHelp,
		}, func(ctx context.Context, tab *browser.Tab, a routeArgs) (netcap.RouteInfo, error) {
			return tab.Overrides().Route(ctx, netcap.Route{Action: netcap.Block, URL: a.URL, Method: a.Method, Times: a.Times})
		}),

		OnTab(Spec{
			Name: "headers", Group: groupCapture, Help: routeHelp,
			Summary: "Adds headers to the tab's requests to one origin. No other gets them, even by a redirect.",
		}, func(ctx context.Context, tab *browser.Tab, a headersArgs) (netcap.RouteInfo, error) {
			return tab.Overrides().Route(ctx, netcap.Route{Action: netcap.AddHeaders, URL: a.Site, Headers: a.Headers})
		}),

		OnTab(Spec{
			Name: "basic_auth", Group: groupCapture, Help: routeHelp,
			Summary: "Sends HTTP basic credentials with the tab's requests to one origin. The browser does not remember them.",
		}, func(ctx context.Context, tab *browser.Tab, a authArgs) (netcap.RouteInfo, error) {
			credentials := "Basic " + base64.StdEncoding.EncodeToString([]byte(a.Username+":"+a.Password))
			return tab.Overrides().Route(ctx, netcap.Route{Action: netcap.AddHeaders, URL: a.Site, Headers: map[string]string{"authorization": credentials}})
		}),

		OnTab(Spec{
			Name: "routes", Group: groupCapture, ReadOnly: true,
			Summary: "What mock, block, headers and basic_auth have set, and how many requests each has met.",
		}, func(_ context.Context, tab *browser.Tab, a secretsArgs) (*Page[netcap.RouteInfo], error) {
			return pageOf(tab.Overrides().Routes(a.Secrets), a.pageArgs), nil
		}),

		OnTab(Spec{
			Name: "unroute", Group: groupCapture, Summary: "Removes one of the routes, or all.",
		}, func(ctx context.Context, tab *browser.Tab, a removeArgs) (Removed, error) {
			return removed(tab.Overrides().Unroute(ctx, int(a.ID)))
		}),
	}
}
