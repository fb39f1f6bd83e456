// Package guard keeps web pages and other OS users away from an HTTP server on 127.0.0.1.
//
// A request is refused, before its body is read, if
//
//   - its Host is not 127.0.0.1 or localhost with the server's port (403);
//   - it has an Origin (403);
//   - it has neither an X-Espai header nor "Authorization: Bearer TOKEN" (403);
//   - it comes from another OS user, without the token (403);
//   - it is a POST without the token, and is not application/json (415).
//
// GET / and GET /health need only pass the first two checks, so serve nothing private there.
// A refusal's body is {"error":CODE,"message":"…"}. No CORS header is ever sent.
//
// Other processes of the same user are let in: they could read the token anyway.
package guard

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"strings"

	"github.com/espai/espai/internal/status"
)

const howToSendToken = "Send the header 'Authorization: Bearer TOKEN', " +
	"with this host's token from ~/espai.toml of the user who runs it."

// Options configure a Guard. The zero value is right for most hosts.
type Options struct {
	// SameUser replaces the system's look-up of whether the client's end of a
	// TCP connection belongs to the OS user that runs this process.
	SameUser func(client, server netip.AddrPort) (bool, error)
	// Logger is told why the look-up does not work, if so. Nil discards.
	Logger *slog.Logger
}

// Guard checks requests. It is safe for concurrent use.
type Guard struct {
	token    string
	sameUser lookup        // nil if it does not work here
	lookups  chan struct{} // holds one for each look-up under way
}

// New returns a guard with a fresh token. It tries the look-up of the caller's
// OS user on a connection to itself; if that fails, every caller needs the token.
// opts may be nil.
func New(ctx context.Context, opts *Options) *Guard {
	opts = cmp.Or(opts, &Options{})
	g := &Guard{token: rand.Text(), sameUser: opts.SameUser, lookups: make(chan struct{}, maxLookups)}
	if g.sameUser == nil {
		g.sameUser = sameUser
	}
	if err := g.sameUser.selfTest(ctx); err != nil {
		g.sameUser = nil
		if opts.Logger != nil {
			opts.Logger.WarnContext(ctx, "cannot tell a caller's OS user, so every caller needs the token", "error", err)
		}
	}
	return g
}

// Token returns the secret that admits a caller of any OS user.
func (g *Guard) Token() string { return g.token }

// TokenRequired reports whether callers of this OS user need the token too.
func (g *Guard) TokenRequired() bool { return g.sameUser == nil }

// Wrap returns a handler that passes to next only the requests that the guard admits.
// An [http.Server] must serve it over TCP: the checks need the connection's addresses.
func (g *Guard) Wrap(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// A page can load the exempt paths; it must not get them run as script.
		w.Header().Set("X-Content-Type-Options", "nosniff")
		if refused := g.check(r); refused != nil {
			w.Header().Set("Connection", "close") // or the server would wait for the body before replying
			status.Write(w, refused)
			return
		}
		next.ServeHTTP(w, r)
	})
}

func (g *Guard) check(r *http.Request) error {
	server, ok := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	switch {
	case !ok:
		return forbidden("The request did not come over TCP. Serve this handler on 127.0.0.1.")
	case !namesLoopback(r.Host, server.Port):
		return forbidden("The Host header must be 127.0.0.1:%d or localhost:%[1]d. Call one of those.", server.Port)
	case has(r, "Origin"):
		return forbidden("The request has an Origin header, as those of web pages do. Send it without one.")
	case exempt(r), g.hasToken(r):
		return nil
	case g.TokenRequired():
		return forbidden("This host cannot tell which OS user is calling, so X-Espai is not enough. %s", howToSendToken)
	case !has(r, "X-Espai") && has(r, "Authorization"):
		return forbidden("The Authorization header lacks this host's token, and there is no X-Espai header. %s", howToSendToken)
	case !has(r, "X-Espai"):
		return forbidden("The X-Espai header is missing. Add -H 'X-Espai: 1' to every call; GET / is the guide.")
	}
	switch same, err := g.fromSameUser(r, server); {
	case err != nil:
		return forbidden("The caller's OS user is unknown (%v). %s", err, howToSendToken)
	case !same:
		return forbidden("The request comes from another OS user. %s", howToSendToken)
	case r.Method == http.MethodPost && !isJSON(r.Header.Get("Content-Type")):
		return status.NotJSON.Errorf("A POST must be JSON. Add -H 'Content-Type: application/json'. Nothing was done.")
	}
	return nil
}

func (g *Guard) hasToken(r *http.Request) bool {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	return strings.EqualFold(scheme, "Bearer") &&
		subtle.ConstantTimeCompare([]byte(strings.TrimSpace(token)), []byte(g.token)) == 1
}

func has(r *http.Request, header string) bool { return len(r.Header.Values(header)) > 0 }

func exempt(r *http.Request) bool {
	return r.Method == http.MethodGet && (r.URL.Path == "/" || r.URL.Path == "/health")
}

func namesLoopback(host string, port int) bool {
	name, ok := strings.CutSuffix(host, fmt.Sprintf(":%d", port))
	return ok && (name == "127.0.0.1" || strings.EqualFold(name, "localhost"))
}

func isJSON(contentType string) bool {
	mediaType, _, _ := strings.Cut(contentType, ";")
	return strings.EqualFold(strings.TrimSpace(mediaType), "application/json")
}

func forbidden(format string, args ...any) error {
	return status.Forbidden.Errorf(format+" Nothing was done.", args...)
}
