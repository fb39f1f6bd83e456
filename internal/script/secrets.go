package script

import (
	"context"
	"sync"
)

// Origin returns the origin of the field's own frame. That of a sandboxed frame is "null".
func (f *Field) Origin(ctx context.Context) (string, error) {
	return Ask[string](ctx, f.doc, "ownOrigin")
}

// HoldSecret makes every read treat the field as a password's, and pictures cover it.
func (f *Field) HoldSecret(ctx context.Context) error {
	return f.doc.Call(ctx, nil, "holdSecret", f.id)
}

// Cover paints over the fields of [Field.HoldSecret], and the elements whose text is secret, in all frames, until uncover is called.
// whole is false if a frame did not answer. uncover must be called after an error too.
func (p *Page) Cover(ctx context.Context, isSecret func(text string) bool) (uncover func(), whole bool, err error) {
	var mu sync.Mutex
	var covered []*Document
	cover := func(ctx context.Context, d *Document) (count int, frames []int, err error) {
		mu.Lock()
		covered = append(covered, d)
		mu.Unlock()
		listed, err := Ask[struct {
			Texts  []string `json:"texts"`
			Frames []int    `json:"frames"`
		}](ctx, d, "listTexts")
		indexes := []int{}
		for i, text := range listed.Texts {
			if isSecret(text) {
				indexes = append(indexes, i)
			}
		}
		if err == nil {
			err = d.Call(ctx, nil, "coverTexts", indexes)
		}
		return len(indexes), listed.Frames, err
	}
	whole, err = Read(ctx, p, 0, func(root *Element) (bool, error) {
		_, whole, err := Gather(ctx, root.doc, cover)
		return whole, err
	})
	return func() {
		mu.Lock()
		defer mu.Unlock()
		for _, d := range covered {
			d.start(detachedContext(ctx), "uncoverTexts")
		}
	}, whole, err
}
