package pdf_test

import (
	"context"
	"errors"
	"os"
	"testing"

	"github.com/espai/espai/snapshot/pdf"
)

func TestRefusals(t *testing.T) {
	letter, err := os.ReadFile("testdata/letter.pdf")
	if err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		file []byte
		want error
	}{
		"empty":     {nil, pdf.ErrUnreadable},
		"a page":    {[]byte("<p>expired"), pdf.ErrUnreadable},
		"cut short": {letter[:40], pdf.ErrUnreadable},
		"too large": {make([]byte, pdf.MaxBytes+1), pdf.ErrTooLarge},
	} {
		if pages, err := pdf.Pages(t.Context(), c.file); !errors.Is(err, c.want) {
			t.Errorf("%s: %q, %v", name, pages, err)
		}
	}
	left, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := pdf.Pages(left, letter); !errors.Is(err, context.Canceled) {
		t.Errorf("for a caller that has left: %v", err)
	}
	if pages, err := pdf.Pages(t.Context(), letter); len(pages) != 3 {
		t.Errorf("afterwards: %q, %v", pages, err)
	}
}
