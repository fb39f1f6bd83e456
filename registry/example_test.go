package registry_test

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"time"

	"github.com/espai/espai/registry"
)

// List a host, and find it again. The first in the list is the user's own browser, if that is open.
func Example() {
	dir, err := os.MkdirTemp("", "registry")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	ctx, file := context.Background(), registry.File(filepath.Join(dir, "espai.toml")) // or registry.Default()

	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	host := registry.Instance{PID: os.Getpid(), Port: server.Listener.Addr().(*net.TCPAddr).Port, StartedAt: time.Now().Unix(), Kind: registry.Launch}
	if err := file.Register(ctx, host); err != nil {
		panic(err)
	}
	hosts, err := file.List(ctx)
	fmt.Println(hosts[0].Kind, hosts[0].URL() == server.URL, err)
	// Output: launch true <nil>
}
