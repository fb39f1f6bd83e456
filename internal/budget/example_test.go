package budget_test

import (
	"fmt"
	"strings"

	"github.com/espai/espai/internal/budget"
)

func Example() {
	part, _ := budget.Cut(strings.Repeat("word ", 100), 0, budget.Least)
	_, note, _ := strings.Cut(part, "\n")
	fmt.Print(note)
	fmt.Println(budget.Clip("a long name", 9))
	// Output:
	// … 380 more bytes: from=120 reads on, max=0 gives all
	// a long…
}
