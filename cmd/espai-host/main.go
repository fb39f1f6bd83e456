// Command espai-host gives any agent that can run curl a real browser.
//
// A browser starts it through the espai extension, and it then serves an HTTP API
// on loopback and lists itself in ~/espai.toml. Run it by hand to install that, or
// to launch a browser of its own: see espai-host --help. Under the name espai it is the command line.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/espai/espai/internal/cli"
	"github.com/espai/espai/internal/version"
)

func main() {
	if name := filepath.Base(os.Args[0]); strings.EqualFold(strings.TrimSuffix(name, filepath.Ext(name)), "espai") {
		os.Exit(cli.Run(context.Background(), cli.Env{Getenv: os.Getenv, In: os.Stdin, Out: os.Stdout, Err: os.Stderr}, os.Args[1:]))
	}
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "espai-host:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	// A browser passes the extension's origin, and on Windows --parent-window too.
	if len(args) > 0 && strings.HasPrefix(args[0], "chrome-extension://") {
		return serveNative(ctx)
	}
	cobra.MousetrapHelpText = ""
	root := &cobra.Command{
		Use:           "espai-host",
		Short:         "Gives any agent that can run curl a real browser",
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.AddCommand(installCommand(), uninstallCommand(), doctorCommand(), versionCommand())
	root.AddCommand(launchCommand(), attachCommand(), listCommand(), stopCommand(), mcpCommand(), fetchCommand(), searchCommand())
	root.AddCommand(slices.Concat(specCommands(), directoryCommands())...)
	root.SetArgs(args)
	return root.ExecuteContext(ctx)
}

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version",
		Args:  cobra.NoArgs,
		Run:   func(*cobra.Command, []string) { fmt.Println("espai-host", version.Number) },
	}
}
