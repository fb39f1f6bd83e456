package script

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"sync"

	"github.com/espai/espai/internal/fault"
)

// framed is what a read of one frame gave.
type framed[T any] struct {
	value T
	err   error
}

// inFrames reads the frames whose elements have these ids, all at once. One that
// fails does not fail the others, or its page.
func inFrames[T any](ctx context.Context, d *Document, ids []int, do func(context.Context, *Document) (T, error)) []framed[T] {
	results := make([]framed[T], len(ids))
	var wg sync.WaitGroup
	for i, id := range ids {
		wg.Go(func() {
			r := &results[i]
			for range 3 {
				var child *Document
				if child, r.err = d.child(ctx, id); r.err == nil {
					r.value, r.err = do(ctx, child)
				}
				if !errors.Is(r.err, ErrLeft) {
					return
				}
			}
		})
	}
	wg.Wait()
	return results
}

// besideFrames calls own, which reads d and returns the ids of its frames, and reads those with do, which must change nothing.
// The frames are nearly always those of the last read, so it begins with them at once, which saves their round trips.
func besideFrames[T any](ctx context.Context, d *Document, own func() ([]int, error), do func(context.Context, *Document) (T, error)) ([]framed[T], error) {
	expected := *cmp.Or(d.lastFrames.Load(), new([]int))
	var early []framed[T]
	var reading sync.WaitGroup
	defer reading.Wait()
	if len(expected) > 0 {
		reading.Go(func() { early = inFrames(ctx, d, expected, do) })
	}
	ids, err := own()
	if err != nil {
		return nil, err
	}
	d.lastFrames.Store(&ids)
	others := slices.DeleteFunc(slices.Clone(ids), func(id int) bool { return slices.Contains(expected, id) })
	late := inFrames(ctx, d, others, do)
	reading.Wait()
	read, all := slices.Concat(expected, others), slices.Concat(early, late)
	results := make([]framed[T], len(ids))
	for i, id := range ids {
		results[i] = all[slices.Index(read, id)]
	}
	return results, nil
}

// question asks one document for its answer, and for the ids of its visible frames.
type question[T any] = func(context.Context, *Document) (T, []int, error)

// Gather asks a document and each visible frame beneath it, and returns the
// answers with the outermost first. whole is false if a frame did not answer.
func Gather[T any](ctx context.Context, d *Document, ask question[T]) (answers []T, whole bool, err error) {
	return gather(ctx, d, ask, false)
}

// Search is a quicker [Gather] for a question that changes nothing, and so may be put to a frame in vain.
func Search[T any](ctx context.Context, d *Document, ask question[T]) (answers []T, whole bool, err error) {
	return gather(ctx, d, ask, true)
}

func gather[T any](ctx context.Context, d *Document, ask question[T], harmless bool) (answers []T, whole bool, err error) {
	type gathered struct {
		answers []T
		whole   bool
	}
	answers = make([]T, 1)
	own := func() (frames []int, err error) {
		answers[0], frames, err = ask(ctx, d)
		return frames, err
	}
	inFrame := func(ctx context.Context, child *Document) (g gathered, err error) {
		g.answers, g.whole, err = gather(ctx, child, ask, harmless)
		return g, err
	}
	var results []framed[gathered]
	var frames []int
	if harmless {
		results, err = besideFrames(ctx, d, own, inFrame)
	} else if frames, err = own(); err == nil {
		results = inFrames(ctx, d, frames, inFrame)
	}
	if err != nil {
		return nil, false, err
	}
	whole = true
	for _, r := range results {
		answers, whole = append(answers, r.value.answers...), whole && (r.value.whole || errors.Is(r.err, fault.SiteBlocked) || errors.Is(r.err, errNoPage))
	}
	return answers, whole, context.Cause(ctx)
}

var frameMark = regexp.MustCompile("\x02([0-9]+)\x03")

// Stitched calls a method that returns text with a mark for each frame, and puts the frames' own in.
func (d *Document) Stitched(ctx context.Context, method string, id int, args ...any) (string, error) {
	if d.pdf != nil {
		return d.pdfAs(ctx, method)
	}
	var text string
	// Only its listeners tell a box that a script scrolls from one that cuts its text off.
	if err := d.CallSurveyed(ctx, &text, method, append([]any{id}, args...)...); err != nil {
		return "", err
	}
	var ids []int
	for _, mark := range frameMark.FindAllStringSubmatch(text, -1) {
		id, _ := strconv.Atoi(mark[1])
		ids = append(ids, id)
	}
	if len(ids) == 0 {
		return text, nil
	}
	parts := inFrames(ctx, d, ids, func(ctx context.Context, child *Document) (string, error) {
		return child.Stitched(ctx, method, 0, args...)
	})
	for _, part := range parts {
		if errors.Is(part.err, fault.TooLarge) {
			return "", part.err
		}
	}
	return frameMark.ReplaceAllStringFunc(text, func(string) string {
		part := parts[0]
		if parts = parts[1:]; errors.Is(part.err, fault.SiteBlocked) {
			return "(a frame on a blocked site)"
		} else if part.err != nil && !errors.Is(part.err, errNoPage) {
			return "(a frame did not answer)"
		}
		return part.value
	}), context.Cause(ctx)
}
