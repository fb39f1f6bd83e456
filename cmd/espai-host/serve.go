package main

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"

	"github.com/espai/espai"
	"github.com/espai/espai/browser"
	"github.com/espai/espai/httpapi"
	"github.com/espai/espai/httpapi/cdpproxy"
	"github.com/espai/espai/httpapi/host"
	"github.com/espai/espai/internal/logfile"
	"github.com/espai/espai/registry"
	"github.com/espai/espai/registry/settings"
)

// serve serves b until it goes or ctx ends, and then closes it.
func serve(ctx context.Context, b *browser.Browser, options *host.Options) error {
	about := b.About()
	options.Browser, options.Origin, options.Until = about.Browser, about.Origin, b.Done()
	options.Host, options.Profile = about.Host, cmp.Or(about.Profile, options.Profile, string(options.Kind))
	options.Close = b.Close
	api := apiOptions(options.Logger)
	if health := api.Health; about.Profile == "" {
		api.Health = func() map[string]any {
			members := map[string]any{"profile": options.Profile}
			maps.Copy(members, health())
			return members
		}
	}
	routes := cdpproxy.Routes(b)
	maps.Copy(routes, api.Routes)
	api.Routes, api.Guide = routes, strings.TrimSpace(api.Guide+"\n\n"+cdpproxy.Guide+mcpGuide())
	handler := httpapi.New(b, api)
	// Making the schemas leaves megabytes of garbage, which an idle host would otherwise keep.
	debug.FreeOSMemory()
	return host.Serve(ctx, handler, options)
}

// serveNative is how a browser runs the host. Stdout is the browser's, so the log is a file beside the program.
func serveNative(ctx context.Context) error {
	log := slog.New(slog.NewTextHandler(os.Stderr, nil))
	if program, err := os.Executable(); err == nil {
		if file, err := logfile.New(filepath.Join(filepath.Dir(program), "espai.log")); err == nil {
			log = slog.New(slog.NewTextHandler(file, nil))
		}
	}
	b, err := espai.Native(ctx, &espai.NativeOptions{Options: browserOptions(log)})
	if err == nil {
		port, _ := (&settings.File{Environ: os.Environ()}).Load().Port() // a mistake is logged with the others, and any port will do
		err = serve(ctx, b, &host.Options{Kind: registry.Extension, Port: port, Logger: log})
	}
	if err != nil {
		log.Error("the host failed", "error", err)
	}
	return err
}

// terminalLog is the log of a host that was started by hand.
func terminalLog() *slog.Logger {
	return slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelWarn}))
}

func printAddress(in registry.Instance) { fmt.Println(in.URL()) }
