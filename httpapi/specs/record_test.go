package specs

import (
	"testing"

	"github.com/espai/espai/browser/proof"
)

func TestTheSeventeenthRecordingDropsTheFirst(t *testing.T) {
	var all recordings
	first := &proof.Recorder{}
	all.add(recording{Recorder: first})
	for n := 2; n <= 17; n++ {
		if dropped := all.add(recording{Recorder: &proof.Recorder{}}); (dropped == first) != (n == 17) || len(all.list) != min(n, 16) {
			t.Errorf("recording %d dropped %p, and left %d", n, dropped, len(all.list))
		}
	}
}
