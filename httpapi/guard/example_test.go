package guard_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/espai/espai/httpapi/guard"
)

func Example() {
	g := guard.New(context.Background(), nil)
	server := httptest.NewServer(g.Wrap(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {})))
	defer server.Close()

	for _, header := range []http.Header{
		{"Origin": {"https://page.example"}},
		{"Authorization": {"Bearer " + g.Token()}},
	} {
		request, _ := http.NewRequest(http.MethodGet, server.URL+"/tabs", nil)
		request.Header = header
		reply, err := server.Client().Do(request)
		if err != nil {
			log.Print(err)
			return
		}
		reply.Body.Close()
		fmt.Println(reply.Status)
	}
	// Output:
	// 403 Forbidden
	// 200 OK
}
