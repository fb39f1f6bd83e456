package apimap

import "testing"

func TestAnswersAreReadWithinAnAllowance(t *testing.T) {
	room, read := allowance(maxAnswers), 0
	if room.take(2<<20 + 1) {
		t.Error("an answer over 2 MiB is read")
	}
	for room.take(2 << 20) {
		read++
	}
	if read != 8 || room.take(1) {
		t.Errorf("%d answers of 2 MiB are read, and %d bytes are left", read, room)
	}
}
