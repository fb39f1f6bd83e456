package registry_test

import (
	"context"
	"fmt"
	"log"

	"github.com/espai/espai/registry"
)

// Find the running hosts. The first is the user's own browser, if that is open.
func Example() {
	file, err := registry.Default()
	if err != nil {
		log.Fatal(err)
	}
	hosts, err := file.List(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	for _, host := range hosts {
		fmt.Println(host.Kind, host.Browser, host.URL())
	}
}
