package main

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/browser/proof/directory"
	"github.com/espai/espai/registry/settings"
)

func directoryCommands() []*cobra.Command {
	cmd := &cobra.Command{
		Use:   "directory",
		Short: "Keep, find and share specs and API maps",
		Long:  "The local tier is .unsurf/directory in this repository. A hosted one is set by [directory] in the settings. Only publish sends it anything.",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(saveEntryCommand(), listEntriesCommand(), getEntryCommand(), lookupCommand(), publishCommand(), serveDirectoryCommand())
	return []*cobra.Command{cmd}
}

func saveEntryCommand() *cobra.Command {
	return &cobra.Command{
		Use: "save FILE", Short: "Keep a spec or an API map, and print its id; - reads stdin", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			data, err := readInput(cmd, args[0])
			if err != nil {
				return err
			}
			entry, err := directory.Parse(data)
			if err != nil {
				return fmt.Errorf("%s: %w", args[0], err)
			}
			local, err := localTier()
			if err != nil {
				return err
			}
			replaced, err := local.Save(entry)
			return printStored(entry, replaced, err)
		},
	}
}

func printStored(entry *directory.Entry, replaced bool, err error) error {
	if err != nil {
		return err
	}
	if replaced {
		printNotes([]string{"it replaced an entry with the same id"})
	}
	_, err = fmt.Println(entry.ID)
	return err
}

func printNotes(notes []string) {
	for _, note := range notes {
		fmt.Fprintln(os.Stderr, note)
	}
}

func listEntriesCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "list [DOMAIN]", Short: "List the entries", Args: cobra.MaximumNArgs(1)}
	hosted := cmd.Flags().Bool("hosted", false, "those of the hosted tier")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		listing, err := listTier(cmd.Context(), *hosted, strings.Join(args, ""))
		if err != nil {
			return err
		}
		printNotes(listing.Notes)
		table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
		for _, e := range listing.Entries {
			// Quoted, since a stranger's text could drive the terminal.
			fmt.Fprintf(table, "%s\t%s\t%s\t%.200q\t%q\n", e.ID, e.Kind, e.Risk, e.URL, e.Description)
		}
		return table.Flush()
	}
	return cmd
}

func getEntryCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "get NAME", Short: "Print the spec or API map that has this id or name", Args: cobra.ExactArgs(1)}
	hosted := cmd.Flags().Bool("hosted", false, "from the hosted tier")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		entry, err := findEntry(cmd.Context(), *hosted, args[0])
		if err != nil {
			return err
		} else if entry.API != nil {
			return printJSON(cmd, entry.API)
		}
		return printJSON(cmd, entry.Spec)
	}
	return cmd
}

func publishCommand() *cobra.Command {
	return &cobra.Command{
		Use: "publish NAME", Short: "Send a saved entry to the hosted tier, where others can read it", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			hosted, err := neededHostedTier()
			if err != nil {
				return err
			}
			entry, err := findEntry(cmd.Context(), false, args[0])
			if err != nil {
				return err
			}
			replaced, err := hosted.Publish(cmd.Context(), entry)
			return printStored(entry, replaced, err)
		},
	}
}

func lookupCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "lookup URL [-- browser flags]", Short: "Print the specs for a page: local, else hosted, else scouted",
		Long: "Only scouting needs a browser: the running host's, or else one that it launches. Nothing is saved.",
		Args: oneBeforeDash("URL"),
	}
	api := cmd.Flags().Bool("api", false, "the map of the site's API, in place of specs")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		local, err := localTier()
		if err != nil {
			return err
		}
		hosted, err := hostedTier(&settings.File{Environ: os.Environ()})
		if err != nil {
			return err
		}
		q := directory.Query{URL: args[0], Kind: directory.Spec}
		if *api {
			q.Kind = directory.API
		}
		q.Scout = func(ctx context.Context) ([]*directory.Entry, error) { return scoutEntries(ctx, q, args[1:]) }
		found, err := directory.Directory{Local: local, Hosted: hosted}.Lookup(cmd.Context(), q)
		if err != nil {
			return err
		}
		return printJSON(cmd, found)
	}
	return cmd
}

func scoutEntries(ctx context.Context, q directory.Query, flags []string) (entries []*directory.Entry, err error) {
	err = inTab(ctx, q.URL, flags, func(tab *browser.Tab) (err error) {
		if q.Kind == directory.API {
			patience, cancel := context.WithTimeout(ctx, browser.DefaultPatience)
			defer cancel()
			_, _ = tab.Wait(patience, browser.Condition{NetworkIdle: true}) // a page that polls never is
		}
		entries, err = directory.Scout(ctx, tab, q.Kind)
		return err
	})
	return entries, err
}

func serveDirectoryCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "serve", Short: "Be a hosted tier", Args: cobra.NoArgs,
		Long: "Prints its address, and serves until interrupted. Anyone who reaches it can read it. Publishing needs the token " +
			"from [directory] in the settings, or ESPAI_DIRECTORY_TOKEN; with neither it is read-only.",
	}
	address := cmd.Flags().String("listen", "127.0.0.1:7337", "the `address` to serve on; a port of 0 is any")
	// Never the local tier, or saving would be publishing.
	dir := cmd.Flags().String("dir", "", "the `folder` of the entries, all of which it serves; by default hosted in the install folder")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		s, err := (&settings.File{Environ: os.Environ()}).Load().Directory()
		if err == nil && *dir == "" {
			*dir, err = settings.Dir()
			*dir = filepath.Join(*dir, "hosted")
		}
		if err != nil {
			return err
		}
		server, err := directory.NewServer(cmd.Context(), directory.Local{Dir: *dir},
			&directory.ServerOptions{Token: string(s.Token), Logger: slog.New(slog.NewTextHandler(os.Stderr, nil))})
		if err != nil {
			return err
		}
		listener, err := new(net.ListenConfig).Listen(cmd.Context(), "tcp", *address)
		if err != nil {
			return err
		}
		fmt.Println("http://" + listener.Addr().String())
		return server.Serve(cmd.Context(), listener)
	}
	return cmd
}
