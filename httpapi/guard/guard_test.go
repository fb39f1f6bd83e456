package guard_test

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/espai/espai/httpapi/guard"
)

type server struct {
	*httptest.Server
	guard  *guard.Guard
	served atomic.Int32
}

func serve(t *testing.T, opts *guard.Options) *server {
	t.Helper()
	s := &server{guard: guard.New(t.Context(), opts)}
	s.Server = httptest.NewUnstartedServer(s.guard.Wrap(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		s.served.Add(1)
	})))
	s.Config.ConnContext = guard.ConnContext
	s.Start()
	t.Cleanup(s.Close)
	return s
}

// exchange is a request as it goes on the wire, with "|" between lines and a
// correct Host unless it has one, and the reply that it should get.
type exchange struct {
	name, request string
	status        int
	mentions      string
}

func (s *server) check(t *testing.T, exchanges []exchange) {
	t.Helper()
	for _, want := range exchanges {
		t.Run(want.name, func(t *testing.T) {
			before := s.served.Load()
			reply, body := s.send(t, want.request)
			if reply.StatusCode != want.status {
				t.Fatalf("got %d %s, want %d", reply.StatusCode, body, want.status)
			}
			if served := s.served.Load() > before; served != (want.status == http.StatusOK) {
				t.Errorf("reached the handler: %v", served)
			}
			for name := range reply.Header {
				if strings.HasPrefix(name, "Access-Control-") {
					t.Errorf("sent %s", name)
				}
			}
			if want.status == http.StatusOK {
				return
			}
			var refusal struct{ Error, Message string }
			code := map[int]string{403: "forbidden", 415: "unsupported_media_type"}[want.status]
			if json.Unmarshal(body, &refusal) != nil || refusal.Error != code || !strings.Contains(refusal.Message, want.mentions) {
				t.Errorf("got %s, want %s that mentions %q", body, code, want.mentions)
			}
			if strings.Contains(string(body), s.guard.Token()) {
				t.Error("the refusal holds the token")
			}
		})
	}
}

func (s *server) send(t *testing.T, request string) (*http.Response, []byte) {
	t.Helper()
	address := s.Listener.Addr().String()
	_, port, _ := net.SplitHostPort(address)
	if !strings.Contains(request, "Host:") {
		request += "|Host: " + address
	}
	request = strings.Replace(request, "|", " HTTP/1.1|", 1)
	request = strings.NewReplacer("|", "\r\n", "PORT", port, "TOKEN", s.guard.Token()).Replace(request)
	conn, err := net.Dial("tcp4", address)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	fmt.Fprint(conn, request+"\r\n\r\n")
	reply, err := http.ReadResponse(bufio.NewReader(conn), nil)
	if err != nil {
		t.Fatal(err)
	}
	defer reply.Body.Close()
	body, err := io.ReadAll(reply.Body)
	if err != nil {
		t.Fatal(err)
	}
	return reply, body
}

func TestPagesAreRefused(t *testing.T) {
	const page = "|Origin: https://page.example"
	serve(t, nil).check(t, []exchange{
		{"img, script or iframe", "GET /tabs", 403, "X-Espai"},
		{"link below an exempt path", "GET /health/../tabs", 403, "X-Espai"},
		{"link with credentials", "GET /tabs|Authorization: Basic YTpi", 403, "X-Espai"},
		{"form", "POST /tabs|Content-Type: text/plain" + page, 403, "Origin"},
		{"form in a sandboxed frame", "POST /tabs|Content-Type: text/plain|Origin: null", 403, "Origin"},
		{"form without its Origin", "POST /|Content-Type: text/plain", 403, "X-Espai"},
		{"preflight", "OPTIONS /tabs|Access-Control-Request-Headers: x-espai" + page, 403, "Origin"},
		{"fetch of an exempt path", "GET /health" + page, 403, "Origin"},
		{"WebSocket", "GET /|Connection: Upgrade|Upgrade: websocket" + page, 403, "Origin"},
		{"page on another local port", "GET /tabs|X-Espai: 1|Origin: http://127.0.0.1:3000", 403, "Origin"},
		{"another extension", "POST /tabs|X-Espai: 1|Origin: chrome-extension://abc", 403, "Origin"},
		{"page that has the token", "GET /tabs|Authorization: Bearer TOKEN" + page, 403, "Origin"},
		{"DNS rebinding", "GET /tabs|X-Espai: 1|Host: page.example:PORT", 403, "Host"},
		{"DNS rebinding of the guide", "GET /|Host: page.example:PORT", 403, "Host"},
		{"name that starts like ours", "GET /tabs|X-Espai: 1|Host: 127.0.0.1.page.example:PORT", 403, "Host"},
		{"name that ends like ours", "GET /tabs|X-Espai: 1|Host: page.localhost:PORT", 403, "Host"},
		{"another name for this machine", "GET /tabs|X-Espai: 1|Host: 0.0.0.0:PORT", 403, "Host"},
	})
}

func TestAgents(t *testing.T) {
	serve(t, nil).check(t, []exchange{
		{"guide", "GET /", 200, ""},
		{"health", "GET /health?x=1", 200, ""},
		{"header", "DELETE /tabs/1|x-espai: 1", 200, ""},
		{"localhost", "GET /tabs|X-Espai: 1|Host: LocalHost:PORT", 200, ""},
		{"token", "GET /tabs|Authorization: bearer TOKEN", 200, ""},
		{"JSON", "POST /tabs|X-Espai: 1|Content-Type: Application/JSON ; charset=utf-8", 200, ""},
		{"any type with the token", "POST /tabs|Authorization: Bearer TOKEN|Content-Type: text/plain", 200, ""},
		{"no port", "GET /tabs|X-Espai: 1|Host: localhost", 403, "Host"},
		{"wrong port", "GET /tabs|X-Espai: 1|Host: localhost:1PORT", 403, "Host"},
		{"empty Origin", "GET /tabs|X-Espai: 1|Origin:", 403, "Origin"},
		{"wrong token", "GET /tabs|Authorization: Bearer TOKENx", 403, "token"},
		{"empty token", "GET /tabs|Authorization: Bearer", 403, "token"},
		{"curl -d", "POST /tabs|X-Espai: 1|Content-Type: application/x-www-form-urlencoded", 415, "application/json"},
		{"no type", "POST /tabs|X-Espai: 1", 415, "application/json"},
		{"JSON as a parameter", "POST /tabs|X-Espai: 1|Content-Type: text/plain; application/json", 415, "application/json"},
		{"refused before the body comes", "POST /tabs|Content-Length: 100", 403, "X-Espai"},
	})
}

// afterSelfTest passes the self-test, then gives the same answer to every caller.
func afterSelfTest(same bool, err error) (*guard.Options, *atomic.Int32) {
	var calls atomic.Int32
	return &guard.Options{SameUser: func(_, _ netip.AddrPort) (bool, error) {
		if calls.Add(1) == 1 {
			return true, nil
		}
		return same, err
	}}, &calls
}

func TestCallersWhoNeedTheToken(t *testing.T) {
	another, _ := afterSelfTest(false, nil)
	unknown, _ := afterSelfTest(true, errors.New("no table"))
	broken := &guard.Options{SameUser: func(_, _ netip.AddrPort) (bool, error) { return true, errors.ErrUnsupported }}
	wrong := &guard.Options{SameUser: func(_, _ netip.AddrPort) (bool, error) { return false, nil }}
	for name, test := range map[string]struct {
		opts     *guard.Options
		everyone bool
		mentions string
	}{
		"another user":       {another, false, "another OS user"},
		"unknown user":       {unknown, false, "no table"},
		"self-test fails":    {broken, true, "cannot tell"},
		"self-test is wrong": {wrong, true, "cannot tell"},
	} {
		t.Run(name, func(t *testing.T) {
			s := serve(t, test.opts)
			if got := s.guard.TokenRequired(); got != test.everyone {
				t.Errorf("TokenRequired is %v", got)
			}
			s.check(t, []exchange{
				{"header", "GET /tabs|X-Espai: 1", 403, test.mentions},
				{"wrong token", "GET /tabs|X-Espai: 1|Authorization: Bearer x", 403, "Bearer TOKEN"},
				{"token", "GET /tabs|Authorization: Bearer TOKEN", 200, ""},
				{"guide", "GET /", 200, ""},
				{"health", "GET /health", 200, ""},
			})
		})
	}
}

func TestUserIsLookedUpOncePerConnection(t *testing.T) {
	opts, calls := afterSelfTest(true, nil)
	s := serve(t, opts)
	for range 2 {
		for range 3 {
			request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, s.URL+"/tabs", nil)
			request.Header.Set("X-Espai", "1")
			reply, err := s.Client().Do(request)
			if err != nil {
				t.Fatal(err)
			}
			reply.Body.Close()
		}
		s.Client().CloseIdleConnections()
	}
	if lookups := calls.Load() - 1; s.served.Load() != 6 || lookups != 2 {
		t.Errorf("served %d requests with %d look-ups, want 6 with 2", s.served.Load(), lookups)
	}
}
