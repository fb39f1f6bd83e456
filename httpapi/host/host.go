// Package host does what every espai host does with its handler: it serves it
// on 127.0.0.1 behind the guard, and lists it in the registry for as long as it runs.
package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"os"
	"time"

	"github.com/espai/espai/httpapi/guard"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/registry"
)

// gracePeriod is short because a browser kills its native host about 2 s after closing the port.
const gracePeriod = time.Second

// Options configure [Serve]. All are optional.
type Options struct {
	// Kind, Browser, Origin, Host and Profile go into the host's entry: see [registry.Instance].
	Kind    registry.Kind
	Browser string
	Origin  string
	Host    string
	Profile string
	// Port is the one to listen on. If it is 0 or taken, the system picks one.
	Port int
	// Registry is where the host lists itself, ~/espai.toml by default.
	Registry registry.File
	// Until stops the host when it is closed, as the end of the context does. Pass a browser's Done.
	Until <-chan struct{}
	// Ready is called with the entry once the host is listed and serving.
	Ready func(registry.Instance)
	// Close, such as a browser's, is called as Serve returns, and before [Stop] does.
	Close func() error
	// Logger gets the start, the stop and the server's errors, never the token. Nil discards.
	Logger *slog.Logger
}

// Serve serves handler on 127.0.0.1, until ctx ends. Then it
// removes the entry, cancels the contexts of the requests in flight, gives them a
// second to reply, and returns nil. opts may be nil. A host of the kind Launch or
// Attach also ends when [Stop] asks it to. A handler with a method ShowPort(int), as
// httpapi's has, is told the port.
//
// A request has 10 s for its header, of at most 64 KiB, and a minute in all to
// arrive. A handler may stream for as long as it likes, but a client that leaves a part
// of the reply unread for 30 s is disconnected. At most 512 connections are served at once.
func Serve(ctx context.Context, handler http.Handler, opts *Options) (err error) {
	opts = cmp.Or(opts, &Options{})
	logger := cmp.Or(opts.Logger, slog.New(slog.DiscardHandler))
	stopper := newStopper(opts.Kind)
	defer func() {
		if opts.Close != nil {
			err = errors.Join(err, opts.Close())
		}
		stopper.answer()
	}()
	file := opts.Registry
	if file == "" {
		if file, err = registry.Default(); err != nil {
			return err
		}
	}
	// Requests and the registry's clean-up outlive ctx.
	lasting := context.WithoutCancel(ctx)
	requests, cancelRequests := context.WithCancelCause(lasting)
	defer cancelRequests(nil)

	listener, err := new(net.ListenConfig).Listen(lasting, "tcp4", fmt.Sprint("127.0.0.1:", opts.Port))
	if err != nil && opts.Port != 0 { // as by the host of another profile
		logger.WarnContext(ctx, "cannot have the port that was asked for, and takes another", "error", err)
		listener, err = new(net.ListenConfig).Listen(lasting, "tcp4", "127.0.0.1:0")
	}
	if err != nil {
		return fmt.Errorf("start the host: %w", err)
	}
	gate := guard.New(lasting, &guard.Options{Logger: logger})
	entry := registry.Instance{
		PID:           os.Getpid(),
		Port:          int(netip.MustParseAddrPort(listener.Addr().String()).Port()),
		StartedAt:     time.Now().Unix(),
		Origin:        opts.Origin,
		Kind:          opts.Kind,
		Browser:       opts.Browser,
		Host:          opts.Host,
		Profile:       opts.Profile,
		Token:         gate.Token(),
		TokenRequired: gate.TokenRequired(),
	}
	if err := file.Register(ctx, entry); err != nil {
		return errors.Join(err, listener.Close())
	}

	server := newServer(requests, gate.Wrap(stopper.wrap(handler)), logger)
	stopped := make(chan error, 1)
	running, stop := context.WithCancel(ctx)
	go func() {
		defer stop()
		stopped <- server.Serve(&limitedListener{Listener: listener})
	}()
	logger.InfoContext(ctx, "serving", "url", entry.URL(), "pid", entry.PID, "kind", entry.Kind)
	if api, ok := handler.(interface{ ShowPort(port int) }); ok {
		api.ShowPort(entry.Port)
	}
	if opts.Ready != nil {
		opts.Ready(entry)
	}
	select {
	case <-running.Done():
	case <-opts.Until:
	case <-stopper.asked:
	}

	// In this order, so that the registry never names a closed port.
	err = file.Remove(lasting, entry)
	cancelRequests(fault.BrowserGone.Errorf("The host is stopping. Read %s again for the port of another.", file))
	shutDown(lasting, server)
	if cause := <-stopped; !errors.Is(cause, http.ErrServerClosed) {
		err = errors.Join(fmt.Errorf("serve %s: %w", entry.URL(), cause), err)
	}
	logger.InfoContext(lasting, "stopped", "url", entry.URL(), "pid", entry.PID)
	return err
}

func newServer(requests context.Context, handler http.Handler, logger *slog.Logger) *http.Server {
	return &http.Server{
		Handler:                      refuseExcess(handler),
		BaseContext:                  func(net.Listener) context.Context { return requests },
		ConnContext:                  connContext,
		ConnState:                    exemptHijacked,
		DisableGeneralOptionsHandler: true, // or "OPTIONS *" would go round the guard
		ReadHeaderTimeout:            10 * time.Second,
		ReadTimeout:                  time.Minute,
		IdleTimeout:                  2 * time.Minute,
		MaxHeaderBytes:               64 << 10,
		ErrorLog:                     slog.NewLogLogger(logger.Handler(), slog.LevelError),
	}
}

func shutDown(ctx context.Context, server *http.Server) {
	ctx, cancel := context.WithTimeout(ctx, gracePeriod)
	defer cancel()
	if server.Shutdown(ctx) != nil {
		_ = server.Close()
	}
}
