package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/espai/espai/internal/testkit/must"
	"github.com/espai/espai/internal/testkit/testbrowser"
)

func TestMain(m *testing.M) { testbrowser.Run(m) }

// The manual's code is compiled and run because each block of it is a part of an example.
func TestTheManualQuotesTheExamples(t *testing.T) {
	words := func(code []byte) string { return strings.Join(strings.Fields(string(code)), " ") }
	var examples strings.Builder
	must.Do(t, filepath.WalkDir("..", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".go" {
			return err
		}
		code, err := os.ReadFile(path)
		examples.WriteString(words(code))
		return err
	}))
	manual, err := os.ReadFile("../../docs/go.md")
	must.Do(t, err)
	blocks := regexp.MustCompile("(?s)```go\r?\n(.*?)```").FindAllSubmatch(manual, -1)
	for _, block := range blocks {
		if !strings.Contains(examples.String(), words(block[1])) {
			t.Errorf("no example has this code:\n%s", block[1])
		}
	}
	if len(blocks) == 0 {
		t.Error("the manual has no code")
	}
}
