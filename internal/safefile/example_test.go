package safefile_test

import (
	"context"
	"log"
	"strings"

	"github.com/espai/espai/internal/safefile"
)

func Example() {
	unlock, err := safefile.Lock(context.Background(), "hosts.txt")
	if err != nil {
		log.Fatal(err)
	}
	defer unlock()
	if err := safefile.Write("hosts.txt", strings.NewReader("43111\n"), 0o600); err != nil {
		log.Print(err)
	}
}
