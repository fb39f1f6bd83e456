package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/espai/espai"
	"github.com/espai/espai/browser"
	"github.com/espai/espai/browser/proof"
	"github.com/espai/espai/browser/proof/directory"
	"github.com/espai/espai/httpapi/specs"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/registry/settings"
)

// specOptions reads the settings as they are at each call.
func specOptions(file *settings.File) *specs.Options {
	return &specs.Options{
		Fetch:     webOptions(file).Fetch,
		Directory: directoryOptions(file),
		Model: func() (*proof.Model, error) {
			s, err := file.Load().Model()
			if s.Name == "" {
				return nil, err
			}
			return &proof.Model{BaseURL: s.BaseURL, APIKey: string(s.APIKey), Name: s.Name, Timeout: time.Duration(s.TimeoutMS) * time.Millisecond}, err
		},
	}
}

func specCommands() []*cobra.Command {
	return []*cobra.Command{scoutCommand(), runCommand(), healCommand()}
}

const whichBrowser = "It opens a tab in the background of the running host's browser. If no host runs it launches a browser, which the flags after -- are for."

func scoutCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "scout URL [-- browser flags]",
		Short: "Print a proof spec for a page",
		Long:  "Prints the spec of the page's largest form, and names its other specs on stderr. " + whichBrowser,
		Args:  oneBeforeDash("URL"),
	}
	task := cmd.Flags().String("task", "", "have the model of the settings write a spec that does this")
	name := cmd.Flags().String("name", "", "print the spec of this name")
	all := cmd.Flags().Bool("all", false, "print every spec, as a list")
	cmd.MarkFlagsMutuallyExclusive("task", "name", "all")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		options := &proof.ScoutOptions{Task: *task}
		if *task != "" {
			options.Model, err = specOptions(&settings.File{Environ: os.Environ()}).Model()
		}
		if err = cmp.Or(err, browser.CheckURL(args[0])); err != nil {
			return err
		}
		return inTab(cmd.Context(), args[0], args[1:], func(tab *browser.Tab) error {
			scouted, err := proof.Scout(cmd.Context(), tab, options)
			if err != nil {
				return err
			} else if *all {
				return printJSON(cmd, scouted.Specs)
			}
			return printSpec(cmd, scouted.Specs, *name)
		})
	}
	return cmd
}

func printSpec(cmd *cobra.Command, all []*proof.Spec, name string) error {
	var names []string
	for _, spec := range all {
		names = append(names, spec.Name)
	}
	i := slices.Index(names, cmp.Or(name, names[0]))
	if i < 0 {
		return fmt.Errorf("the page has no spec %q; it has %s", name, strings.Join(names, ", "))
	} else if name == "" && len(names) > 1 {
		fmt.Fprintln(cmd.ErrOrStderr(), "--name prints another:", strings.Join(names[1:], ", "))
	}
	return printJSON(cmd, all[i])
}

const whichSpec = "SPEC is a file, or else the name or id of a spec in the repository's directory. "

// specFlags adds the flags that run and heal share, and returns what reads them and the spec.
func specFlags(cmd *cobra.Command) func(name string) (*proof.Spec, *proof.Options, error) {
	arguments := cmd.Flags().String("args", "{}", "the arguments as a `JSON` object; @FILE or @- keeps a password off the command line")
	allow := cmd.Flags().StringArray("allow", nil, "an `origin` that the spec may use besides its target's; may be repeated")
	patience := cmd.Flags().Duration("patience", browser.DefaultPatience, "how long an element, or the assertions, may take to appear")
	return func(name string) (*proof.Spec, *proof.Options, error) {
		spec, err := findSpec(cmd.Context(), name)
		if err != nil {
			return nil, nil, err
		}
		options, err := specOptions(&settings.File{Environ: os.Environ()}).RunOptions()
		if err != nil {
			return nil, nil, err
		}
		options.Allow, options.Patience = *allow, *patience
		options.Args, err = readArguments(cmd, *arguments)
		return spec, options, err
	}
}

func findSpec(ctx context.Context, name string) (*proof.Spec, error) {
	spec, err := proof.ReadFile(name)
	if !errors.Is(err, fs.ErrNotExist) || strings.ContainsAny(name, `/\`) {
		return spec, err
	}
	entry, unsaved := findEntry(ctx, false, name)
	if unsaved != nil {
		return nil, fmt.Errorf("%w, and %w", err, unsaved)
	} else if entry.Spec == nil {
		return nil, fmt.Errorf("%s is an API map, not a spec", entry.ID)
	}
	return entry.Spec, nil
}

func runCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run SPEC [-- browser flags]",
		Short: "Run a proof spec and print its evidence; exits 0 only on a pass",
		Long:  whichSpec + whichBrowser,
		Args:  oneBeforeDash("SPEC"),
	}
	read := specFlags(cmd)
	confirm := cmd.Flags().Bool("confirm", false, "let a high-risk spec run, once")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		spec, options, err := read(args[0])
		if err != nil {
			return err
		}
		options.Confirm = *confirm
		if err := proof.Check(spec, options); err != nil {
			return err
		}
		return inTab(cmd.Context(), "", args[1:], func(tab *browser.Tab) error {
			evidence, err := proof.Run(cmd.Context(), tab, spec, options)
			if err == nil {
				err = printJSON(cmd, evidence)
			}
			if err == nil && evidence.Status != proof.Pass {
				err = fmt.Errorf("%s: %s", spec.Name, evidence.Status)
			}
			return err
		})
	}
	return cmd
}

func healCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "heal SPEC [-- browser flags]",
		Short: "Print a spec mended for a site that has changed; exits 1 if a step stays broken",
		Long:  "It stores nothing, and names the changes on stderr. " + whichSpec + whichBrowser,
		Args:  oneBeforeDash("SPEC"),
	}
	read := specFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		spec, options, err := read(args[0])
		if err != nil {
			return err
		}
		return inTab(cmd.Context(), "", args[1:], func(tab *browser.Tab) error {
			patch, err := proof.Heal(cmd.Context(), tab, spec, &proof.HealOptions{Options: *options})
			if err != nil {
				return err
			}
			for _, c := range patch.Changes {
				fmt.Fprintf(cmd.ErrOrStderr(), "%s: %s → %s: %s\n", c.Path, c.From, c.To, c.Why)
			}
			printNotes(patch.Notes)
			if err := printJSON(cmd, patch.Spec); err != nil || len(patch.Unresolved) == 0 {
				return err
			}
			return fmt.Errorf("unresolved: %s", strings.Join(patch.Unresolved, "; "))
		})
	}
	return cmd
}

func oneBeforeDash(what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if dash := cmd.ArgsLenAtDash(); dash != 1 && (dash >= 0 || len(args) != 1) {
			return fmt.Errorf("%s takes one %s; the browser's own flags go after --", cmd.Name(), what)
		}
		return nil
	}
}

// readInput reads a file, or stdin for "-", in UTF-8 or with a byte order mark.
func readInput(cmd *cobra.Command, path string) ([]byte, error) {
	in := cmd.InOrStdin()
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		in = file
	}
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(in, unicode.BOMOverride(transform.Nop)), directory.MaxBytes+1))
	if len(data) > directory.MaxBytes {
		return nil, fmt.Errorf("%s is over %d MiB", path, directory.MaxBytes>>20)
	}
	return data, err
}

func readArguments(cmd *cobra.Command, flag string) (args map[string]any, err error) {
	data := []byte(flag)
	if path, ok := strings.CutPrefix(flag, "@"); ok {
		data, err = readInput(cmd, path)
	}
	if err == nil && json.Unmarshal(data, &args) != nil {
		// The decoder's message would quote a part of a password.
		err = errors.New(`--args must be a JSON object, such as '{"query":"shoes"}'; if the shell takes the quotes away, use --args @FILE`)
	}
	return args, err
}

// inTab runs work in a new tab of the running host's browser, or else of one that it launches.
func inTab(ctx context.Context, url string, flags []string, work func(*browser.Tab) error) (err error) {
	options := browserOptions(terminalLog())
	profile := os.Getenv("ESPAI_PROFILE")
	b, err := espai.Connect(ctx, &espai.ConnectOptions{Options: options, Profile: profile})
	if errors.Is(err, fault.Ambiguous) {
		return fmt.Errorf("%w. Give the name in ESPAI_PROFILE", err)
	} else if errors.Is(err, fault.NotFound) && profile == "" {
		b, err = espai.Launch(ctx, &espai.LaunchOptions{Options: options, Flags: flags})
	}
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, b.Close()) }()
	tab, opened, err := b.OpenTab(ctx, url, nil)
	if tab != nil {
		defer func() { _ = tab.Close(context.WithoutCancel(ctx), &browser.CloseOptions{Force: true}) }() // its page may have closed it
	}
	if err != nil {
		return err
	} else if opened.Status >= http.StatusBadRequest {
		return fmt.Errorf("the page answered %d %s", opened.Status, http.StatusText(opened.Status))
	}
	return work(tab)
}

func printJSON(cmd *cobra.Command, value any) error {
	encoder := json.NewEncoder(cmd.OutOrStdout())
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}
