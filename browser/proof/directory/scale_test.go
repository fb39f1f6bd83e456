package directory

import "testing"

func TestMain(m *testing.M) {
	// Megabytes of JSON under the race detector would run into hostedTimeout.
	pageBytes, maxListed = pageBytes/64, maxListed/64
	m.Run()
}
