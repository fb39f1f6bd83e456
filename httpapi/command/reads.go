package command

import (
	"cmp"
	"context"
	"strings"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/internal/budget"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/snapshot"
)

// Budget is the arguments of a command whose result is long text.
type Budget struct {
	Max  *int `json:"max,omitzero"  jsonschema:"the reply's budget in bytes: 16000 by default, and 0 for none"`
	From int  `json:"from,omitzero" jsonschema:"where to read on, as the last reply said"`
}

// Options returns the budget as reads take it, for the element of a ref or, with 0, the page.
func (b Budget) Options(within Ref) *snapshot.ReadOptions {
	options := &snapshot.ReadOptions{Within: int(within), From: b.From, Max: budget.Default}
	if b.Max != nil {
		if options.Max = *b.Max; options.Max == 0 {
			options.Max = snapshot.Unlimited
		}
	}
	return options
}

type readArgs struct {
	Within Ref `json:"within,omitzero" jsonschema:"a ref: only that part of the page"`
	Budget
}

type findArgs struct {
	Text string `json:"q" jsonschema:"the text, in any letter case"`
	readArgs
}

func (a findArgs) Validate() error {
	if strings.TrimSpace(a.Text) == "" {
		return fault.BadRequest.Errorf("there is no text to find")
	}
	return nil
}

type queryArgs struct {
	Selector string `json:"sel"            jsonschema:"CSS, which reaches into shadow roots and frames"`
	Since    int    `json:"since,omitzero" jsonschema:"how many matches to skip"`
	Limit    int    `json:"limit,omitzero" jsonschema:"at most this many; by default as many as fit in 16 KB"`
}

type screenshotArgs struct {
	Full   bool   `json:"full,omitzero"   jsonschema:"the whole page, or the main pane if that is what scrolls"`
	Within Ref    `json:"within,omitzero" jsonschema:"a ref: only that element"`
	Format string `json:"format,omitzero" jsonschema:"one of png|jpeg"`
	Fit    int    `json:"fit,omitzero"    jsonschema:"scale down to at most this many pixels a side"`
	Refs   bool   `json:"refs,omitzero"   jsonschema:"draw the refs on it"`
}

func (a screenshotArgs) options() *browser.ScreenshotOptions {
	return &browser.ScreenshotOptions{Full: a.Full, Within: int(a.Within), JPEG: a.Format == "jpeg", Fit: a.Fit, Refs: a.Refs}
}

func (a screenshotArgs) Validate() error { return a.options().Validate() }

type titleResult struct {
	Title string `json:"title"`
}

func readRows() Table {
	text := func(spec Spec, read func(*browser.Tab, context.Context, *snapshot.ReadOptions) (string, error)) *Command {
		spec.Group, spec.ReadOnly = groupRead, true
		return OnTab(spec, func(ctx context.Context, tab *browser.Tab, a readArgs) (string, error) {
			return read(tab, ctx, a.Options(a.Within))
		})
	}
	return Table{
		text(Spec{
			Name: "snapshot", Example: "-",
			Summary: "The outline. Past 16 KB it folds: ?within=REF opens a region or heading, ?from=N reads on, ?max=0 gives all.",
			Help: "Over budget it keeps an open dialog, then what is in view, then regions and headings marked folded=LINES. " +
				"from counts lines from 1, and goes with the same within.",
		}, (*browser.Tab).Snapshot),

		OnTab(Spec{
			Name: "find", Group: groupRead, ReadOnly: true, Example: "q=TEXT",
			Summary: "Only the outline lines that hold a text, each with its row or paragraph. The cheapest way into a long page.",
		}, func(ctx context.Context, tab *browser.Tab, a findArgs) (string, error) {
			return tab.Find(ctx, a.Text, a.Options(a.Within))
		}),

		text(Spec{Name: "text", Example: "-", Summary: "The visible text, in the order shown. Takes within, max and from."}, (*browser.Tab).Text),
		text(Spec{
			Name: "html", Example: "within=REF", Summary: "The HTML as it stands now.",
			Help: "Shadow roots are written as templates, and passwords are masked. Within a frame's ref it is that frame's HTML.",
		}, (*browser.Tab).HTML),

		OnTab(Spec{
			Name: "query", Group: groupRead, ReadOnly: true, Example: "sel=CSS",
			Summary: "The ref, text, attributes and box of each match.",
			Help:    "Texts are cut at 1,000 characters and attributes at 500: text and html with within give them whole.",
		}, func(ctx context.Context, tab *browser.Tab, a queryArgs) (*snapshot.Matches, error) {
			return tab.Query(ctx, a.Selector, &snapshot.QueryOptions{Since: a.Since, Limit: a.Limit, Max: budget.Default})
		}),

		OnTab(Spec{
			Name: "screenshot", Group: groupRead, ReadOnly: true, Example: "fit=1600",
			Summary: "A PNG (curl -o FILE). Also full=1, within=REF, format=jpeg, refs=1 to draw the refs.",
			Help: "The header X-Espai-Scale gives the picture's pixels for each pixel that mouse and boxes count: divide a point in the picture by it. " +
				"In a batch it is the member scale.",
		}, func(ctx context.Context, tab *browser.Tab, a screenshotArgs) (*Blob, error) {
			picture, err := tab.Picture(ctx, a.options())
			return &Blob{Type: "image/" + cmp.Or(a.Format, "png"), Data: picture.Data, Scale: picture.Scale}, err
		}),

		OnTab(Spec{Name: "title", Group: groupRead, ReadOnly: true, Example: "-", Summary: "The title, from the live page."},
			func(ctx context.Context, tab *browser.Tab, _ None) (titleResult, error) {
				title, err := tab.Title(ctx)
				return titleResult{title}, err
			}),
	}
}
