package main

import (
	"strings"
	"testing"

	"github.com/espai/espai/internal/testkit/testbrowser"
)

func TestATinyRun(t *testing.T) {
	testbrowser.Need(t)
	var table strings.Builder
	tiny := plan{clients: 3, tabs: 2, calls: 52, phrases: 3, requests: 20, lines: 200, holdLimit: testbrowser.Timeout}
	if err := run(testbrowser.Context(t), tiny, &table); err != nil || !strings.Contains(table.String(), "| live heap") {
		t.Fatalf("%v\n%s", err, &table)
	}
}

func TestAFigureOutOfBoundsFailsTheRun(t *testing.T) {
	var figures report
	figures.note("calls", 5)
	figures.judge("lost replies", 1, "0", false)
	var table strings.Builder
	if err := figures.write(&table); err == nil || !strings.Contains(table.String(), "| lost replies | 1 **failed** | 0 |") {
		t.Errorf("got %v\n%s", err, &table)
	}
}
