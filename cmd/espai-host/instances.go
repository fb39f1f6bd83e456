package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/espai/espai/httpapi/host"
	"github.com/espai/espai/internal/wire/launcher"
	"github.com/espai/espai/registry"
)

func listCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "list",
		Short: "Show the running hosts, and the browsers that launch can start",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			hosts, err := runningHosts(cmd.Context())
			if err != nil {
				return err
			}
			fmt.Println(hostTable(hosts))
			listBrowsers()
			return nil
		},
	}
}

func runningHosts(ctx context.Context) ([]registry.Instance, error) {
	file, err := registry.Default()
	if err != nil {
		return nil, err
	}
	return file.List(ctx)
}

func hostTable(hosts []registry.Instance) string {
	if len(hosts) == 0 {
		return "No host is running.\n"
	}
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "PID\tKIND\tADDRESS\tSTARTED\tPROFILE\tBROWSER")
	for _, in := range hosts {
		// A remote browser chooses its own name, and this goes to a terminal.
		plain := func(name string) string { return strings.Trim(strconv.Quote(cmp.Or(name, "-")), `"`) }
		fmt.Fprintf(table, "%d\t%s\t%s\t%s\t%s\t%s\n", in.PID, cmp.Or(in.Kind, "-"), in.URL(),
			time.Unix(in.StartedAt, 0).Format(time.DateTime), plain(in.Profile), plain(in.Browser))
	}
	_ = table.Flush() // into a string
	return text.String()
}

func listBrowsers() {
	chosen, err := launcher.Find()
	if err != nil {
		fmt.Printf("Browsers: %v\n", err)
	} else {
		fmt.Printf("Browsers:\n  %s (launch starts this one)\n", chosen)
	}
	for _, path := range launcher.Installed() {
		if path != chosen {
			fmt.Printf("  %s\n", path)
		}
	}
}

func stopCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "stop [PID]",
		Short: "End a host that launch or attach started",
		Long:  "Ends the host with this pid, or the only one that launch or attach started. A launched browser exits; an attached one stays open.",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			hosts, err := runningHosts(cmd.Context())
			if err != nil {
				return err
			}
			in, err := hostToStop(hosts, args)
			if err != nil {
				return err
			}
			if err := host.Stop(cmd.Context(), in); err != nil {
				return err
			}
			fmt.Printf("Stopped %d at %s.\n", in.PID, in.URL())
			return nil
		},
	}
}

func hostToStop(hosts []registry.Instance, args []string) (in registry.Instance, err error) {
	hosts = slices.DeleteFunc(hosts, func(in registry.Instance) bool {
		if len(args) == 0 {
			return !host.Stoppable(in.Kind)
		}
		return strconv.Itoa(in.PID) != args[0]
	})
	switch {
	case len(hosts) == 1:
		return hosts[0], nil
	case len(hosts) > 1:
		return in, fmt.Errorf("several hosts could be meant; name one by its pid:\n%s", strings.TrimSpace(hostTable(hosts)))
	case len(args) == 0:
		return in, errors.New("no host that launch or attach started is running")
	}
	return in, fmt.Errorf("no running host has the pid %q; espai-host list shows those there are", args[0])
}
