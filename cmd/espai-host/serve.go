package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/espai/espai"
	"github.com/espai/espai/browser"
	"github.com/espai/espai/httpapi"
	"github.com/espai/espai/httpapi/cdpproxy"
	"github.com/espai/espai/httpapi/host"
	"github.com/espai/espai/internal/logfile"
	"github.com/espai/espai/registry"
)

// serve serves b until it goes or ctx ends, and then closes it.
func serve(ctx context.Context, b *browser.Browser, options *host.Options) error {
	about := b.About()
	options.Browser, options.Origin, options.Until = about.Browser, about.Origin, b.Done()
	options.Close = b.Close
	api := apiOptions(options.Logger)
	routes := cdpproxy.Routes(b)
	maps.Copy(routes, api.Routes)
	api.Routes, api.Guide = routes, strings.TrimSpace(api.Guide+"\n\n"+cdpproxy.Guide)
	return host.Serve(ctx, httpapi.New(b, api), options)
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
		err = serve(ctx, b, &host.Options{Kind: registry.Extension, Logger: log})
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

func launchCommand() *cobra.Command {
	log := terminalLog()
	options := &espai.LaunchOptions{Options: browserOptions(log)}
	cmd := &cobra.Command{
		Use:   "launch [URL] [-- browser flags]",
		Short: "Start a browser of espai's own and serve it; needs no install",
		Long:  "Starts the browser that ESPAI_BROWSER names, or the first that is found, and serves it until interrupted. It prints the API's address.",
		RunE: func(cmd *cobra.Command, args []string) error {
			if dash := cmd.ArgsLenAtDash(); dash >= 0 {
				args, options.Flags = args[:dash], args[dash:]
			}
			if len(args) > 1 {
				return errors.New("launch takes one URL; the browser's own flags go after --")
			}
			b, err := espai.Launch(cmd.Context(), options)
			if err != nil {
				return err
			}
			if len(args) == 1 {
				if err := showFirst(cmd.Context(), b, args[0]); err != nil {
					return errors.Join(err, b.Close())
				}
			}
			return serve(cmd.Context(), b, &host.Options{Kind: registry.Launch, Logger: log, Ready: printAddress})
		},
	}
	cmd.Flags().BoolVar(&options.Headed, "headed", false, "show a window")
	cmd.Flags().StringVar(&options.Profile, "profile", "", "use and keep this user data `folder`, in place of a throwaway one")
	return cmd
}

// showFirst loads url in the tab that a new browser starts with.
func showFirst(ctx context.Context, b *browser.Browser, url string) error {
	tabs, err := b.Tabs(ctx)
	if err != nil || len(tabs) != 1 {
		_, _, err = b.OpenTab(ctx, url, &browser.OpenOptions{Active: true})
		return err
	}
	tab, err := b.Tab(ctx, tabs[0].ID)
	if err == nil {
		_, err = tab.Navigate(ctx, url)
	}
	return err
}
