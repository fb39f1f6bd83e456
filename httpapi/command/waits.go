package command

import (
	"context"
	"strconv"
	"strings"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/snapshot"
)

type waitArgs struct {
	Selector    string     `json:"sel,omitzero"          jsonschema:"CSS that something visible matches"`
	Text        string     `json:"text,omitzero"         jsonschema:"visible text, in any letter case"`
	In          TargetArgs `json:"in,omitzero" jsonschema:"a target whose own text or value must hold the text"`
	Gone        any        `json:"gone,omitzero"         jsonschema:"CSS, text or a ref that is no longer visible"`
	URL         string     `json:"url,omitzero"          jsonschema:"a part of the tab's address, or of the request's, download's or new tab's"`
	JS          string     `json:"js,omitzero"           jsonschema:"an expression or a function's body that gives a truthy value"`
	NetworkIdle bool       `json:"network_idle,omitzero" jsonschema:"500 ms with no request in flight, streams and sockets aside"`
	For         string     `json:"for,omitzero"          jsonschema:"one of load|request|response|download|new_tab|dialog"`
	State       string     `json:"state,omitzero"        jsonschema:"one of domcontentloaded|load|networkidle: how far a load must have come; load by default"`
}

func (a waitArgs) condition() (browser.Condition, error) {
	c := browser.Condition{Selector: a.Selector, Text: a.Text, In: a.In.Target(), URL: a.URL, JS: a.JS, NetworkIdle: a.NetworkIdle}
	switch c.For = browser.Occasion(a.For); {
	case a.State == "":
	case c.For != "" && c.For != browser.ForLoad:
		return c, fault.BadRequest.Errorf(`"state" goes only with "for":"load"`)
	case a.State == "networkidle":
		c.For, c.NetworkIdle = browser.ForLoad, true
	default:
		c.For = browser.Occasion(a.State)
	}
	if ref, ok := refOf(a.Gone); ok {
		c.GoneRef = ref
	} else if c.Gone, ok = a.Gone.(string); !ok && a.Gone != nil {
		return c, fault.BadRequest.Errorf(`"gone" must be CSS, text or a ref`)
	}
	return c, c.Validate()
}

func (a waitArgs) Validate() error {
	_, err := a.condition()
	return err
}

type waited struct {
	OK              bool `json:"ok"`
	*browser.Waited `json:",inline"`
}

type evalArgs struct {
	JS    string `json:"js" jsonschema:"an expression, a function, or the body of an async function"`
	Args  []any  `json:"args,omitzero" jsonschema:"data: a function's arguments, and otherwise the array args"`
	Frame any    `json:"frame,omitzero" jsonschema:"where to run it: a frame's id, name or part of its URL, or a ref of it or in it"`
}

func (a evalArgs) Validate() error {
	_, named := a.Frame.(string)
	if _, isRef := refOf(a.Frame); !named && !isRef && a.Frame != nil {
		return fault.BadRequest.Errorf(`"frame" must be an id, a name, a part of a URL or a ref`)
	}
	return nil
}

// refOf reads an argument that may be a ref, as a number or as "@e4".
func refOf(arg any) (int, bool) {
	if text, ok := arg.(string); ok && strings.HasPrefix(text, "@e") {
		ref, err := strconv.Atoi(text[2:])
		return ref, err == nil && ref >= 1
	}
	ref, _ := arg.(float64)
	return int(ref), typeOf(arg) == "integer" && ref >= 1
}

func eval(ctx context.Context, tab *browser.Tab, a evalArgs) (*browser.Evaluation, error) {
	frame, _ := a.Frame.(string)
	if ref, ok := refOf(a.Frame); ok {
		var err error
		frame, err = browser.Read(ctx, tab, func(ctx context.Context, p *snapshot.Page) (string, error) {
			e, err := p.Resolve(ctx, snapshot.Ref(ref))
			if err != nil {
				return "", err
			}
			return e.InnerFrameID(ctx)
		})
		if err != nil {
			return nil, err
		}
	}
	return browser.EvalIn(ctx, tab, frame, a.JS, a.Args...)
}

func waitRows() Table {
	const counts = "A request, download or new tab counts from when the tab's last action began, so wait after the click. Of several, it gives the latest."
	wait := OnTab(Spec{
		Name: "wait", Group: groupWait, Example: `{"text":"Saved"}`,
		Summary: `Waits for a text. Or "sel", "gone", "url", "js", "network_idle":true, {"for":"response","url":"/api"}. Outlives navigations. Seldom needed: actions wait by themselves.`,
		Help:    "Conditions that are given together must hold together. " + counts,
	}, func(ctx context.Context, tab *browser.Tab, a waitArgs) (waited, error) {
		condition, _ := a.condition() // validated
		result, err := tab.Wait(ctx, condition)
		return waited{err == nil, result}, err
	})
	waitFor := func(occasion, summary, help, gone string) *Command {
		return wait.With(Spec{Name: "wait_for_" + occasion, Group: groupWait, Summary: summary, Help: help},
			fixing("for", occasion, "sel", "text", "in", "gone", "js", "network_idle", gone))
	}
	return Table{
		wait,
		waitFor("load", "Waits until the page has loaded.", "", "url"),
		waitFor("request", "Waits until a request has been sent, and returns it.", counts, "state"),
		waitFor("response", "Waits until a request has been answered in full, and returns it with its status.", counts, "state"),
		waitFor("download", "Waits until a file has been saved, and returns its path. url also matches its name.", counts, "state"),
		waitFor("new_tab", "Waits until the page has opened a tab, and returns its id.", counts, "state"),

		collectRow(),

		OnTab(Spec{
			Name: "eval", Group: groupWait, Unmasked: true, Example: `{"js":"document.title"}`,
			Summary: `Runs an expression, a function or a body once, with "args", in the page or a "frame", and returns {"value":…}.`,
			Help:    `It works whatever the page's CSP. What JSON cannot hold is described in a string, such as "[circular]". The value is never cut, and only named secrets are masked.`,
		}, eval),
	}
}
