package web

import (
	"strings"
	"testing"
)

func TestHeldForgetsTheLeastRecentlyUsed(t *testing.T) {
	var h held
	for i := range mostHeld + 1 {
		h.put(i, "text")
		h.get(0)
	}
	_, used := h.get(0)
	if _, unused := h.get(1); !used || unused {
		t.Errorf("the used text is held: %v; the unused one: %v", used, unused)
	}
	h.put("long", strings.Repeat("a", mostHeldBytes+1))
	if _, ok := h.get("long"); !ok || len(h.texts) != 1 {
		t.Errorf("%d texts are held; the latest: %v", len(h.texts), ok)
	}
}
