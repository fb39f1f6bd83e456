package feed

import "testing"

func TestTheFeedKeepsTheLatestEventsAndCountsTheRest(t *testing.T) {
	var f Feed
	for range maxEvents + 5 {
		f.Add(Event{Type: "opened"})
	}
	if got := f.After(2); len(got.Events) != maxEvents || got.Events[0].Seq != 6 || got.Dropped != 3 {
		t.Errorf("%d events from %d, and %d dropped", len(got.Events), got.Events[0].Seq, got.Dropped)
	}
}
