package httpapi

import (
	"context"
	"errors"
	"maps"
	"math"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/httpapi/command"
	"github.com/espai/espai/internal/budget"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/nearest"
	"github.com/espai/espai/internal/status"
)

const (
	timeoutArg = "timeout_ms"
	stepForm   = `{"tab_id":42,"command":"click","args":{"ref":4}}`
)

// withBody gives serve the request's JSON, and the deadline that its query sets.
func (h *Handler) withBody(serve func(http.ResponseWriter, *http.Request, any)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if query := r.URL.RawQuery; query != "" {
			digits, named := strings.CutPrefix(query, timeoutArg+"=")
			ms, _ := strconv.ParseInt(digits, 10, 64)
			if !named || ms < 1 || ms > time.Hour.Milliseconds() {
				h.fail(w, r, fault.BadRequest.Errorf("the query takes only timeout_ms, from 1 to 3600000, not %q; nothing was run", budget.Clip(query, 100)))
				return
			}
			ctx, cancel := context.WithTimeout(r.Context(), time.Duration(ms)*time.Millisecond)
			defer cancel()
			r = r.WithContext(ctx)
		}
		body, err := readJSON(w, r)
		if err != nil {
			h.fail(w, r, err)
			return
		}
		serve(w, r, body)
	}
}

func (h *Handler) serveCmd(w http.ResponseWriter, r *http.Request, body any) {
	step, err := parseStep(body)
	var result any
	if err == nil {
		result, err = h.commands.Run(r.Context(), h.browser, step)
	}
	if err != nil {
		h.fail(w, r, err)
		return
	}
	h.reply(w, r, result)
}

// batchReply has a failure's members too if a step failed, and then that step's status.
type batchReply struct {
	Results         []any `json:"results"`
	FailedAt        *int  `json:"failed_at,omitzero"`
	Status          int   `json:"status,omitzero"`
	*status.Failure `json:",inline"`
}

func (h *Handler) serveBatch(w http.ResponseWriter, r *http.Request, body any) {
	var reply batchReply
	steps, err := parseSteps(body)
	if err == nil {
		reply.Results, err = h.commands.Batch(r.Context(), h.browser, steps)
	}
	if err == nil {
		h.reply(w, r, reply)
		return
	}
	if failed, ok := errors.AsType[*command.StepError](err); ok {
		reply.FailedAt = &failed.Index
	}
	code, why := status.Of(h.explain(r, err))
	reply.Status, reply.Failure = code, &why
	h.writeJSON(w, r, code, reply)
}

func parseSteps(body any) ([]command.Step, error) {
	list, ok := body.([]any)
	if !ok {
		return nil, fault.BadRequest.Errorf("the body must be a list of steps, such as [%s]; nothing was run", stepForm)
	}
	var steps []command.Step
	for i, item := range list {
		step, err := parseStep(item)
		if err != nil {
			return nil, &command.StepError{Index: i, Err: err}
		}
		steps = append(steps, step)
	}
	return steps, nil
}

func parseStep(body any) (step command.Step, err error) {
	refuse := func(format string, args ...any) (command.Step, error) {
		return step, fault.BadRequest.Errorf(format+"; a command reads %s. Nothing was run", append(args, stepForm)...)
	}
	members, ok := body.(map[string]any)
	if !ok {
		return refuse("this is not a JSON object")
	}
	known := []string{"command", "args", "tab_id", timeoutArg}
	for _, name := range slices.Sorted(maps.Keys(members)) {
		if !slices.Contains(known, name) {
			name = budget.Clip(name, 60)
			return refuse("there is no member %q, and the nearest is %q", name, nearest.Word(name, known))
		}
	}
	if step.Command, _ = members["command"].(string); step.Command == "" {
		return refuse(`"command" must be a name`)
	}
	if step.Tab, ok = parseTab(members["tab_id"]); !ok {
		return refuse(`"tab_id" must be an id from GET /tabs`)
	}
	args, ok := members["args"].(map[string]any)
	if !ok && members["args"] != nil {
		return refuse(`"args" must be an object`)
	}
	if timeout := members[timeoutArg]; timeout != nil {
		if args[timeoutArg] != nil {
			return refuse("timeout_ms is given twice")
		}
		given := args
		args = map[string]any{}
		maps.Copy(args, given)
		args[timeoutArg] = timeout
	}
	step.Args = args
	return step, nil
}

// parseTab reads a number, or its digits in a string. Nil is no tab.
func parseTab(value any) (browser.TabID, bool) {
	switch v := value.(type) {
	case string:
		id, err := strconv.ParseInt(v, 10, 32)
		return browser.TabID(id), err == nil && id > 0
	case float64:
		return browser.TabID(v), v >= 1 && v <= math.MaxInt32 && v == math.Trunc(v)
	}
	return 0, value == nil
}
