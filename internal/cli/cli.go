// Package cli is the command line, espai. It has no code for any one command: it asks the
// running host what a command takes, so a custom host's commands are there too.
package cli

import (
	"context"
	_ "embed" // for the skill
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/espai/espai/internal/catalog"
	"github.com/espai/espai/internal/version"
)

//go:embed SKILL.md
var skill string

// Env is the process that the command line runs in.
type Env struct {
	Getenv   func(string) string
	In       io.Reader
	Out, Err io.Writer
}

// failure is an error of the host's or the machine's. Any other is bad usage.
type failure struct{ error }

// Run runs one command line, without the program's name, and returns its exit status.
func Run(ctx context.Context, env Env, args []string) int {
	s := &shell{Env: env}
	root, err := s.tree(ctx, args)
	if err == nil {
		root.SetArgs(args)
		err = root.ExecuteContext(ctx)
	}
	if err == nil {
		return 0
	}
	fmt.Fprintln(env.Err, "espai:", err)
	if _, failed := errors.AsType[failure](err); failed {
		return 1
	}
	return 2
}

// shell is one run, and its common flags.
type shell struct {
	Env
	host *host

	browser string
	tab     int
	asJSON  bool
	output  string
}

func (s *shell) commonFlags(flags *pflag.FlagSet) {
	flags.IntVarP(&s.tab, "tab", "t", s.tab, "the tab's `id`; by default the last that this agent opened")
	flags.BoolVar(&s.asJSON, "json", s.asJSON, "print the HTTP reply as it is")
	flags.StringVarP(&s.output, "output", "o", s.output, "write the reply to this `file`; a picture or a PDF goes to a temporary one by default")
	flags.StringVar(&s.browser, "browser", s.browser, "which of several browsers, by its profile's `name`")
}

// tree returns the commands that this line may need. Asking for all would slow every call.
func (s *shell) tree(ctx context.Context, args []string) (*cobra.Command, error) {
	cobra.MousetrapHelpText = ""
	root := &cobra.Command{
		Use: "espai", Version: version.Number, SilenceUsage: true, SilenceErrors: true,
		Long: "Drives the user's browser. A target is a number from the outline, or a name. Every argument is also a flag.\n" +
			"To install, launch a browser or find a fault (doctor), use espai-host.",
	}
	root.SetIn(s.In)
	root.SetOut(s.Out)
	root.SetErr(s.Err)
	s.commonFlags(root.PersistentFlags())
	root.AddCommand(&cobra.Command{
		Use: "skill", Short: "Prints an agent skill, SKILL.md.", Args: cobra.NoArgs,
		Run: func(*cobra.Command, []string) { fmt.Fprint(s.Out, skill) },
	}, s.batchCommand())

	// The common flags may come first, and say which host to ask.
	early := pflag.NewFlagSet("", pflag.ContinueOnError)
	early.ParseErrorsAllowlist.UnknownFlags = true
	early.BoolP("help", "h", false, "")
	early.Bool("version", false, "")
	s.commonFlags(early)
	_ = early.Parse(args) // the command's own parse reports mistakes
	name := early.Arg(0)
	if slices.Contains([]string{"skill", "batch", "completion"}, name) || early.Changed("version") {
		return root, nil
	}
	if name == "help" || strings.HasPrefix(name, cobra.ShellCompRequestCmd) {
		name = ""
	}
	entries, err := s.describe(ctx, name)
	if err != nil && name != "" {
		return nil, err
	} else if err != nil {
		root.Long += "\n\nThe other commands are the host's, but " + err.Error()
	}
	for _, entry := range entries {
		if !root.ContainsGroup(entry.Group) && entry.Group != "" {
			root.AddGroup(&cobra.Group{ID: entry.Group, Title: entry.Group + ":"})
		}
		root.AddCommand(s.command(entry))
	}
	return root, nil
}

func (s *shell) command(entry catalog.Entry) *cobra.Command {
	p := newParser(entry)
	cmd := &cobra.Command{
		Use: p.usage(), GroupID: entry.Group, Short: entry.Summary, Long: strings.TrimSpace(entry.Summary + " " + entry.Help),
		Aliases: []string{strings.ReplaceAll(entry.Name, "_", "-")}[:min(strings.Count(entry.Name, "_"), 1)],
		RunE: func(cmd *cobra.Command, words []string) error {
			step, err := p.step(words)
			if err != nil {
				return err
			}
			return s.call(cmd.Context(), entry, step)
		},
	}
	p.addFlags(cmd.Flags())
	for name, schema := range entry.Args.Properties {
		if len(schema.Enum) > 0 {
			_ = cmd.RegisterFlagCompletionFunc(flagName(name), cobra.FixedCompletions(schema.Enum, cobra.ShellCompDirectiveNoFileComp)) // the flag was just added
		}
	}
	return cmd
}

func (s *shell) call(ctx context.Context, entry catalog.Entry, step step) (err error) {
	if step.Tab = s.tab; entry.NeedsTab && step.Tab == 0 {
		if step.Tab, err = s.host.lastTab(ctx); err != nil {
			return err
		}
	}
	reply, err := s.host.do(ctx, "/cmd", step)
	if err != nil {
		return err
	}
	if err := s.print(step, reply); err != nil {
		return failure{err}
	}
	return reply.err()
}
