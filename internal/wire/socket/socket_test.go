package socket_test

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"net/url"
	"testing"
	"time"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/wire/link"
	"github.com/espai/espai/internal/wire/socket"
)

// idleClient is the serving end of a connection whose other end reads nothing.
func idleClient(t *testing.T) *link.Client {
	t.Helper()
	accepted := make(chan link.Conn, 1)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if conn, err := socket.Accept(w, r, link.MaxMessage); err == nil {
			accepted <- conn
		}
	}))
	t.Cleanup(server.Close)
	other, err := socket.Dial(t.Context(), &url.URL{Scheme: "ws", Host: server.Listener.Addr().String()}, nil, link.MaxMessage)
	if err != nil {
		t.Fatal(err)
	}
	conn := <-accepted
	t.Cleanup(func() { _, _ = conn.Close(), other.Close() })
	return link.NewClient(conn)
}

func TestAClientThatIsFarBehindIsDisconnected(t *testing.T) {
	client, message := idleClient(t), make([]byte, 1<<20)
	for range 257 {
		client.Post(message)
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	if client.Serve(ctx, func(context.Context, []byte) error { return nil }); ctx.Err() != nil {
		t.Error("it is still served")
	}
}

func TestUnansweredCallsAreBounded(t *testing.T) {
	client := idleClient(t)
	for i := range 10_001 {
		if err := client.Go(func() { <-t.Context().Done() }); errors.Is(err, fault.TooLarge) != (i == 10_000) {
			t.Fatalf("call %d: %v", i+1, err)
		}
	}
}
