package host

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/registry"
)

const (
	stopPath    = "/host/stop"
	stopTimeout = 30 * time.Second
)

// Stoppable reports whether [Stop] ends hosts of this kind. One that a browser
// started is the browser's: the extension would only start another.
func Stoppable(kind registry.Kind) bool { return kind == registry.Launch || kind == registry.Attach }

// Stop asks a host to end, and returns once it has closed its browser or let go of it.
// It sends no signal, and only the host that made the entry's token obeys, so a pid
// or a port that is another program's by now comes to no harm.
func Stop(ctx context.Context, in registry.Instance) error {
	if !Stoppable(in.Kind) {
		return fault.Unsupported.Errorf("the host with pid %d was not started by launch or attach; quit its browser, or switch the extension off", in.PID)
	}
	ctx, cancel := context.WithTimeout(ctx, stopTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, in.URL()+stopPath, nil)
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+in.Token) // and no X-Espai, which any host would take
	response, err := new(http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		return fmt.Errorf("stop the host with pid %d: %w", in.PID, err)
	}
	defer response.Body.Close()
	if response.Header.Get(stoppedHeader) == "" {
		return fault.Gone.Errorf("port %d answered %d, so it is no longer that of the host with pid %d; nothing was stopped", in.Port, response.StatusCode, in.PID)
	}
	return nil
}

const stoppedHeader = "X-Espai-Stopped"

// stopper holds the connections of those who asked the host to stop, until it has.
type stopper struct {
	allowed bool
	asked   chan struct{}

	mu      sync.Mutex
	callers []net.Conn
}

func newStopper(kind registry.Kind) *stopper {
	return &stopper{allowed: Stoppable(kind), asked: make(chan struct{})}
}

func (s *stopper) wrap(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !s.allowed || r.Method != http.MethodPost || r.URL.Path != stopPath {
			next.ServeHTTP(w, r)
			return
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		// The reply has to outlive the server.
		conn, _, err := http.NewResponseController(w).Hijack()
		if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		if s.callers = append(s.callers, conn); len(s.callers) == 1 {
			close(s.asked)
		}
	})
}

func (s *stopper) answer() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, conn := range s.callers {
		_, _ = io.WriteString(conn, "HTTP/1.1 204 No Content\r\n"+stoppedHeader+": 1\r\nConnection: close\r\n\r\n") // it may have left
		_ = conn.Close()
	}
}
