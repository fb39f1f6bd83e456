// Package pdf reads the text of a PDF file, with PDFium, the browser's own reader, built as WebAssembly.
//
// It adds about 12 MB to a program, so the packages that meet PDFs do not import it: give [Pages] to
// the ReadPDF option of browser, snapshot or fetch. The first call takes a few seconds to compile the reader.
// A file is read in a sandbox that has no files and no network, and at most 512 MiB of memory.
package pdf

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"
	"sync"
	"unicode"

	"github.com/klippa-app/go-pdfium"
	pdfiumerrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/pdftext"
)

// The limits of [Pages].
const (
	MaxBytes     = pdftext.MaxBytes // 64 MiB
	MaxTextBytes = 32 << 20
)

const (
	memoryPages = 512 << 20 >> 16
	maxReaders  = 2
)

// The errors of [Pages].
var (
	// ErrUnreadable means a file that is no PDF, is damaged, or needs a password.
	ErrUnreadable error = fault.BadValue
	// ErrTooLarge means a file of more than MaxBytes, or with more than MaxTextBytes of text.
	ErrTooLarge error = fault.TooLarge
)

var readers = sync.OnceValues(func() (pdfium.Pool, error) {
	return webassembly.Init(webassembly.Config{
		Context:  experimental.WithCompilationWorkers(context.Background(), runtime.GOMAXPROCS(0)),
		MaxTotal: maxReaders,
		// The defaults would mount the whole disk, and write to a native host's channel to its browser.
		FSConfig: wazero.NewFSConfig(), Stdout: io.Discard, Stderr: io.Discard,
		RuntimeConfig: wazero.NewRuntimeConfig().
			WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
			WithMemoryLimitPages(memoryPages).WithCloseOnContextDone(true),
	})
})

// Pages returns the text of each page. That of a scanned page is empty. It is safe for concurrent use.
func Pages(ctx context.Context, file []byte) ([]string, error) {
	if len(file) > MaxBytes {
		return nil, pdftext.ErrTooLarge
	}
	if err := context.Cause(ctx); err != nil {
		return nil, err
	}
	reader, err := newReader(ctx)
	if err != nil {
		return nil, err
	}
	var pages []string
	done := make(chan struct{})
	go func() {
		defer close(done)
		pages, err = read(reader, file)
	}()
	select {
	case <-done:
		_ = reader.Close() // its memory goes either way
		return pages, err
	case <-ctx.Done():
		_ = reader.Kill() // this ends the call that is running
		<-done
		return nil, context.Cause(ctx)
	}
}

func newReader(ctx context.Context) (pdfium.Pdfium, error) {
	// Compiling cannot be paused, and the next caller needs it too, so it goes on if this one leaves.
	compiled := make(chan struct{})
	go func() {
		defer close(compiled)
		_, _ = readers()
	}()
	select {
	case <-compiled:
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	pool, err := readers()
	if err != nil {
		return nil, fmt.Errorf("starting the PDF reader: %w", err)
	}
	reader, err := pool.GetInstanceWithContext(ctx)
	if err != nil && ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	return reader, err
}

func read(reader pdfium.Pdfium, file []byte) ([]string, error) {
	opened, err := reader.OpenDocument(&requests.OpenDocument{File: &file})
	if errors.Is(err, pdfiumerrors.ErrPassword) {
		return nil, fault.BadValue.Errorf("the PDF needs a password")
	} else if err != nil {
		return nil, fault.BadValue.Errorf("the file is damaged, or is no PDF")
	}
	count, err := reader.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: opened.Document})
	if err != nil {
		return nil, fault.BadValue.Errorf("the PDF's pages cannot be counted")
	}
	var pages []string
	size := 0
	for i := range count.PageCount {
		text, err := readPage(reader, requests.Page{ByIndex: &requests.PageByIndex{Document: opened.Document, Index: i}})
		if err != nil {
			return nil, fault.BadValue.Errorf("page %d of the PDF is damaged", i+1)
		}
		if size += len(text); size > MaxTextBytes {
			return nil, fault.TooLarge.Errorf("the PDF has more than %d MiB of text", MaxTextBytes>>20)
		}
		pages = append(pages, tidy(text))
	}
	return pages, nil
}

// readPage takes the text in one call, where the library's GetPageText makes one for each character.
func readPage(reader pdfium.Pdfium, page requests.Page) (string, error) {
	loaded, err := reader.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: page})
	if err != nil {
		return "", err
	}
	defer func() { _, _ = reader.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: loaded.TextPage}) }()
	chars, err := reader.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: loaded.TextPage})
	if err != nil || chars.Count <= 0 {
		return "", err
	}
	got, err := reader.FPDFText_GetText(&requests.FPDFText_GetText{TextPage: loaded.TextPage, Count: chars.Count})
	if err != nil {
		return "", err
	}
	return got.Text, nil
}

// tidy drops the characters that draw nothing, such as PDFium's mark for a word that is broken at a line's end.
func tidy(text string) string {
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\t':
			return r
		case r == '\u2028' || r == '\u2029':
			return '\n'
		case unicode.IsControl(r), r == 0xfffe, r >= 0xe0000 && r <= 0xe007f:
			return -1
		}
		return r
	}, text))
}
