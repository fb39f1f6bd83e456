package socket_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"net/url"

	"github.com/espai/espai/internal/wire/socket"
)

func Example() {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if conn, err := socket.Accept(w, r, 100); err == nil {
			defer conn.Close()
			_ = conn.Write([]byte("past the limit"))
		}
	}))
	defer server.Close()
	conn, err := socket.Dial(context.Background(), &url.URL{Scheme: "ws", Host: server.Listener.Addr().String()}, nil, 3)
	if err != nil {
		log.Print(err)
		return
	}
	defer conn.Close()
	message, err := conn.Read()
	fmt.Println(string(message), err)
	// Output: past <nil>
}
