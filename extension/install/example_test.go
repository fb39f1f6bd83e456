package install_test

import (
	"fmt"
	"log"
	"os"

	"github.com/espai/espai/extension/install"
)

// Install the running program as the host, and tell the user what is left to do.
func Example() {
	result, err := install.Install(&install.Options{Prefix: os.Getenv("ESPAI_PREFIX")})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result)
}
