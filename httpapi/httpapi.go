// Package httpapi serves a table of commands over HTTP, for any agent that can run curl.
//
// Each command has its route, a line in the guide at GET /, and a page at
// GET /help/NAME. POST /cmd and POST /batch run commands by name, and
// GET /openapi.json describes them. The handler checks nothing about its callers:
// serve it with package host, or wrap it in a guard.
package httpapi

import (
	"cmp"
	"log/slog"
	"net/http"
	"os"
	"strings"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/httpapi/command"
	"github.com/espai/espai/internal/version"
)

// Options configure a Handler. Nil means the core commands.
type Options struct {
	// Commands are what the handler offers. Nil means [command.Core].
	Commands command.Table
	// Routes are more handlers, by method and path, such as "GET /json/version".
	Routes map[string]http.Handler
	// Guide is Markdown that the guide gives after the commands, to tell of Routes.
	Guide string
	// Health adds members to the reply of GET /health, which anyone on the machine may read.
	Health func() map[string]any
	// Logger gets unexpected errors, and never an argument. Nil discards them, but a panic then goes to [slog.Default].
	Logger *slog.Logger
}

// Handler is the HTTP API of one browser.
type Handler struct {
	browser  *browser.Browser
	commands command.Table
	health   func() map[string]any
	guide    string
	log      *slog.Logger
	panics   *slog.Logger
	mux      *http.ServeMux
	routes   map[string]map[string]http.Handler // by path, then method
}

// New returns the API for b. It panics if two commands have one route.
func New(b *browser.Browser, options *Options) *Handler {
	opts := cmp.Or(options, &Options{})
	h := &Handler{
		browser: b, commands: opts.Commands, health: opts.Health, guide: opts.Guide,
		log: cmp.Or(opts.Logger, slog.New(slog.DiscardHandler)), panics: cmp.Or(opts.Logger, slog.Default()),
		mux: http.NewServeMux(), routes: map[string]map[string]http.Handler{},
	}
	if h.commands == nil {
		h.commands = command.Core()
	}
	h.mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) { h.notFound(w, r, "") })
	h.route("GET /{$}", http.HandlerFunc(h.serveGuide))
	h.route("GET /help", http.HandlerFunc(h.serveGuide))
	h.route("GET /help/{name}", http.HandlerFunc(h.serveHelp))
	h.route("GET /commands", http.HandlerFunc(h.serveCommands))
	h.route("GET /commands/{name}", http.HandlerFunc(h.serveCommands))
	h.route("GET /health", http.HandlerFunc(h.serveHealth))
	h.route("GET /openapi.json", http.HandlerFunc(h.serveOpenAPI))
	h.route("POST /cmd", h.withBody(h.serveCmd))
	h.route("POST /batch", h.withBody(h.serveBatch))
	for _, c := range h.commands {
		h.route(c.Route, h.commandHandler(c))
		if route := c.SaveRoute(); route != "" {
			h.route(route, h.commandHandler(c))
		}
	}
	for route, handler := range opts.Routes {
		h.route(route, handler)
	}
	return h
}

// ServeHTTP implements http.Handler.
func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// A reply may be a page's own bytes. No browser is to run or keep them.
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Content-Security-Policy", "sandbox")
	w.Header().Set("Cache-Control", "no-store")
	if strings.Contains(r.URL.Path, "//") {
		h.notFound(w, r, "") // an empty tab id, most likely, which the mux would redirect past
		return
	}
	ctx, err := browser.WithAgent(r.Context(), r.Header.Get("X-Espai-Agent"))
	if err != nil {
		h.fail(w, r, err)
		return
	}
	h.mux.ServeHTTP(w, r.WithContext(ctx))
}

// ShowPort tells the user, in the extension's popup, the port on which the API is served. host.Serve calls it.
func (h *Handler) ShowPort(port int) { h.browser.ShowPort(port) }

func (h *Handler) serveHealth(w http.ResponseWriter, r *http.Request) {
	var more map[string]any
	if h.health != nil {
		more = h.health()
	}
	h.reply(w, r, struct {
		Espai   bool   `json:"espai"`
		Version string `json:"version"`
		PID     int    `json:"pid"`
		Paused  bool   `json:"paused"`
		transport.About
		More map[string]any `json:",inline"`
	}{true, version.Number, os.Getpid(), h.browser.Paused(), h.browser.About(), more})
}
