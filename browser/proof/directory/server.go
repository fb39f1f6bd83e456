package directory

import (
	"cmp"
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/net/netutil"

	"github.com/espai/espai/internal/fault"
)

const (
	minToken       = 16
	pageEntries    = 500
	maxConnections = 128
)

// ServerOptions configure a [Server]. Nil means one that nobody can publish to.
type ServerOptions struct {
	// Token allows publishing, and has at least 16 characters. Reading needs none.
	Token string
	// The most that it holds. The defaults are 10,000 entries, 500 of one domain, and 64 MiB.
	MaxEntries, MaxPerDomain, MaxBytes int
	// Logger gets what is published, and what cannot be read or stored. Nil discards.
	Logger *slog.Logger
}

// Server is a hosted tier. It answers GET /d/, /d/{domain} and /d/catalog/{fingerprint}
// from memory, and stores what is sent to POST /d/catalog. It is safe for concurrent use.
type Server struct {
	store   Local
	options ServerOptions
	routes  *http.ServeMux

	mu   sync.Mutex
	held []held // by id; replaced, never changed
}

type held struct {
	id, domain, fingerprint string
	data                    []byte
}

func hold(e *Entry) held {
	data, _ := e.MarshalJSON() // it came from JSON
	return held{e.ID, e.Domain(), e.Fingerprint, data}
}

type receipt struct {
	ID       string `json:"id"`
	Replaced bool   `json:"replaced"`
}

type failure struct {
	Code    string `json:"error"`
	Message string `json:"message"`
}

// NewServer serves all that is in a folder, which it reads once.
func NewServer(ctx context.Context, store Local, options *ServerOptions) (*Server, error) {
	o := *cmp.Or(options, &ServerOptions{})
	o.MaxEntries, o.MaxPerDomain, o.MaxBytes = cmp.Or(o.MaxEntries, 10_000), cmp.Or(o.MaxPerDomain, 500), cmp.Or(o.MaxBytes, 64<<20)
	o.Logger = cmp.Or(o.Logger, slog.New(slog.DiscardHandler))
	if o.Token != "" && len(o.Token) < minToken {
		return nil, fault.BadValue.Errorf("the token needs at least %d characters", minToken)
	}
	listing, err := store.List(ctx, "")
	if err != nil {
		return nil, err
	}
	for _, note := range listing.Notes {
		o.Logger.Warn(note)
	}
	s := &Server{store: store, options: o, routes: http.NewServeMux()}
	for _, e := range listing.Entries {
		s.held = append(s.held, hold(e))
	}
	slices.SortFunc(s.held, func(a, b held) int { return cmp.Compare(a.id, b.id) })
	s.routes.HandleFunc("GET /d/{$}", s.list)
	s.routes.HandleFunc("GET /d/{domain}", s.list)
	s.routes.HandleFunc("GET /d/catalog/{fingerprint}", s.list)
	s.routes.HandleFunc("POST /d/catalog", s.publish)
	s.routes.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
		answer(w, http.StatusNotFound, failure{"not_found", "this is a directory of proof specs: GET /d/, GET /d/{domain}, GET /d/catalog/{fingerprint}, POST /d/catalog"})
	})
	return s, nil
}

// ServeHTTP implements http.Handler.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.routes.ServeHTTP(w, r) }

// Serve answers on a listener until ctx ends, with bounds on connections and their time.
// On loopback it answers only to a loopback name, so that no web page can read it by rebinding its own.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	own, _, _ := net.SplitHostPort(listener.Addr().String())
	server := &http.Server{
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if isLoopback(own) && !isLoopback((&url.URL{Host: r.Host}).Hostname()) {
				answer(w, http.StatusForbidden, failure{"forbidden", "on loopback, Host must be 127.0.0.1 or localhost"})
				return
			}
			s.ServeHTTP(w, r)
		}),
		ReadHeaderTimeout: 5 * time.Second, ReadTimeout: 30 * time.Second, WriteTimeout: time.Minute, IdleTimeout: 5 * time.Second,
		MaxHeaderBytes: 16 << 10, ErrorLog: slog.NewLogLogger(s.options.Logger.Handler(), slog.LevelWarn),
	}
	ended := make(chan error, 1)
	go func() { ended <- server.Serve(netutil.LimitListener(listener, maxConnections)) }()
	select {
	case err := <-ended:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
	defer cancel()
	_ = server.Shutdown(grace) // Close ends what is left
	err := server.Close()
	<-ended
	return err
}

func (s *Server) list(w http.ResponseWriter, r *http.Request) {
	domain, err := optionalDomain(r.PathValue("domain"))
	if err != nil {
		refuse(w, err)
		return
	}
	fingerprint, after := r.PathValue("fingerprint"), r.URL.Query().Get("after")
	s.mu.Lock()
	all := s.held
	s.mu.Unlock()
	p, size, last := page{Entries: []json.RawMessage{}}, 0, ""
	for _, h := range all {
		if h.id <= after || domain != "" && h.domain != domain || fingerprint != "" && h.fingerprint != fingerprint {
			continue
		}
		if len(p.Entries) == pageEntries || size > pageBytes {
			p.Next = last
			break
		}
		p.Entries, size, last = append(p.Entries, h.data), size+len(h.data), h.id
	}
	if fingerprint != "" && after == "" && len(p.Entries) == 0 {
		answer(w, http.StatusNotFound, failure{"not_found", "no entry has that fingerprint"})
		return
	}
	answer(w, http.StatusOK, p)
}

func (s *Server) publish(w http.ResponseWriter, r *http.Request) {
	given, wanted := sha256.Sum256([]byte(r.Header.Get("Authorization"))), sha256.Sum256([]byte("Bearer "+s.options.Token))
	if s.options.Token == "" {
		answer(w, http.StatusForbidden, failure{"forbidden", "this directory was started without a token, so it is read-only"})
		return
	} else if subtle.ConstantTimeCompare(given[:], wanted[:]) != 1 {
		w.Header().Set("WWW-Authenticate", "Bearer")
		answer(w, http.StatusUnauthorized, failure{"unauthorized", "publishing needs Authorization: Bearer TOKEN, with this directory's token"})
		return
	}
	data, err := io.ReadAll(io.LimitReader(r.Body, MaxBytes+1))
	var e *Entry
	if err == nil {
		e, err = Parse(data)
	}
	if err == nil {
		err = e.publishable()
	}
	if err != nil {
		refuse(w, err)
		return
	}
	replaced, err := s.add(e)
	switch {
	case errors.Is(err, fault.TooLarge):
		refuse(w, err)
	case err != nil:
		s.options.Logger.Error("storing an entry", "id", e.ID, "error", err)
		answer(w, http.StatusInternalServerError, failure{"internal", "the entry could not be stored: the server's log says why"})
	default:
		s.options.Logger.Info("published", "id", e.ID, "replaced", replaced)
		answer(w, http.StatusOK, receipt{e.ID, replaced})
	}
}

func (s *Server) add(e *Entry) (replaced bool, err error) {
	added := hold(e)
	s.mu.Lock()
	defer s.mu.Unlock()
	all := slices.Clone(s.held)
	i, replaced := slices.BinarySearchFunc(all, e.ID, func(h held, id string) int { return strings.Compare(h.id, id) })
	if replaced {
		all[i] = added
	} else {
		all = slices.Insert(all, i, added)
	}
	size, ofDomain := 0, 0
	for _, h := range all {
		if size += len(h.data); h.domain == added.domain {
			ofDomain++
		}
	}
	if o := s.options; len(all) > o.MaxEntries || ofDomain > o.MaxPerDomain || size > o.MaxBytes {
		return false, fault.TooLarge.Errorf("the directory is full: it holds %d entries, %d of one domain, in %d bytes", o.MaxEntries, o.MaxPerDomain, o.MaxBytes)
	}
	if _, err := s.store.Save(e); err != nil {
		return false, err
	}
	s.held = all
	return replaced, nil
}

func refuse(w http.ResponseWriter, err error) {
	kind, status := fault.BadRequest, http.StatusBadRequest
	if errors.Is(err, fault.TooLarge) {
		kind, status = fault.TooLarge, http.StatusRequestEntityTooLarge
	}
	answer(w, status, failure{string(kind), err.Error()})
}

func answer(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.WriteHeader(status)
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(body) // a caller that has left needs no reply
}
