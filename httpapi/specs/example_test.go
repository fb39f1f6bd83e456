package specs_test

import (
	"fmt"

	"github.com/espai/espai/httpapi/specs"
)

func Example() {
	// A host adds these to command.Core, and passes the table to httpapi.New.
	for _, row := range specs.Commands(nil)[:4] {
		fmt.Println(row.Route)
	}
	// Output:
	// POST /tabs/{id}/run
	// POST /tabs/{id}/scout
	// POST /tabs/{id}/record
	// POST /tabs/{id}/heal
}
