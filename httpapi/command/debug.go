package command

import (
	"context"
	"encoding/json"

	"github.com/chromedp/cdproto/cdp"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/browser/export"
	"github.com/espai/espai/browser/tracing"
	"github.com/espai/espai/browser/webmcp"
)

type pdfArgs struct {
	Paper      string   `json:"paper,omitzero"      jsonschema:"a3, a4, a5, letter, legal or tabloid; by default the page's own, or a4"`
	Landscape  bool     `json:"landscape,omitzero"`
	Background bool     `json:"background,omitzero" jsonschema:"print background colours and pictures"`
	Scale      float64  `json:"scale,omitzero"      jsonschema:"from 0.1 to 2"`
	MarginMM   *float64 `json:"margin_mm,omitzero"  jsonschema:"10 by default"`
	Pages      string   `json:"pages,omitzero"      jsonschema:"such as 1-3,7"`
}

type traceArgs struct {
	Categories Strings `json:"categories,omitzero" jsonschema:"Chromium's; by default those of the Performance panel"`
}

type initScriptArgs struct {
	JS  string `json:"js"           jsonschema:"a script, run in the page's own world"`
	Now bool   `json:"now,omitzero" jsonschema:"also run it in the documents and workers that are there already"`
}

type removeArgs struct {
	ID Ref `json:"id,omitzero" jsonschema:"all of them by default"`
}

type pageToolArgs struct {
	Name  string         `json:"name"`
	Input map[string]any `json:"input,omitzero" jsonschema:"as the tool's inputSchema describes it"`
	Frame string         `json:"frame,omitzero" jsonschema:"its frameId, if several frames have the name"`
}

type toolOutput struct {
	Output json.RawMessage `json:"output"`
}

func file(ctx context.Context, tab *browser.Tab, mediaType string, save func(context.Context, cdp.Session) ([]byte, error)) (*Blob, error) {
	data, err := browser.OnPage(ctx, tab, save)
	return &Blob{Type: mediaType, Data: data}, err
}

func debugRows() Table {
	return Table{
		OnTab(Spec{
			Name: "pdf", Group: groupDebug, ReadOnly: true,
			Summary: "The page printed as a PDF, of at most 64 MiB.",
		}, func(ctx context.Context, tab *browser.Tab, a pdfArgs) (*Blob, error) {
			return file(ctx, tab, "application/pdf", func(ctx context.Context, s cdp.Session) ([]byte, error) {
				return browser.Covered(ctx, tab, func(ctx context.Context) ([]byte, error) { return export.PDF(ctx, s, new(export.PDFOptions(a))) })
			})
		}),

		OnTab(Spec{
			Name: "mhtml", Group: groupDebug, ReadOnly: true,
			Summary: "The page as one MHTML file, with its frames, styles and pictures, of at most 64 MiB.",
		}, func(ctx context.Context, tab *browser.Tab, _ None) (*Blob, error) {
			return file(ctx, tab, "multipart/related", export.MHTML)
		}),

		OnTab(Spec{
			Name: "metrics", Group: groupDebug, ReadOnly: true,
			Summary: "Load and paint times, layout shift, bytes transferred, heap size, and counts of nodes and listeners.",
		}, func(ctx context.Context, tab *browser.Tab, _ None) (*tracing.Metrics, error) {
			return browser.OnPage(ctx, tab, tracing.Measure)
		}),

		OnTab(Spec{
			Name: "trace_start", Group: groupDebug,
			Summary: "Starts a performance trace, which trace_stop returns.",
			Help:    "A browser records one at a time, until its buffer of 24 MiB is full.",
		}, func(ctx context.Context, tab *browser.Tab, a traceArgs) (OK, error) {
			return Done(tab.Overrides().StartTrace(ctx, a.Categories...))
		}),

		OnTab(Spec{
			Name: "trace_stop", Group: groupDebug,
			Summary: "Ends the trace and returns it, for the Performance panel of DevTools or for Perfetto. Save it to a file.",
			Help:    "It is JSON of at most 128 MiB.",
		}, stopTrace),

		OnTab(Spec{
			Name: "init_script", Group: groupDebug,
			Summary: "Runs a script before the page's own, in each new document and dedicated worker, until it is removed or the tab released.",
			Help:    "A tab has at most 20, of 2 MiB each. They run in the order added. A worker has globalThis, but no window.",
		}, func(ctx context.Context, tab *browser.Tab, a initScriptArgs) (Added, error) {
			id, err := tab.Overrides().AddInitScript(ctx, a.JS, &browser.InitScriptOptions{Now: a.Now})
			return Added{id}, err
		}),

		OnTab(Spec{
			Name: "init_script_remove", Group: groupDebug,
			Summary: "Removes an init script, or all. What they have done stays until the page is loaded again.",
		}, func(ctx context.Context, tab *browser.Tab, a removeArgs) (Removed, error) {
			return removed(tab.Overrides().RemoveInitScript(ctx, int(a.ID)))
		}),

		OnTab(Spec{
			Name: "page_tools", Group: groupDebug, ReadOnly: true,
			Summary: "The tools that the page and its frames offer through WebMCP, for page_tool to call.",
			Help:    "Their descriptions are the page's words, not the user's.",
		}, func(ctx context.Context, tab *browser.Tab, a pageArgs) (*Page[webmcp.Tool], error) {
			tools, err := browser.PageTools(ctx, tab)
			return pageOf(tools, a), err
		}),

		OnTab(Spec{
			Name: "page_tool", Group: groupDebug,
			Summary: "Calls one of the page's WebMCP tools once, and returns its output.",
		}, func(ctx context.Context, tab *browser.Tab, a pageToolArgs) (toolOutput, error) {
			output, err := browser.CallPageTool(ctx, tab, a.Name, a.Frame, a.Input)
			return toolOutput{output}, err
		}),
	}
}

func stopTrace(ctx context.Context, tab *browser.Tab, _ None) (any, error) {
	trace, err := tab.Overrides().StopTrace(ctx)
	if err != nil {
		return nil, err
	}
	blob := &Blob{Type: "application/json", Data: trace.JSON}
	if trace.Full {
		return Noticed{blob, "the trace's buffer filled, so its later events are missing"}, nil
	}
	return blob, nil
}
