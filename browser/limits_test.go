package browser

import (
	"testing"

	"github.com/espai/espai/browser/transport"
)

func TestTheFeedKeepsTheLatestEventsAndCountsTheRest(t *testing.T) {
	var f feed
	for range maxEvents + 5 {
		f.add(Event{Type: "opened"})
	}
	if got, _ := f.after(2); len(got.Events) != maxEvents || got.Events[0].Seq != 6 || got.Dropped != 3 {
		t.Errorf("%d events from %d, and %d dropped", len(got.Events), got.Events[0].Seq, got.Dropped)
	}
}

func TestATabKeepsItsLatestDownloads(t *testing.T) {
	tab := newTab(&Browser{}, 1)
	for range maxEffects {
		tab.handle(transport.Message{Method: "Page.downloadWillBegin", Params: []byte(`{"url":"old"}`)})
	}
	tab.handle(transport.Message{Method: "Page.downloadWillBegin", Params: []byte(`{"url":"new"}`)})
	if got := Downloads(tab); len(got) != maxEffects || got[maxEffects-1].URL != "new" {
		t.Errorf("%d downloads, the last %+v", len(got), got[len(got)-1])
	}
}

func TestASubscriberThatFallsBehindIsClosed(t *testing.T) {
	s := newSession(nil, "", nil)
	events, cancel := s.Subscribe("Log.entryAdded")
	defer cancel()
	for range subscriptionBuffer + 1 {
		s.publish("Log.entryAdded", []byte("{}"))
	}
	count := 0
	for range events {
		count++
	}
	if count != subscriptionBuffer {
		t.Errorf("%d events came before the end", count)
	}
}
