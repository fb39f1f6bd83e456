package command

import (
	"context"
	"fmt"
	"reflect"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/protocol"
)

// Limits on a batch.
const (
	MaxSteps = 100
	// MaxBatchBytes is the size of results past which no further step runs.
	MaxBatchBytes = 64 << 20
)

// Step is a call of a command by its name.
type Step struct {
	Command string `json:"command"`
	// Tab is the tab to run on. In a batch, 0 means the last one that a step named or opened.
	Tab browser.TabID `json:"tab_id,omitzero"`
	// Args is nil, or anything that encodes as a JSON object.
	Args any `json:"args,omitzero"`
}

// StepError is why a batch stopped.
type StepError struct {
	Index int // the step, counted from 0
	Err   error
}

// Error names the step.
func (e *StepError) Error() string { return fmt.Sprintf("step %d: %v", e.Index, e.Err) }

// Unwrap returns the step's own error.
func (e *StepError) Unwrap() error { return e.Err }

// Run checks one step and runs it.
func (t Table) Run(ctx context.Context, b *browser.Browser, step Step) (any, error) {
	call, err := t.prepare(step, false)
	if err != nil {
		return nil, err
	}
	return call.Run(ctx, b, step.Tab)
}

// Batch checks all the steps, and then runs them in order until one fails. It returns
// the results of those that succeeded. An error that is one step's is a [*StepError].
// Other callers' actions may come between two steps.
func (t Table) Batch(ctx context.Context, b *browser.Browser, steps []Step) ([]any, error) {
	if len(steps) > MaxSteps {
		return nil, fault.TooLarge.Errorf("a batch has at most %d steps, not %d; nothing was run", MaxSteps, len(steps))
	}
	calls := make([]*Call, len(steps))
	hasTab := false
	for i, step := range steps {
		var err error
		if calls[i], err = t.prepare(step, hasTab); err != nil {
			return nil, &StepError{i, fmt.Errorf("%w; no step was run", err)}
		}
		hasTab = hasTab || step.Tab != 0 || calls[i].Command.Result == reflect.TypeFor[Opened]()
	}
	var results []any
	var tab browser.TabID
	size := 0
	for i, call := range calls {
		if steps[i].Tab != 0 {
			tab = steps[i].Tab
		}
		if size > MaxBatchBytes {
			return results, &StepError{i, fault.TooLarge.Errorf("the results so far are over %d MiB, so this step was not run; go on from it in another batch", MaxBatchBytes>>20)}
		}
		if err := context.Cause(ctx); err != nil {
			return results, &StepError{i, fmt.Errorf("the batch ended before this step was run: %w", err)}
		}
		result, err := call.Run(ctx, b, tab)
		if err != nil {
			return results, &StepError{i, err}
		}
		if opened, ok := result.(Opened); ok {
			tab = opened.ID
		}
		results, size = append(results, result), size+encodedSize(result)
	}
	return results, nil
}

// encodedSize is 0 for a result that does not encode, which is its reader's to report.
func encodedSize(result any) int {
	defer fault.Recover(new(error), "")
	encoded, _ := protocol.Marshal(result)
	return len(encoded)
}

func (t Table) prepare(step Step, hasTab bool) (*Call, error) {
	c, err := t.Lookup(step.Command)
	if err != nil {
		return nil, err
	}
	var args map[string]any
	encoded, err := protocol.Marshal(step.Args)
	if err != nil || protocol.Unmarshal(encoded, &args) != nil {
		return nil, fault.BadRequest.Errorf(`"args" must be a JSON object; GET /help/%s lists its members`, c.Name)
	}
	call, err := c.Prepare(args)
	if err == nil && c.NeedsTab && step.Tab == 0 && !hasTab {
		return nil, fault.BadRequest.Errorf(`%s runs on a tab: give "tab_id", from open or tabs`, c.Name)
	}
	return call, err
}
