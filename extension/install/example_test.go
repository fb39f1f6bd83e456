package install_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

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
	diagnosis, err := install.Doctor(context.Background(), &install.Options{Prefix: filepath.Join(os.TempDir(), "no-espai-here")})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(diagnosis.OK()) // printing the diagnosis names the broken link and its fix
	// Output: false
}
