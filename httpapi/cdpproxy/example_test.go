package cdpproxy_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"

	"github.com/espai/espai"
	"github.com/espai/espai/httpapi"
	"github.com/espai/espai/httpapi/cdpproxy"
)

// An API that DevTools clients can attach to. Package host serves one behind the guard.
func Example() {
	b, err := espai.Launch(context.Background(), nil)
	if err != nil {
		panic(err)
	}
	defer b.Close()
	api := httpapi.New(b, &httpapi.Options{Routes: cdpproxy.Routes(b), Guide: cdpproxy.Guide})

	reply := httptest.NewRecorder()
	api.ServeHTTP(reply, httptest.NewRequest(http.MethodGet, "/json/version", nil))
	fmt.Println(reply.Code, strings.Contains(reply.Body.String(), "webSocketDebuggerUrl"))
	// Output: 200 true
}
