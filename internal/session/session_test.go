package session

import "testing"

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

func TestPickFrame(t *testing.T) {
	frames := []Frame{{ID: "A", Name: "pay", URL: "https://pay.test/card"}, {ID: "B", URL: "https://pay.test/help?pay"}}
	for wanted, id := range map[string]string{"B": "B", "pay": "A", "/help": "B", "pay.test": "", "chat": ""} {
		if got, err := pickFrame(frames, wanted); got != id || (err == nil) != (id != "") {
			t.Errorf("%q: got %q, %v", wanted, got, err)
		}
	}
}
