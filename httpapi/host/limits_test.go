package host

import (
	"bufio"
	"io"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// pipes is a listener in memory, so that the clock can be synctest's.
type pipes chan net.Conn

func (p pipes) Addr() net.Addr { return &net.TCPAddr{} }
func (p pipes) Close() error   { close(p); return nil }

func (p pipes) Accept() (net.Conn, error) {
	if conn, ok := <-p; ok {
		return conn, nil
	}
	return nil, net.ErrClosed
}

// serveInMemory returns a function that opens a connection and sends text on it.
func serveInMemory(t *testing.T, handler http.HandlerFunc) func(text string) net.Conn {
	listener := make(pipes)
	server := newServer(t.Context(), handler, slog.New(slog.DiscardHandler))
	go func() { _ = server.Serve(&limitedListener{Listener: listener}) }()
	t.Cleanup(func() { server.Close() })
	return func(text string) net.Conn {
		client, accepted := net.Pipe()
		t.Cleanup(func() { client.Close() })
		listener <- accepted
		if text != "" {
			_, _ = io.WriteString(client, text) // the reply shows whether it arrived
		}
		synctest.Wait()
		return client
	}
}

const request = "GET / HTTP/1.1\r\nHost: localhost\r\n\r\n"

func replyOn(conn io.Reader) string {
	reply, err := http.ReadResponse(bufio.NewReader(conn), nil)
	if err != nil {
		return "closed"
	}
	body, err := io.ReadAll(reply.Body)
	if err != nil {
		return "cut"
	}
	return reply.Status + " " + string(body)
}

func TestConnectionsAreCounted(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		open := serveInMemory(t, func(http.ResponseWriter, *http.Request) {})
		first := open("")
		for range maxConnections - 1 {
			open("")
		}
		if got := replyOn(open(request)); !strings.HasPrefix(got, "413") || !strings.Contains(got, `{"error":"too_large","message":"the host has 512 connections`) {
			t.Errorf("one past the limit: %s", got)
		}
		for range maxRefusing {
			open("")
		}
		if got := replyOn(open(request)); got != "closed" {
			t.Errorf("far past the limit: %s", got)
		}
		first.Close()
		synctest.Wait()
		if got := replyOn(open(request)); got != "200 OK " {
			t.Errorf("once one has closed: %s", got)
		}
	})
}

func TestSlowSendersAreCutOff(t *testing.T) {
	for sent, limit := range map[string]time.Duration{
		"":                   10 * time.Second,
		"GET / HTTP/1.1\r\n": 10 * time.Second,
		"POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{": time.Minute,
		request: 2 * time.Minute,
	} {
		synctest.Test(t, func(t *testing.T) {
			open := serveInMemory(t, func(_ http.ResponseWriter, r *http.Request) { _, _ = io.Copy(io.Discard, r.Body) })
			began := time.Now()
			_, _ = io.Copy(io.Discard, open(sent))
			if held := time.Since(began); held < limit || held > limit+time.Second {
				t.Errorf("after %q the connection was held for %v, want %v", sent, held, limit)
			}
		})
	}
}

// steady reads a part of a reply just within each limit.
type steady struct{ net.Conn }

func (s steady) Read(into []byte) (int, error) {
	n, err := s.Conn.Read(into)
	<-time.After(writeLimit * time.Duration(n) / writePart / 2)
	return n, err
}

func TestSlowReaders(t *testing.T) {
	large := strings.Repeat("x", 8*writePart)
	synctest.Test(t, func(t *testing.T) {
		ended := make(chan error, 1)
		open := serveInMemory(t, func(w http.ResponseWriter, _ *http.Request) {
			<-time.After(time.Hour) // a long call is no slow client
			_, err := io.WriteString(w, large)
			ended <- err
		})
		if got := replyOn(steady{open(request)}); got != "200 OK "+large || <-ended != nil {
			t.Errorf("a slow but steady reader got %.40s", got)
		}
		began := time.Now()
		open(request)
		if err := <-ended; err == nil || time.Since(began) != time.Hour+writeLimit {
			t.Errorf("writing to a client that does not read ended after %v with %v", time.Since(began), err)
		}
	})
}

func TestAHijackedConnectionMayPause(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		conn := serveInMemory(t, func(w http.ResponseWriter, _ *http.Request) {
			if conn, _, err := http.NewResponseController(w).Hijack(); err == nil {
				defer conn.Close()
				_, _ = io.WriteString(conn, "still here")
			}
		})(request)
		<-time.After(time.Hour)
		if got, _ := io.ReadAll(conn); string(got) != "still here" {
			t.Errorf("got %q", got)
		}
	})
}
