// Package command is the table of what a host can be asked to do.
//
// A row holds a command's name, summary, typed arguments, result and handler.
// Routes, the guide, help pages and schemas are all made from the rows, so a host
// that passes its own selection of [Core], or adds a row made by [OnTab] or
// [OnBrowser], gets each of those to match.
//
// Match its errors with errors.Is and browser.ErrBadRequest.
package command

import (
	"context"
	"maps"
	"reflect"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/protocol"
	"github.com/espai/espai/internal/secret"
)

// Spec describes a command.
type Spec struct {
	// Name is stable, in snake_case.
	Name string
	// Group is the heading that the guide lists it under.
	Group string
	// Route is a method and a path, such as "GET /tabs/{id}/text". {id} is the tab,
	// and any other wildcard the argument of that name. The default is POST, or GET
	// if ReadOnly is set, on /tabs/{id}/NAME or /NAME.
	Route string
	// Summary is one sentence.
	Summary string
	// Example is a query or a JSON body. The guide gives a line to each command that
	// has one, "-" standing for no arguments, and only names the others.
	Example string
	// Help is anything more that its help page should say.
	Help string
	// ReadOnly means that it changes nothing in the browser or anywhere else.
	ReadOnly bool
	// Navigates means that it may take the tab to another page, or close it. Over MCP
	// such a command then has no default tab but one that the client opened.
	Navigates bool
	// Unmasked means that its result is the caller's own, as a script's value is, and so keeps all but named secrets.
	Unmasked bool
}

// Command is a row of a [Table].
type Command struct {
	Spec
	// NeedsTab reports whether the command runs on a tab.
	NeedsTab bool
	// Args describes the arguments, which are an object.
	Args *jsonschema.Schema
	// Result is the type that the handler returns. A string is sent as plain text,
	// a [*Blob] as its bytes, and anything else as JSON.
	Result reflect.Type

	timesItself bool // its arguments have their own timeout_ms
	base        *Command
	preset      map[string]any
	bind        func(args []byte) (handler, error)
}

type handler func(context.Context, *browser.Browser, *browser.Tab) (any, error)

// OnTab makes a command that runs on a tab. A is a struct: its fields' json tags
// name the arguments, those without omitzero are required, and jsonschema tags
// describe them. Every command also takes timeout_ms, as its context's deadline,
// and secrets, without which its result and its error pass [browser.Masked].
func OnTab[A, R any](spec Spec, handle func(context.Context, *browser.Tab, A) (R, error)) *Command {
	return define(spec, true, func(ctx context.Context, _ *browser.Browser, tab *browser.Tab, args A) (R, error) {
		return handle(ctx, tab, args)
	})
}

// OnBrowser is [OnTab] for a command that needs no tab.
func OnBrowser[A, R any](spec Spec, handle func(context.Context, *browser.Browser, A) (R, error)) *Command {
	return define(spec, false, func(ctx context.Context, b *browser.Browser, _ *browser.Tab, args A) (R, error) {
		return handle(ctx, b, args)
	})
}

func define[A, R any](spec Spec, needsTab bool, handle func(context.Context, *browser.Browser, *browser.Tab, A) (R, error)) *Command {
	c := &Command{Spec: spec.routed(needsTab), NeedsTab: needsTab, Args: schemaOf[A](), Result: reflect.TypeFor[R]()}
	if _, c.timesItself = c.Args.Properties[timeoutArg]; !c.timesItself {
		c.Args.Properties[timeoutArg] = timeoutSchema()
	}
	if c.Args.Properties[secretsArg] == nil {
		c.Args.Properties[secretsArg] = &jsonschema.Schema{Type: "boolean"}
	}
	c.bind = func(encoded []byte) (handler, error) {
		var args A
		if err := protocol.Unmarshal(encoded, &args); err != nil {
			return nil, fault.BadRequest.Errorf("%w", err)
		}
		if v, ok := any(args).(interface{ Validate() error }); ok {
			if err := v.Validate(); err != nil {
				return nil, err
			}
		}
		return func(ctx context.Context, b *browser.Browser, tab *browser.Tab) (any, error) {
			return handle(ctx, b, tab, args)
		}, nil
	}
	if c.Result == reflect.TypeFor[*Blob]() && c.Args.Properties[saveArg] == nil {
		c.addSave()
	}
	return c
}

func (s Spec) routed(needsTab bool) Spec {
	if s.Route != "" {
		return s
	}
	if s.Route = "POST /"; s.ReadOnly {
		s.Route = "GET /"
	}
	if needsTab {
		s.Route += "tabs/{id}/"
	}
	s.Route += s.Name
	return s
}

// Call is a command with arguments that have been checked.
type Call struct {
	Command *Command
	timeout time.Duration
	secrets bool
	handle  handler
}

// Prepare checks arguments, as encoding/json decodes them, without running
// anything. If the arguments' struct has a method Validate() error, it is called.
func (c *Command) Prepare(args map[string]any) (_ *Call, err error) {
	defer fault.Recover(&err, "the command "+c.Name)
	checked, err := check(c.Args, args, "")
	if err != nil {
		return nil, fault.BadRequest.Errorf("%w; GET /help/%s lists the arguments", err, c.Name)
	}
	args, _ = checked.(map[string]any)
	call := &Call{Command: c, secrets: args[secretsArg] == true}
	if ms, ok := args[timeoutArg].(float64); ok && !c.timesItself {
		call.timeout = Milliseconds(ms).Duration()
	}
	maps.Copy(args, c.preset)
	maps.DeleteFunc(args, func(_ string, value any) bool { return value == nil })
	encoded, err := protocol.Marshal(args)
	if err != nil {
		return nil, err
	}
	call.handle, err = c.bind(encoded)
	return call, err
}

// Run runs the call. tab is ignored by a command that needs none. A panic in the handler becomes an error.
//
// Every reply leaves by this method, so it is here that secrets are masked.
func (c *Call) Run(ctx context.Context, b *browser.Browser, tab browser.TabID) (any, error) {
	result, err := c.run(secret.Reveal(ctx, c.secrets), b, tab)
	if err = fault.ForAgents(err); c.secrets {
		return browser.MaskedNamed(b, result), browser.MaskedNamed(b, err)
	}
	if c.Command.Unmasked {
		return browser.MaskedNamed(b, result), browser.Masked(b, err)
	}
	return browser.Masked(b, result), browser.Masked(b, err)
}

func (c *Call) run(ctx context.Context, b *browser.Browser, tab browser.TabID) (_ any, err error) {
	defer fault.Recover(&err, "the command "+c.Command.Name)
	if c.timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, c.timeout)
		defer cancel()
	}
	if !c.Command.NeedsTab {
		return c.handle(ctx, b, nil)
	}
	t, err := b.Tab(ctx, tab)
	if err != nil {
		return nil, err
	}
	result, err := c.handle(ctx, b, t)
	if err != nil {
		return nil, err
	}
	return withNotices(result, t.Notices()), nil
}
