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

// PartArgs name the part of the page that a read takes.
type PartArgs struct {
	Within Ref `json:"within,omitzero" jsonschema:"a ref: only that part of the page. Any target does for it"`
	TargetArgs
}

// Validate refuses a part that is named twice.
func (a PartArgs) Validate() error {
	if a.Within != 0 && !a.Target().IsZero() {
		return fault.BadRequest.Errorf("give within or a target, not both")
	}
	return a.validateOptional()
}

// Resolve returns the part's ref, or 0 for the whole page.
func (a PartArgs) Resolve(ctx context.Context, tab *browser.Tab) (Ref, error) {
	target := a.Target()
	if target == snapshot.Ref(target.Ref) {
		return cmp.Or(a.Within, a.Ref), nil
	}
	details, err := tab.Inspect(ctx, target)
	if err != nil {
		return 0, err
	}
	return Ref(details.Ref), nil
}

type readArgs struct {
	PartArgs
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
	return a.PartArgs.Validate()
}

type queryArgs struct {
	Selector string `json:"sel"            jsonschema:"CSS, which reaches into shadow roots and frames"`
	Since    int    `json:"since,omitzero" jsonschema:"how many matches to skip"`
	Limit    int    `json:"limit,omitzero" jsonschema:"at most this many; by default as many as fit in 16 KB"`
}

type screenshotArgs struct {
	Full bool `json:"full,omitzero"   jsonschema:"the whole page, or the main pane if that is what scrolls"`
	PartArgs
	Format string `json:"format,omitzero" jsonschema:"one of png|jpeg"`
	Fit    int    `json:"fit,omitzero"    jsonschema:"scale down to at most this many pixels a side"`
	Refs   bool   `json:"refs,omitzero"   jsonschema:"draw the refs on it"`
}

func (a screenshotArgs) options() *browser.ScreenshotOptions {
	return &browser.ScreenshotOptions{Full: a.Full, Within: int(a.Within), JPEG: a.Format == "jpeg", Fit: a.Fit, Refs: a.Refs}
}

func (a screenshotArgs) Validate() error {
	return cmp.Or(a.PartArgs.Validate(), a.options().Validate())
}

type titleResult struct {
	Title string `json:"title"`
}

func readRows() Table {
	text := func(spec Spec, read func(*browser.Tab, context.Context, *snapshot.ReadOptions) (string, error)) *Command {
		spec.Group, spec.ReadOnly = groupRead, true
		return OnTab(spec, func(ctx context.Context, tab *browser.Tab, a readArgs) (string, error) {
			within, err := a.Resolve(ctx, tab)
			if err != nil {
				return "", err
			}
			return read(tab, ctx, a.Options(within))
		})
	}
	return Table{
		text(Spec{
			Name: "snapshot", Example: "-",
			Summary: "The outline. Past 16 KB it folds: within=REF opens a region or heading, from=N reads on, max=0 gives all.",
			Help: "Over budget it keeps an open dialog, then what is in view, then regions and headings marked folded=LINES. " +
				"from counts lines from 1, and goes with the same within.",
		}, (*browser.Tab).Snapshot),

		OnTab(Spec{
			Name: "find", Group: groupRead, ReadOnly: true, Example: "q=TEXT",
			Summary: "Only the outline lines that hold a text, each with its row or paragraph. The cheapest way into a long page.",
		}, func(ctx context.Context, tab *browser.Tab, a findArgs) (string, error) {
			within, err := a.Resolve(ctx, tab)
			if err != nil {
				return "", err
			}
			return tab.Find(ctx, a.Text, a.Options(within))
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
		}, func(ctx context.Context, tab *browser.Tab, a screenshotArgs) (_ *Blob, err error) {
			if a.Within, err = a.Resolve(ctx, tab); err != nil {
				return nil, err
			}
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
