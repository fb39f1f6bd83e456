package fault_test

import (
	"errors"
	"fmt"

	"github.com/espai/espai/internal/fault"
)

func Example() {
	err := fmt.Errorf("step 2: %w", fault.Gone.Errorf("ref %d has left the page; snapshot again", 7))
	fmt.Println(err)
	fmt.Println(errors.Is(err, fault.Gone), fault.KindOf(err))
	// Output:
	// step 2: ref 7 has left the page; snapshot again
	// true gone
}
