package directory_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/espai/espai/browser/proof/directory"
)

func Example() {
	dir, err := os.MkdirTemp("", "directory")
	if err != nil {
		log.Fatal(err)
	}
	local := directory.Local{Dir: dir} // or directory.InRepository(".")
	entry, err := directory.Parse([]byte(`{"version":"v0","name":"pay_bill","description":"Pays the bill.",
		"target":{"url":"https://example.com/bill"},"inputSchema":{"type":"object"},
		"act":[{"op":"click","target":{"role":"button","name":"Pay"}}]}`))
	if err == nil {
		_, err = local.Save(entry)
	}
	if err != nil {
		log.Fatal(err)
	}
	found, err := directory.Directory{Local: local}.Lookup(context.Background(), directory.Query{URL: "https://example.com/bill"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(found.Source, found.Entries[0].Name, found.Entries[0].Risk)
	_ = os.RemoveAll(dir)
	// Output: local pay_bill high
}
