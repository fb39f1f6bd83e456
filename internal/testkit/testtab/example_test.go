package testtab_test

import (
	"context"
	"fmt"

	"github.com/espai/espai/internal/testkit/testtab"
)

func Example() {
	tab, done := testtab.Open("<title>Hello</title>")
	defer done()
	fmt.Println(tab.Title(context.Background()))
}
