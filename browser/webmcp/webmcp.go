// Package webmcp lists and calls the tools that a page offers to agents through WebMCP.
//
// A tool's name, description and output are the page's words, and no more to be trusted than its text.
//
// Match its errors with errors.Is and browser.ErrUnsupported, browser.ErrNoMatch, browser.ErrAmbiguous
// or browser.ErrScript.
package webmcp

import (
	"cmp"
	"context"
	_ "embed" // for the script
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	cdpwebmcp "github.com/chromedp/cdproto/webmcp"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/protocol"
)

var errUnsupported = fault.Unsupported.Errorf("this page has no WebMCP: it needs https or localhost, and a browser that has it on, " +
	"such as espai-host launch -- --enable-features=WebMCP,WebMCPTesting,DevToolsWebMCPSupport")

//go:embed available.js
var availableScript string

// Tool is a tool that a page has registered.
type Tool struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	InputSchema json.RawMessage `json:"inputSchema,omitempty"`
	Annotations map[string]any  `json:"annotations,omitempty"`
	Frame       string          `json:"frameId"`

	session cdp.Session
}

// Tools lists the tools of a tab's session, and of its cross-site frames' sessions.
func Tools(ctx context.Context, tab cdp.Session, frames ...cdp.Session) ([]Tool, error) {
	tools, err := toolsOf(ctx, tab)
	if protocol.ReasonOf(err) == protocol.UnknownMethod {
		return nil, errUnsupported
	} else if err != nil {
		return nil, err
	}
	for _, frame := range frames {
		more, _ := toolsOf(ctx, frame) // a frame that has gone has none
		tools = append(tools, more...)
	}
	if len(tools) == 0 {
		var available bool
		if err := protocol.CallIsolated(ctx, tab, availableScript, nil, &available); err != nil || !available {
			return nil, cmp.Or(err, errUnsupported)
		}
	}
	order := func(a, b Tool) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Frame, b.Frame)) }
	slices.SortFunc(tools, order)
	return slices.CompactFunc(tools, func(a, b Tool) bool { return order(a, b) == 0 }), context.Cause(ctx)
}

// toolsOf relies on each enable announcing every tool before it is answered.
func toolsOf(ctx context.Context, s cdp.Session) ([]Tool, error) {
	announcements, cancel := s.Subscribe(cdpwebmcp.ToolsAdded.Method)
	defer cancel()
	err := protocol.Do(ctx, s, cdpwebmcp.Enable, cdp.Empty{})
	var tools []Tool
	for range len(announcements) {
		var added struct {
			Tools []Tool `json:"tools"`
		}
		err = cmp.Or(err, protocol.Unmarshal(<-announcements, &added))
		for _, tool := range added.Tools {
			tool.session = s
			tools = append(tools, tool)
		}
	}
	return tools, err
}

// Find picks a tool by name and, if frame is not empty, by its frame.
func Find(tools []Tool, name, frame string) (Tool, error) {
	var names []string
	var found []Tool
	for _, tool := range tools {
		if names = append(names, tool.Name); tool.Name == name && (frame == "" || tool.Frame == frame) {
			found = append(found, tool)
		}
	}
	switch len(found) {
	case 0:
		return Tool{}, fault.NoMatch.Errorf("the page has no tool %.60q; it has %.500q", name, strings.Join(names, ", "))
	case 1:
		return found[0], nil
	}
	return Tool{}, fault.Ambiguous.Errorf("%d frames have a tool %.60q: give frame, such as %s", len(found), name, found[0].Frame)
}

// Call runs a tool from [Tools] once, with a JSON object, and returns its output. If ctx ends first, the tool is told to stop.
func (t Tool) Call(ctx context.Context, input map[string]any) (json.RawMessage, error) {
	responses, cancel := t.session.Subscribe(cdpwebmcp.ToolResponded.Method)
	defer cancel()
	var started cdpwebmcp.InvokeToolResult
	// cdproto names a tool by an id, which is newer than the browsers that take its name.
	err := protocol.Start(ctx, t.session, cdpwebmcp.InvokeTool.Method, protocol.Params{"frameId": t.Frame, "toolName": t.Name, "input": input})(&started)
	for err == nil {
		select {
		case event := <-responses:
			var r response
			if protocol.Unmarshal(event, &r) != nil {
				return nil, fault.Gone.Errorf("the tool's frame went away while it ran; it was not run again")
			} else if r.ID == started.InvocationID {
				return r.output()
			}
		case <-ctx.Done():
			stopping, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
			defer cancel()
			protocol.Send(stopping, t.session, cdpwebmcp.CancelInvocation, cdpwebmcp.CancelInvocationParams(started))
			if err = context.Cause(ctx); errors.Is(err, context.DeadlineExceeded) {
				err = fault.Timeout.Errorf("the tool did not answer in time, and was told to stop; it may have had its effect")
			}
		}
	}
	return nil, err
}

type response struct {
	ID        string          `json:"invocationId"`
	Status    string          `json:"status"`
	Output    json.RawMessage `json:"output"`
	Error     string          `json:"errorText"`
	Exception struct {
		Description string `json:"description"`
	} `json:"exception"`
}

func (r *response) output() (json.RawMessage, error) {
	if r.Status != "Completed" {
		return nil, fault.ScriptError.Errorf("the tool failed: %.1000s", cmp.Or(r.Exception.Description, r.Error, r.Status))
	}
	if r.Output == nil {
		return json.RawMessage("null"), nil
	}
	return r.Output, nil
}
