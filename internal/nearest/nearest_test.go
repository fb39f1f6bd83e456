package nearest_test

import (
	"fmt"
	"testing"

	"github.com/espai/espai/internal/nearest"
)

func ExampleWord() {
	fmt.Println(nearest.Word("txet", []string{"ref", "text", "submit"}))
	// Output: text
}

func TestWord(t *testing.T) {
	known := []string{"ref", "sel", "text", "timeout_ms", "clear", "clicks"}
	for word, want := range map[string]string{
		"REF": "ref", "selector": "sel", "timeout": "timeout_ms", "click": "clicks", "lcear": "clear", "tëxt": "text",
	} {
		if got := nearest.Word(word, known); got != want {
			t.Errorf("Word(%q) = %q, want %q", word, got, want)
		}
	}
	if got := nearest.Word("any", nil); got != "" {
		t.Errorf("with nothing known, got %q", got)
	}
}

func TestSlipIsOnlyWhatIsClose(t *testing.T) {
	for word, want := range map[string]string{"clik": "click", "dblclicked": "click", "mcp": "", "favicon.ico": ""} {
		if got := nearest.Slip(word, []string{"tap", "click"}); got != want {
			t.Errorf("%q gave %q, want %q", word, got, want)
		}
	}
}
