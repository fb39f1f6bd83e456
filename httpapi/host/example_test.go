package host_test

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"

	"github.com/espai/espai/httpapi/host"
	"github.com/espai/espai/registry"
)

// Serve a handler behind the guard. A request that a web page could make does not reach it.
func Example() {
	dir, err := os.MkdirTemp("", "host")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	ctx, stop := context.WithCancel(context.Background())
	defer stop()

	err = host.Serve(ctx, http.NotFoundHandler(), &host.Options{
		Registry: registry.File(filepath.Join(dir, "espai.toml")), // ~/espai.toml by default
		Ready: func(entry registry.Instance) {
			go func() {
				defer stop()
				if reply, err := http.Post(entry.URL()+"/tabs", "text/plain", nil); err == nil {
					defer reply.Body.Close()
					fmt.Println(reply.Status)
				}
			}()
		},
	})
	fmt.Println(err)
	// Output:
	// 403 Forbidden
	// <nil>
}
