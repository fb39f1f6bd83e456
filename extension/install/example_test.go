package install_test

import (
	"context"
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

// Tell the user why the host does not answer.
func ExampleDoctor() {
	diagnosis, err := install.Doctor(context.Background(), nil)
	if err != nil {
		log.Fatal(err)
	}
	if !diagnosis.OK() {
		fmt.Println(diagnosis)
	}
}
