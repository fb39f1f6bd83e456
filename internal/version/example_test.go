package version_test

import (
	"fmt"

	"github.com/espai/espai/internal/version"
)

func Example() {
	fmt.Println("espai-host", version.Number)
}
