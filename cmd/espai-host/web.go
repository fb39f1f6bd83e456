package main

import (
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/espai/espai/httpapi/web"
	"github.com/espai/espai/httpapi/web/fetch"
	"github.com/espai/espai/httpapi/web/search"
	"github.com/espai/espai/registry/settings"
)

// webOptions makes the clients from the settings as they are at each call.
func webOptions(file *settings.File) *web.Options {
	return &web.Options{
		Fetch: func() (*fetch.Client, error) {
			s, err := file.Load().Fetch()
			return &fetch.Client{MaxBytes: s.MaxBytes, Timeout: time.Duration(s.TimeoutMS) * time.Millisecond, PublicOnly: s.PublicOnly, Allow: allowSite(file)}, err
		},
		Search: func() (*search.Client, error) {
			s, err := file.Load().Search()
			return &search.Client{
				Default: search.Provider(s.Provider), Timeout: time.Duration(s.TimeoutMS) * time.Millisecond,
				Native:     search.NativeOptions{Enabled: s.Native.Enabled, APIKey: string(s.Native.APIKey), Model: s.Native.Model, BaseURL: s.Native.BaseURL},
				Brave:      search.BraveOptions{APIKey: string(s.Brave.APIKey), BaseURL: s.Brave.BaseURL},
				DuckDuckGo: search.DuckDuckGoOptions(s.DuckDuckGo),
			}, err
		},
	}
}

func fetchCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "fetch URL",
		Short: "Print a URL as Markdown; needs no browser",
		Long:  "Prints all of a web page's main content, or of a text or JSON body. The status, the type and the final URL go to stderr.",
		Args:  cobra.ExactArgs(1),
	}
	format := cmd.Flags().String("format", "markdown", "markdown or html")
	whole := cmd.Flags().Bool("whole", false, "keep the menus and all else around an article")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		text, err := runWebRow(cmd, map[string]any{"url": args[0], "format": *format, "whole": *whole})
		if err == nil {
			status, body, _ := strings.Cut(text, "\n\n")
			fmt.Fprintln(cmd.ErrOrStderr(), status)
			_, err = fmt.Fprint(cmd.OutOrStdout(), body)
		}
		return err
	}
	return cmd
}

func searchCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "search WORD...", Short: "Search the web; needs no browser", Args: cobra.MinimumNArgs(1)}
	provider := cmd.Flags().String("provider", "", "auto, native, brave or duckduckgo; by default as the settings say")
	results := cmd.Flags().Int("max-results", search.DefaultResults, "how many, at most 50")
	cmd.RunE = func(cmd *cobra.Command, words []string) error {
		args := map[string]any{"query": strings.Join(words, " "), "max_results": float64(*results)}
		if *provider != "" {
			args["provider"] = *provider
		}
		text, err := runWebRow(cmd, args)
		if err == nil {
			_, err = fmt.Fprint(cmd.OutOrStdout(), text)
		}
		return err
	}
	return cmd
}

// runWebRow runs the row that has cmd's name. It lifts the budget, since no process stays to continue a text.
func runWebRow(cmd *cobra.Command, args map[string]any) (string, error) {
	row, err := web.Commands(webOptions(&settings.File{Environ: os.Environ()})).Lookup(cmd.Name())
	if err != nil {
		return "", err
	}
	args["max"] = 0.0
	call, err := row.Prepare(args)
	if err != nil {
		return "", err
	}
	result, err := call.Run(cmd.Context(), nil, 0)
	text, _ := result.(string)
	return text, err
}
