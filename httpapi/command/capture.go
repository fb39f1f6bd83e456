package command

import (
	"context"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/browser/console"
	"github.com/espai/espai/internal/budget"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/netcap"
)

type bodyArgs struct {
	Body    string `json:"body,omitzero"    jsonschema:"FROM:TO, the characters of the bodies to include"`
	Secrets bool   `json:"secrets,omitzero" jsonschema:"show cookies, credentials and passwords"`
}

func (a bodyArgs) window() (*netcap.Window, error) {
	if a.Body == "" {
		return nil, nil //nolint:nilnil // no window is no body
	}
	window, err := netcap.ParseWindow(a.Body)
	return &window, err
}

func (a bodyArgs) Validate() error {
	_, err := a.window()
	return err
}

type listArgs struct {
	Since int `json:"since,omitzero" jsonschema:"only items with a higher id"`
	Limit int `json:"limit,omitzero" jsonschema:"at most this many; by default as many as fit in 16 KB"`
}

type networkArgs struct {
	Filter string `json:"filter,omitzero" jsonschema:"a part of the URL"`
	listArgs
	bodyArgs
}

type requestArgs struct {
	ID    int    `json:"n"              jsonschema:"the request's id"`
	Shape bool   `json:"shape,omitzero" jsonschema:"a JSON body's structure"`
	Path  string `json:"path,omitzero"  jsonschema:"a JSON Pointer into the body, such as /items/0"`
	Raw   bool   `json:"raw,omitzero"   jsonschema:"the body's own bytes"`
	bodyArgs
}

func (a requestArgs) Validate() error {
	if a.Raw && (a.Shape || a.Path != "" || a.Body != "") {
		return fault.BadRequest.Errorf("raw gives the whole body: leave out shape, path and body")
	}
	return a.bodyArgs.Validate()
}

type harArgs struct {
	Filter  string `json:"filter,omitzero"  jsonschema:"a part of the URL"`
	Since   int    `json:"since,omitzero"   jsonschema:"only requests with a higher id"`
	Bodies  bool   `json:"bodies,omitzero"  jsonschema:"include the responses' bodies"`
	Secrets bool   `json:"secrets,omitzero" jsonschema:"show cookies, credentials and passwords"`
}

type consoleArgs struct {
	Level string `json:"level,omitzero" jsonschema:"one of debug|log|info|warning|error: that level and worse"`
	listArgs
}

func captureRows() Table {
	return Table{
		OnTab(Spec{
			Name: "network", Group: groupCapture, ReadOnly: true, Example: "filter=api&body=0:400",
			Summary: "The tab's requests, with a window on their bodies.",
			Help: "Capture begins when espai first uses the tab. It covers frames, workers, redirects and failures, and outlives navigation. " +
				"The body of a WebSocket or an event stream is its messages.",
		}, func(ctx context.Context, tab *browser.Tab, a networkArgs) (*netcap.Listing, error) {
			log, err := tab.Network(ctx)
			if err != nil {
				return nil, err
			}
			window, _ := a.window() // validated
			return log.List(ctx, &netcap.Query{Filter: a.Filter, Since: a.Since, Limit: a.Limit, Max: budget.Default, Body: window, Secrets: a.Secrets})
		}),

		OnTab(Spec{
			Name: "request", Group: groupCapture, Route: "GET /tabs/{id}/network/{n}", ReadOnly: true, Example: "shape=1",
			Summary: "One request with its headers; or with shape=1 a JSON body's structure, with path=/items/0 a part of it, with raw=1 its bytes.",
		}, request),

		OnTab(Spec{
			Name: "console", Group: groupCapture, ReadOnly: true, Example: "level=error",
			Summary: "What the page has logged, and uncaught errors.",
			Help:    "The first call gets the current page's last 1,000 lines. From then on lines outlive navigation.",
		}, func(ctx context.Context, tab *browser.Tab, a consoleArgs) (*console.Listing, error) {
			return tab.Console(ctx, &console.Query{Level: a.Level, Since: a.Since, Limit: a.Limit, Max: budget.Default})
		}),

		OnTab(Spec{
			Name: "errors", Group: groupCapture, ReadOnly: true,
			Summary: "The errors and rejections that the page, its frames and its workers did not catch, with their stacks.",
		}, func(ctx context.Context, tab *browser.Tab, a listArgs) (*console.Listing, error) {
			return tab.Console(ctx, &console.Query{Uncaught: true, Since: a.Since, Limit: a.Limit, Max: budget.Default})
		}),

		OnTab(Spec{
			Name: "network_clear", Group: groupCapture,
			Summary: "Drops the requests that have ended from the log. Ids go on counting.",
		}, func(ctx context.Context, tab *browser.Tab, _ None) (Removed, error) {
			log, err := tab.Network(ctx)
			if err != nil {
				return Removed{}, err
			}
			return Removed{log.Clear()}, nil
		}),

		OnTab(Spec{
			Name: "har", Group: groupCapture, ReadOnly: true,
			Summary: "The request log as an HTTP Archive, version 1.2.",
			Help:    "It holds the last 1,000 requests, and at most 32 MiB of bodies; one that is left out has a comment.",
		}, har),
	}
}

func har(ctx context.Context, tab *browser.Tab, a harArgs) (*Blob, error) {
	log, err := tab.Network(ctx)
	if err != nil {
		return nil, err
	}
	data, err := log.HAR(ctx, new(netcap.HAROptions(a)))
	return &Blob{Type: "application/json", Data: data}, err
}

func request(ctx context.Context, tab *browser.Tab, a requestArgs) (any, error) {
	log, err := tab.Network(ctx)
	if err != nil {
		return nil, err
	}
	if a.Raw {
		body, mime, err := log.Raw(ctx, a.ID)
		return &Blob{Type: mime, Data: body}, err
	}
	window, _ := a.window() // validated
	return log.Get(ctx, a.ID, &netcap.DetailOptions{Body: window, Shape: a.Shape, Path: a.Path, Max: budget.Default, Secrets: a.Secrets})
}
