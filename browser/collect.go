package browser

import (
	"cmp"
	"context"
	"encoding/json"
	"math"
	"time"

	"github.com/espai/espai/internal/act"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/records"
	"github.com/espai/espai/internal/script"
	"github.com/espai/espai/internal/secret"
	"github.com/espai/espai/snapshot"
)

// MaxCollected is the most rows that one [Tab.Collect] returns. A file takes any number.
const MaxCollected = 10_000

// saveTimeout is how long rows are collected for a file, unless the caller says.
const saveTimeout = 5 * time.Minute

// CollectOptions configure [Tab.Collect].
type CollectOptions struct {
	// Table is the ref of a table, a grid or a list. It is read from its first row, and its cells are
	// keyed by their headers. A cell's links are under its header and " link".
	Table int
	// Within is a ref: look for the rows only in that element.
	Within int
	// Next is pressed at the end of each page, such as a link "Next" or a button "Load more".
	Next snapshot.Target
	// Save writes the rows to a .json, .jsonl or .csv file, with secrets masked, in place of returning them.
	Save SaveTo
	// Max is the most rows. 0 means 100; with Table or Next, 1,000; with Save, all.
	Max int
	// Timeout is when to stop and return what there is. 0 means a little under [DefaultTimeout], or with Save five minutes.
	Timeout time.Duration
}

// Validate reports options that do not fit the rows, or each other.
func (o *CollectOptions) Validate(rows snapshot.Rows) error {
	switch {
	case rows.Selector == "" && rows.Role == "" && o.Table == 0:
		return fault.BadRequest.Errorf(`say which rows: give the "ref" of a table or a list, or "sel" or "role"`)
	case o.Table != 0 && o.Within != 0:
		return fault.BadRequest.Errorf(`give only one of "ref" and "within"`)
	case o.Max < 0 || o.Max > MaxCollected && o.Save.Path == "":
		return fault.BadRequest.Errorf(`max must be from 1 to %d; "save" takes more`, MaxCollected)
	}
	if err := o.Next.Validate(); err != nil && !o.Next.IsZero() {
		return fault.BadRequest.Errorf(`in "next": %w`, err)
	}
	if o.Save.Path == "" {
		return nil
	}
	return records.CheckName(o.Save.Path)
}

func (o *CollectOptions) limit() int {
	switch {
	case o.Max != 0:
		return o.Max
	case o.Save.Path != "":
		return math.MaxInt
	case o.Table != 0 || !o.Next.IsZero():
		return 1000
	}
	return 100
}

// Collection is the rows that [Tab.Collect] read.
type Collection struct {
	// Items has each row's values. Where a cell has several, they are a line each.
	Items []map[string]*string `json:"items"`
	// Rows are the same as JSON objects, with their keys in order, and a list where a cell has several values.
	Rows []json.RawMessage `json:"rows"`
	// Count is how many rows were read, and Pages from how many pages.
	Count int `json:"count"`
	Pages int `json:"pages"`
	// Stopped is why there are no more: "end", "max", "timeout" or "error".
	Stopped string `json:"stopped"`
	// Note is what the error was, or how the last page was known.
	Note string `json:"note,omitzero"`
	// Repeats counts the rows that were dropped because a new batch began with the last rows of the one before.
	Repeats int `json:"repeats"`
	// Saved is the file, which then has the rows in place of Items and Rows.
	Saved `json:",inline"`
	// Columns are the keys of the saved rows.
	Columns []string `json:"columns,omitzero"`
}

// Decode reads the rows into a pointer to a slice of structs. A field takes the cell that its json tag or its
// name names, whatever their case and spacing. It may be a string, a []string, a number or a bool.
func (c *Collection) Decode(rows any) error { return records.Decode(c.Rows, rows) }

func (c *Collection) add(row string) error {
	cells, err := records.Parse([]byte(row))
	item := make(map[string]*string, len(cells))
	for _, cell := range cells {
		if item[cell.Key] = nil; cell.Values != nil {
			item[cell.Key] = new(cell.Text())
		}
	}
	c.Items, c.Rows = append(c.Items, item), append(c.Rows, json.RawMessage(row))
	return err
}

// Collect reads rows while it scrolls their list down from where it is, through recycled elements, feeds
// that load as they go, and pages. With [CollectOptions.Table], rows may be zero. Rows that say the same
// are all kept, but for the overlap of two batches: see [Collection.Repeats].
//
// A failure after the first row is no error: the rows so far are kept, and [Collection.Stopped] says so.
func (t *Tab) Collect(ctx context.Context, rows snapshot.Rows, options *CollectOptions) (*Collection, error) {
	opts := cmp.Or(options, &CollectOptions{})
	if err := opts.Validate(rows); err != nil {
		return nil, err
	}
	c := &Collection{}
	in := act.CollectInput{
		Within: cmp.Or(opts.Table, opts.Within), Rewind: opts.Table != 0, Next: opts.Next, Limit: opts.limit(), Timeout: opts.Timeout, Keep: c.add,
		Query: script.RowQuery{Selector: rows.Selector, Role: rows.Role, Fields: rows.Fields, Records: opts.Table != 0},
	}
	var spool *records.Spool
	if opts.Save.Path != "" {
		err := t.browser.CheckSave(opts.Save)
		if err == nil {
			spool, err = records.NewSpool(opts.Save.Path)
		}
		if err != nil {
			return nil, err
		}
		defer spool.Close()
		in.Keep = func(row string) error {
			if secret.Revealed(ctx) {
				return spool.Add(MaskedNamed(t.browser, json.RawMessage(row)))
			}
			return spool.Add(Masked(t.browser, json.RawMessage(row)))
		}
		if _, bounded := ctx.Deadline(); !bounded && opts.Timeout == 0 {
			var cancel context.CancelFunc
			ctx, cancel = context.WithTimeout(ctx, saveTimeout)
			defer cancel()
		}
	}
	got, err := t.actor.Collect(ctx, in)
	if err == nil && spool != nil {
		c.Saved, err = t.browser.Save(opts.Save, spool.Export)
		c.Columns = spool.Columns()
	}
	if err != nil {
		return nil, err
	}
	c.Count, c.Pages, c.Stopped, c.Note, c.Repeats = got.Count, got.Pages, got.Stopped, got.Note, got.Repeats
	return c, nil
}
