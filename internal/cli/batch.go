package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/google/shlex"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/espai/espai/internal/catalog"
)

// maxBody is the most that the host takes in a body.
const maxBody = 16 << 20

// readText reads what goes into a body.
func readText(r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), maxBody+1))
	if err != nil {
		return nil, failure{err}
	} else if len(data) > maxBody {
		return nil, fmt.Errorf("the input is over %d MiB", maxBody>>20)
	}
	return data, nil
}

func (s *shell) batchCommand() *cobra.Command {
	return &cobra.Command{
		Use: "batch", Short: "Runs the commands on stdin, one a line, and stops at the first error.", Args: cobra.NoArgs,
		Long: "Runs up to 100 commands from stdin, written as after `espai` with a POSIX shell's quotes. All are checked first.\n" +
			"An open or a --tab sets the tab for the rest. A JSON list, as POST /batch takes, works too.",
		RunE: func(cmd *cobra.Command, _ []string) error { return s.batch(cmd.Context()) },
	}
}

func (s *shell) batch(ctx context.Context) error {
	data, err := readText(s.In)
	if err != nil {
		return err
	}
	steps, err := s.steps(ctx, strings.TrimSpace(string(data)))
	if err != nil {
		return err
	}
	reply, err := s.host.do(ctx, "/batch", steps)
	if err != nil {
		return err
	}
	var batch struct{ Results []json.RawMessage }
	if s.asJSON || s.output != "" || json.Unmarshal(reply.body, &batch) != nil {
		err = s.print(step{}, reply)
	}
	for i := 0; i < len(batch.Results) && err == nil; i++ {
		err = s.printResult(steps[i], batch.Results[i])
	}
	if err != nil {
		return failure{err}
	}
	return reply.err()
}

func (s *shell) printResult(sent step, result json.RawMessage) error {
	var file struct {
		Type  string
		Data  []byte
		Scale json.Number
	}
	if json.Unmarshal(result, &file) == nil && strings.Contains(file.Type, "/") && file.Data != nil {
		return s.save(file.Type, file.Data, file.Scale.String())
	}
	text := scalar(result)
	if result[0] != '"' {
		text = string(plain(sent, result))
	}
	_, err := fmt.Fprintln(s.Out, strings.TrimSuffix(text, "\n"))
	return err
}

// steps reads a batch, and gives the first step that needs a tab the default one.
func (s *shell) steps(ctx context.Context, text string) (steps []step, err error) {
	entries, err := s.describe(ctx, "")
	if err != nil {
		return nil, err
	}
	table := map[string]catalog.Entry{}
	for _, entry := range entries {
		table[entry.Name] = entry
	}
	if strings.HasPrefix(text, "[") {
		decoder := json.NewDecoder(strings.NewReader(text))
		decoder.UseNumber()
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(&steps); err != nil {
			return nil, fmt.Errorf("the list is no batch: %w", err)
		}
	} else if steps, err = stepsOfLines(table, text); err != nil {
		return nil, err
	}
	for i, next := range steps {
		if next.Tab != 0 || next.Command == "open" {
			break
		}
		if table[next.Command].NeedsTab {
			if steps[i].Tab = s.tab; s.tab == 0 {
				steps[i].Tab, err = s.host.lastTab(ctx)
			}
			break
		}
	}
	return steps, err
}

func stepsOfLines(table map[string]catalog.Entry, text string) ([]step, error) {
	steps := []step{}
	for i, line := range strings.Split(text, "\n") {
		words, err := shlex.Split(line)
		if len(words) > 0 && words[0] == "espai" {
			words = words[1:]
		}
		if err == nil && len(words) > 0 {
			var next step
			next, err = stepOfWords(table, words)
			steps = append(steps, next)
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: %w; nothing was run", i+1, err)
		}
	}
	return steps, nil
}

func stepOfWords(table map[string]catalog.Entry, words []string) (step, error) {
	entry, known := table[strings.ReplaceAll(words[0], "-", "_")]
	if !known {
		return step{Command: words[0]}, nil // the host names the nearest
	}
	p, flags := newParser(entry), pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	tab := flags.IntP("tab", "t", 0, "")
	p.addFlags(flags)
	if err := flags.Parse(words[1:]); err != nil {
		return step{}, err
	}
	next, err := p.step(flags.Args())
	next.Tab = *tab
	return next, err
}
