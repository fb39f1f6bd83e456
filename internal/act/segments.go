package act

import (
	"context"
	"errors"
	"strings"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/fieldvalue"
	"github.com/espai/espai/internal/script"
)

// spansSegments reports whether a text is for a row of segments, and not only for a small input in it.
func spansSegments(f *script.Field, text string) bool {
	if f.Kind == script.Segments || f.Entry.Overwrites {
		return true
	}
	if !f.CodeBox || len(f.Entry.Segments) < 2 {
		return false
	}
	first := f.Entry.Segments[0]
	tooLong := first.Size > 0 && len([]rune(text)) > first.Size || first.Unit != "" && (isDate(text) || strings.Contains(text, ":"))
	return tooLong && splitAmong(f, text) != nil
}

func segmentOf(s script.Segment) fieldvalue.Segment {
	return fieldvalue.Segment{Unit: s.Unit, Size: s.Size}
}

// splitAmong returns the part of a text for each of the first segments of a row, or nil.
func splitAmong(f *script.Field, text string) []string {
	if f.Kind != script.Segments && f.Entry.Overwrites && (len(text) <= 2 || len(f.Entry.Segments) == 1 || f.Entry.Segments[0].Unit == "year" && len(text) == 4) {
		return []string{text}
	}
	segments := make([]fieldvalue.Segment, len(f.Entry.Segments))
	for i, s := range f.Entry.Segments {
		segments[i] = segmentOf(s)
	}
	return fieldvalue.Split(text, segments)
}

// fillSegments types each part into its own segment, whether or not the page moves the focus on.
func (r *run) fillSegments(ctx context.Context, f *script.Field, text string, attempt int) error {
	parts := splitAmong(f, text)
	if parts == nil {
		return fault.BadValue.Errorf("the text does not fit %s and the parts after it; nothing was changed", f.Description)
	}
	r.typed = true
	shown, ok, err := r.setSegments(ctx, f, parts, attempt)
	if errors.Is(err, fault.Gone) && r.received {
		r.note("the page moved on as it got the last part, so the value could not be read back")
		return nil
	}
	if r.setValue(f, shown); ok || err != nil {
		return err
	}
	before := make([]string, len(parts))
	for i := range before {
		before[i] = f.Entry.Segments[i].Value
	}
	now, _, _ := r.setSegments(ctx, f, before, attempt) // the failure is the news
	return fault.NotApplied.Errorf("%s was given the text, but made it %q; it was set back, and holds %q", f.Description, echo(f, shown), echo(f, now))
}

// setSegments returns what the segments show once they have had their parts, and whether that is the same.
func (r *run) setSegments(ctx context.Context, f *script.Field, parts []string, attempt int) (shown string, ok bool, err error) {
	var values []string
	wrong := func(i int) bool { return !fieldvalue.SamePart(values[i], parts[i], segmentOf(f.Entry.Segments[i])) }
	if values, err = f.SegmentValues(ctx); err != nil {
		return "", false, err
	}
	// A day may be refused until its month and its year are in, so there is a second round.
	for round := 0; round < 2 && !ok; round++ {
		for i, part := range parts {
			if round > 0 && !wrong(i) || part == "" && values[i] == "" {
				continue
			}
			if round > 0 && f.Entry.Segments[i].Unit == "hour" && len(part) == 2 {
				part = strings.TrimPrefix(part, "0") // a 12-hour clock may turn a first 0 into 12, and move on
			}
			r.received = i == len(parts)-1
			if err := r.setSegment(ctx, f, i, part, len(parts) > 1 && i == len(parts)-1, attempt); err != nil {
				return "", false, err
			}
		}
		if values, err = f.SegmentValues(ctx); err != nil {
			return "", false, err
		}
		ok = true
		for i := range parts {
			ok = ok && !wrong(i)
		}
		if f.Entry.Segments[0].Unit == "" {
			break // a code is not entered twice
		}
	}
	separator := ""
	if f.Entry.Segments[0].Unit != "" {
		separator = " "
	}
	return strings.TrimSpace(strings.Join(values[:len(parts)], separator)), ok, nil
}

func (r *run) setSegment(ctx context.Context, row *script.Field, i int, part string, last bool, attempt int) error {
	f, err := row.Segment(ctx, i)
	if err != nil {
		return err
	}
	f.Secret = f.Secret || row.Secret
	if f.Kind == script.Select {
		if part != "" { // it need not have an empty option
			_, err = f.Choose(ctx, []string{part})
		}
		return err
	}
	if row.Entry.Segments[i].Unit == "meridiem" && f.Entry.Overwrites && part != "" {
		part = strings.ToLower(part[:1])
	}
	if part == "" && f.Entry.Overwrites { // some lose a digit at each Backspace
		if _, err = r.focus(ctx, f, script.OverAll, attempt); err == nil {
			err = r.emptySegment(ctx, f)
		}
		return err
	}
	if _, _, err = r.write(ctx, f, part, byKeys, attempt); err == nil && last {
		_, err = f.Commit(ctx, script.Return)
	}
	return err
}

func (r *run) emptySegment(ctx context.Context, f *script.Field) error {
	const longest = 4
	for range longest {
		if state, err := f.State(ctx, true); err != nil || state.Value == "" {
			return err
		}
		if err := r.keysTo(ctx, f, "Backspace"); err != nil {
			return err
		}
	}
	return nil
}
