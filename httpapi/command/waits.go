package command

import (
	"context"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/snapshot"
)

type waitArgs struct {
	Selector    string `json:"sel,omitzero"          jsonschema:"CSS that something visible matches"`
	Text        string `json:"text,omitzero"         jsonschema:"visible text, in any letter case"`
	Gone        any    `json:"gone,omitzero"         jsonschema:"CSS, text or a ref that is no longer visible"`
	URL         string `json:"url,omitzero"          jsonschema:"a part of the address"`
	JS          string `json:"js,omitzero"           jsonschema:"an expression or a function's body that gives a truthy value"`
	NetworkIdle bool   `json:"network_idle,omitzero" jsonschema:"500 ms with no request in flight, streams and sockets aside"`
}

func (a waitArgs) condition() (browser.Condition, error) {
	c := browser.Condition{Selector: a.Selector, Text: a.Text, URL: a.URL, JS: a.JS, NetworkIdle: a.NetworkIdle}
	if ref, ok := a.Gone.(float64); ok && ref >= 1 {
		c.GoneRef = int(ref)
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
	OK  bool   `json:"ok"`
	URL string `json:"url"`
}

type collectArgs struct {
	Selector string            `json:"sel,omitzero"        jsonschema:"CSS for the rows"`
	Role     string            `json:"role,omitzero"       jsonschema:"the rows' role, such as row or article"`
	Within   Ref               `json:"within,omitzero"     jsonschema:"a ref: look only there"`
	Fields   map[string]string `json:"fields,omitzero"     jsonschema:"names for CSS, CSS@attribute or @attribute within a row; by default its text"`
	Max      int               `json:"max,omitzero"        jsonschema:"the most rows: 100 by default, at most 10000"`
	Timeout  Milliseconds      `json:"timeout_ms,omitzero" jsonschema:"when to stop and return what there is"`
}

type evalArgs struct {
	JS string `json:"js" jsonschema:"the body of an async function"`
}

func waitRows() Table {
	return Table{
		OnTab(Spec{
			Name: "wait", Group: groupWait, Example: `{"text":"Saved"}`,
			Summary: `Or "sel", "gone", "url", "js", "network_idle":true. Outlives navigations. Seldom needed: actions wait by themselves.`,
			Help:    "Conditions that are given together must hold together.",
		}, func(ctx context.Context, tab *browser.Tab, a waitArgs) (waited, error) {
			condition, _ := a.condition() // validated
			url, err := tab.Wait(ctx, condition)
			return waited{true, url}, err
		}),

		OnTab(Spec{
			Name: "collect", Group: groupWait, Example: `{"sel":"article","fields":{"who":"b","link":"a@href"},"max":100}`,
			Summary: `Scrolls a feed or virtual list and returns each row once. "role":"row" does for sel.`,
			Help:    `It starts from where the list is. Rows that say the same count once. stopped is "max", "end" or "timeout".`,
		}, func(ctx context.Context, tab *browser.Tab, a collectArgs) (*browser.Collection, error) {
			return tab.Collect(ctx, snapshot.Rows{Selector: a.Selector, Role: a.Role, Fields: a.Fields},
				&browser.CollectOptions{Within: int(a.Within), Max: a.Max, Timeout: a.Timeout.Duration()})
		}),

		OnTab(Spec{
			Name: "eval", Group: groupWait, Example: `{"js":"return document.title"}`,
			Summary: `Runs an async function's body once in the page, and returns {"value":…}.`,
			Help:    `It works whatever the page's CSP. What JSON cannot hold is described in a string, such as "[circular]". The value is never cut.`,
		}, func(ctx context.Context, tab *browser.Tab, a evalArgs) (*browser.Evaluation, error) {
			return tab.Eval(ctx, a.JS)
		}),
	}
}
