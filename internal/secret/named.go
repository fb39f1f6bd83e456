package secret

import "slices"

// AddNamed remembers a secret that the user keeps from callers. It is never forgotten, and is looked for however ordinary it is.
func (m *Mask) AddNamed(value string) {
	k := newKnown(value, "")
	if k.pattern == nil && len(k.value) >= shortestWeak {
		k.compile()
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if k.pattern != nil && !slices.ContainsFunc(m.named, k.equals) {
		m.named, m.now = append(m.named, k), nil
	}
}

// Named returns a mask for the values of [Mask.AddNamed] and nothing else, or nil if there are none.
// It is for replies that keep their other secrets.
func (m *Mask) Named() *Mask {
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(m.named) == 0 {
		return nil
	}
	return &Mask{now: &view{strong: slices.Clone(m.named), valuesOnly: true}}
}
