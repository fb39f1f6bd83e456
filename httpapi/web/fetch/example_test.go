package fetch_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/espai/espai/httpapi/web/fetch"
)

func Example() {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/plain; charset=iso-8859-1")
		_, _ = w.Write([]byte("caf\xe9"))
	}))
	defer server.Close()

	var client fetch.Client
	response, err := client.Get(context.Background(), server.URL)
	if err != nil {
		log.Print(err)
		return
	}
	fmt.Println(response.Status, response.Type, response.Body)
	// Output: 200 text/plain café
}
