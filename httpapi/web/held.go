package web

import (
	"slices"
	"sync"

	"github.com/espai/espai/httpapi/command"
	"github.com/espai/espai/internal/budget"
	"github.com/espai/espai/internal/fault"
)

const (
	mostHeld      = 64
	mostHeldBytes = 32 << 20
)

// held keeps the latest texts, so that the parts of one belong together and cost one request.
type held struct {
	mu    sync.Mutex
	texts []heldText // the most recently used is last
}

type heldText struct {
	key  any
	text string
}

// part returns what a budget asks for. From the start it reads anew, and from anywhere else it never does.
func (h *held) part(key any, b command.Budget, read func() (string, error)) (string, error) {
	text, ok := h.get(key)
	if b.From == 0 {
		var err error
		if text, err = read(); err != nil {
			return "", err
		}
		h.put(key, text)
	} else if !ok {
		return "", fault.Gone.Errorf("no text is held for these arguments; give the same ones as in the first call, or read again without from")
	}
	return budget.Cut(text, b.From, b.Options(0).Max)
}

func (h *held) get(key any) (string, bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	i := slices.IndexFunc(h.texts, func(t heldText) bool { return t.key == key })
	if i < 0 {
		return "", false
	}
	used := h.texts[i]
	h.texts = append(slices.Delete(h.texts, i, i+1), used)
	return used.text, true
}

func (h *held) put(key any, text string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.texts = slices.DeleteFunc(h.texts, func(t heldText) bool { return t.key == key })
	h.texts = append(h.texts, heldText{key, text})
	size := 0
	for _, t := range h.texts {
		size += len(t.text)
	}
	for len(h.texts) > mostHeld || len(h.texts) > 1 && size > mostHeldBytes {
		size -= len(h.texts[0].text)
		h.texts = slices.Delete(h.texts, 0, 1)
	}
}
