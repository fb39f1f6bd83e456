package pdf_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/espai/espai/snapshot/pdf"
)

// To read the PDFs that tabs show, set the browser's option instead: browser.Options{ReadPDF: pdf.Pages}.
func Example() {
	file, err := os.ReadFile("testdata/letter.pdf")
	if err != nil {
		log.Fatal(err)
	}
	pages, err := pdf.Pages(context.Background(), file)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%q\n", pages)
	// Output: ["Dear Zoë,\nyour parcel left on Monday." "" "Kind regards"]
}
