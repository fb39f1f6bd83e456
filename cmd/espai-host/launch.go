package main

import (
	"context"
	"errors"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/espai/espai"
	"github.com/espai/espai/browser"
	"github.com/espai/espai/httpapi/host"
	"github.com/espai/espai/registry"
)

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
			listing := &host.Options{Kind: registry.Launch, Logger: log, Ready: printAddress}
			if options.Profile != "" {
				listing.Profile = filepath.Base(options.Profile)
			}
			return serve(cmd.Context(), b, listing)
		},
	}
	addLaunchFlags(cmd, options)
	return cmd
}

func addLaunchFlags(cmd *cobra.Command, options *espai.LaunchOptions) {
	cmd.Flags().BoolVar(&options.Headed, "headed", false, "show the launched browser's window")
	cmd.Flags().StringVar(&options.Downloads, "downloads", "", "save the launched browser's downloads in this `folder`, in place of a new temporary one")
	cmd.Flags().StringVar(&options.Profile, "profile", "", "launch on this user data `folder` and keep it, in place of a throwaway one")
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
