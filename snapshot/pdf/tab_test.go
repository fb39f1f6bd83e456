package pdf_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/httpapi/web/fetch"
	"github.com/espai/espai/internal/testkit/testbrowser"
	"github.com/espai/espai/snapshot"
	"github.com/espai/espai/snapshot/pdf"
)

const letterText = "## Page 1 of 3\n\nDear Zoë,\nyour parcel left on Monday.\n\n## Page 2 of 3\n\n(no text on this page)\n\n## Page 3 of 3\n\nKind regards"

// serve gives a file of testdata under a path, with headers in pairs.
func serve(site *testbrowser.Site, path, name string, headers ...string) string {
	return site.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) {
		for i := 0; i < len(headers); i += 2 {
			w.Header().Set(headers[i], headers[i+1])
		}
		http.ServeFile(w, r, "testdata/"+name)
	})
}

func holding(t *testing.T, parts ...string) func(string, error) {
	return func(text string, err error) {
		t.Helper()
		for _, part := range parts {
			if err != nil || !strings.Contains(text, part) {
				t.Errorf("%v; %q is not in:\n%s", err, part, text)
			}
		}
	}
}

// The extension's way is the hard one: the browser's viewer ends its debugger session.
func TestInATab(t *testing.T) {
	b := browser.New(testbrowser.New(t, testbrowser.Options{}).Transport, &browser.Options{ReadPDF: pdf.Pages})
	defer b.Close()
	site := testbrowser.StartSite()
	defer site.Close()
	ctx := testbrowser.Context(t)
	letter, scan := serve(site, "/letter", "letter.pdf"), serve(site, "/scan", "scan.pdf")
	unstored := serve(site, "/unstored", "letter.pdf", "Cache-Control", "no-store")

	tab, opened, err := b.OpenTab(ctx, letter, nil)
	if err != nil || opened.URL != letter || opened.Status != http.StatusOK {
		t.Fatalf("opening: %+v, %v", opened, err)
	}
	holding(t, letterText)(tab.Text(ctx, nil))
	holding(t, "heading \"Page 3 of 3\" level=2\ntext \"Kind regards\"")(tab.Find(ctx, "regards", nil))

	page := site.Page(fmt.Sprintf(`<a href=%q>Letter</a><iframe src=%q></iframe><embed src=%q type=application/pdf>`, unstored, site.CrossSite(letter), scan))
	if _, err := tab.Navigate(ctx, page); err != nil {
		t.Fatal(err)
	}
	holding(t, letterText, "has no text")(tab.Text(ctx, nil))
	holding(t, "frame\n  heading \"Page 1 of 3\"")(tab.Snapshot(ctx, nil))

	clicked, err := tab.Click(ctx, snapshot.Target{Name: "Letter"}, nil)
	if err != nil {
		t.Fatal(err)
	}
	holding(t, unstored, "a PDF")(fmt.Sprint(clicked.URL, clicked.Changes), nil)
	holding(t, letterText)(tab.Text(ctx, nil))
}

func TestByFetch(t *testing.T) {
	site := testbrowser.StartSite()
	defer site.Close()
	client := &fetch.Client{ReadPDF: pdf.Pages}
	for address, want := range map[string]string{
		serve(site, "/letter", "letter.pdf"):                                            letterText,
		serve(site, "/bytes", "letter.pdf", "Content-Type", "application/octet-stream"): letterText,
		serve(site, "/scan", "scan.pdf"):                                                "has no text",
	} {
		response, err := client.Get(t.Context(), address)
		if err != nil {
			t.Fatal(err)
		}
		holding(t, "application/pdf", want)(response.Type+response.Body, nil)
	}
}
