package browser

import "github.com/espai/espai/internal/protocol"

// castSide bounds the frames of the screencast that keeps a tab drawing. They are never
// looked at, but a view so thin that it scales to nothing gives none, and the tab stalls.
const castSide = 128

// wake makes a tab in the background behave as one in front. Without both of
// these, a headed browser acknowledges its input and drops it, and draws no frames.
func (t *Tab) wake() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.awake || !t.attached {
		return
	}
	t.awake = true
	t.root.post("Emulation.setFocusEmulationEnabled", protocol.Params{"enabled": true})
	t.cast(castSide)
}

func (t *Tab) cast(side int) {
	t.root.post("Page.startScreencast", protocol.Params{
		"format": "jpeg", "quality": 0, "maxWidth": side, "maxHeight": side, "everyNthFrame": 1_000_000,
	})
}

// recast changes the bound of the screencast, if there is one.
func (t *Tab) recast(side int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.awake {
		t.root.post("Page.stopScreencast", nil)
		t.cast(side)
	}
}

// fallAsleep lets the page see again that it is hidden.
func (t *Tab) fallAsleep() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.awake || len(t.calls) > 0 {
		return
	}
	t.awake = false
	t.root.post("Page.stopScreencast", nil)
	t.root.post("Emulation.setFocusEmulationEnabled", protocol.Params{"enabled": false})
}
