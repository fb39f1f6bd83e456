package script

import (
	"math/rand/v2"
	"testing"
)

func TestRefsAreNeverGivenTwice(t *testing.T) {
	r, page := rand.New(rand.NewPCG(1, 0)), New(nil, Options{})
	docs := []*Document{{page: page}, {page: page}, {page: page}}
	next, given := []int{1, 1, 1}, map[int]bool{}
	for range 500 {
		i := r.IntN(len(docs))
		if r.IntN(20) == 0 {
			page.refs.release(docs[i])
			if d, _ := page.refs.find(docs[i].Ref(1)); d != nil {
				t.Fatal("a released document is still found")
			}
			docs[i], next[i] = &Document{page: page}, 1
		}
		first := next[i]
		next[i] += r.IntN(5)
		page.refs.cover(docs[i], next[i], true)
		for id := first; id < next[i]; id++ {
			ref := docs[i].Ref(id)
			if d, found := page.refs.find(ref); given[ref] || d != docs[i] || found != id {
				t.Fatalf("the ref %d is given twice, or leads to id %d and not %d", ref, found, id)
			}
			given[ref] = true
		}
	}
}
