package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"

	"github.com/spf13/cobra"

	"github.com/espai/espai"
	"github.com/espai/espai/httpapi/host"
	"github.com/espai/espai/httpapi/mcp"
	"github.com/espai/espai/registry"
)

func mcpCommand() *cobra.Command {
	options := &espai.LaunchOptions{Options: browserOptions(terminalLog())}
	var profile string
	cmd := &cobra.Command{
		Use:     "mcp [-- browser flags]",
		Short:   "Offer the browser to a model as MCP tools, over stdio",
		Long:    "Calls the running host. If there is none when a tool is first used, it launches a browser, which the flags are for and which ends with it.",
		Example: `  In a client's settings: {"mcpServers": {"espai": {"command": "/path/to/espai-host", "args": ["mcp"]}}}`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 && cmd.ArgsLenAtDash() != 0 {
				return errors.New("mcp takes no arguments; the browser's own flags go after --")
			}
			options.Flags = args
			return serveMCP(cmd.Context(), profile, options)
		},
	}
	addLaunchFlags(cmd, options)
	cmd.Flags().StringVar(&profile, "browser", os.Getenv("ESPAI_PROFILE"), "keep to the running browser with this profile `name` or port, as list shows them")
	return cmd
}

// mcpGuide names the program by its path, since an installed one is not on the PATH.
func mcpGuide() string {
	program, _ := os.Executable()
	return fmt.Sprintf("\n\n## MCP\n\nFor the same commands as tools over stdio, run `%s` with the argument `mcp`.", cmp.Or(program, "espai-host"))
}

func serveMCP(ctx context.Context, profile string, options *espai.LaunchOptions) error {
	var launched sync.WaitGroup
	defer launched.Wait()
	life, end := context.WithCancel(ctx)
	defer end()
	return mcp.Serve(ctx, os.Stdin, os.Stdout, &mcp.Options{
		Commands: apiOptions(options.Logger).Commands,
		Tools:    storedTools(ctx, options.Logger),
		Hosts:    listedHosts,
		Profile:  profile,
		Launch: func(ctx context.Context) error {
			b, err := espai.Launch(ctx, options)
			if err != nil {
				return err
			}
			outcome := make(chan error, 2)
			launched.Go(func() {
				outcome <- serve(life, b, &host.Options{
					Kind: registry.Launch, Logger: options.Logger, Ready: func(registry.Instance) { outcome <- nil },
				})
			})
			return <-outcome
		},
	})
}

func listedHosts(ctx context.Context) ([]mcp.Host, error) {
	instances, err := runningHosts(ctx)
	if stock := slices.DeleteFunc(slices.Clone(instances), registry.Instance.Custom); len(stock) > 0 {
		instances = stock
	}
	hosts := make([]mcp.Host, len(instances))
	for i, in := range instances {
		hosts[i] = mcp.Host{URL: in.URL(), Token: in.Token, Profile: in.Name()}
	}
	return hosts, err
}
