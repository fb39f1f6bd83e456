package httpapi_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"

	"github.com/espai/espai"
	"github.com/espai/espai/httpapi"
	"github.com/espai/espai/httpapi/command"
)

// An API that can look at pages, and do nothing to them. Package host serves one behind the guard.
func Example() {
	b, err := espai.Launch(context.Background(), nil)
	if err != nil {
		panic(err)
	}
	defer b.Close()
	reads := command.Core().Only(func(c *command.Command) bool { return c.ReadOnly })
	api := httpapi.New(b, &httpapi.Options{Commands: reads})

	for _, path := range []string{"/help/snapshot", "/help/click"} {
		reply := httptest.NewRecorder()
		api.ServeHTTP(reply, httptest.NewRequest(http.MethodGet, path, nil))
		fmt.Println(path, reply.Code)
	}
	// Output:
	// /help/snapshot 200
	// /help/click 404
}
