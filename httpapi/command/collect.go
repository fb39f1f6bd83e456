package command

import (
	"context"
	"encoding/json"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/snapshot"
)

type collectArgs struct {
	Table    Ref               `json:"ref,omitzero"    jsonschema:"a table, grid or list: all its rows, keyed by its headers"`
	Selector string            `json:"sel,omitzero"    jsonschema:"CSS for the rows"`
	Role     string            `json:"role,omitzero"   jsonschema:"the rows' role, such as row or article"`
	Within   Ref               `json:"within,omitzero" jsonschema:"a ref: look only there"`
	Fields   map[string]string `json:"fields,omitzero" jsonschema:"names for CSS, CSS@attribute or @attribute within a row, with [] after it for all matches"`
	Next     TargetArgs        `json:"next,omitzero"   jsonschema:"a target to press at the end of each page"`
	SaveArgs
	Max     int          `json:"max,omitzero"        jsonschema:"the most rows: 100 by default, 1000 with ref or next, all with save"`
	Timeout Milliseconds `json:"timeout_ms,omitzero" jsonschema:"when to stop and return what there is"`
}

func (a collectArgs) rows() snapshot.Rows {
	return snapshot.Rows{Selector: a.Selector, Role: a.Role, Fields: a.Fields}
}

func (a collectArgs) options() *browser.CollectOptions {
	return &browser.CollectOptions{
		Table: int(a.Table), Within: int(a.Within), Next: a.Next.Target(), Save: a.To(), Max: a.Max, Timeout: a.Timeout.Duration(),
	}
}

func (a collectArgs) Validate() error { return a.options().Validate(a.rows()) }

type collected struct {
	Items         []json.RawMessage `json:"items,omitzero"`
	browser.Saved `json:",inline"`
	Columns       []string `json:"columns,omitzero"`
	Count         int      `json:"count"`
	Pages         int      `json:"pages,omitzero"`
	Stopped       string   `json:"stopped"`
	Repeats       int      `json:"repeats"`
	Note          string   `json:"note,omitzero"`
}

func collectRow() *Command {
	return OnTab(Spec{
		Name: "collect", Group: groupWait, Example: `{"ref":5,"next":{"name":"Next"},"save":"/abs/rows.csv"}`,
		Summary: `All rows of a table, grid or list, keyed by header. Or "sel":"article" with "fields":{"link":"a@href"}.`,
		Help: `With sel or role it starts from where the list is. save writes .json, .jsonl or .csv. ` +
			`Equal rows are kept; repeats counts those dropped where two batches overlap. ` +
			`stopped is "end", "max", "timeout", or "error" with the rows so far and a note.`,
	}, func(ctx context.Context, tab *browser.Tab, a collectArgs) (*collected, error) {
		c, err := tab.Collect(ctx, a.rows(), a.options())
		if err != nil {
			return nil, err
		}
		if a.Next.Target().IsZero() {
			c.Pages = 0
		}
		return &collected{c.Rows, c.Saved, c.Columns, c.Count, c.Pages, c.Stopped, c.Repeats, c.Note}, nil
	})
}
