package host_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"os"
	"os/signal"

	"github.com/espai/espai/httpapi/host"
	"github.com/espai/espai/registry"
)

// Serve a handler, listed in ~/espai.toml, until Ctrl-C.
func Example() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()

	handler := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "hello") })
	err := host.Serve(ctx, handler, &host.Options{
		Kind:  registry.Launch,
		Ready: func(entry registry.Instance) { fmt.Println("serving", entry.URL()) },
	})
	if err != nil {
		log.Print(err)
	}
}
