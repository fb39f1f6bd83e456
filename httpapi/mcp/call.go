package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/espai/espai/httpapi/command"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/protocol"
)

type session struct {
	commands command.Table
	link     *link
}

func (s *session) call(ctx context.Context, tool Tool, arguments json.RawMessage) (_ *sdk.CallToolResult, err error) {
	defer fault.Recover(&err, "the tool "+tool.Name)
	var given map[string]any
	if len(arguments) > 0 && protocol.Unmarshal(arguments, &given) != nil {
		return nil, fault.BadRequest.Errorf("the arguments must be an object")
	}
	args := map[string]any{}
	maps.Copy(args, given)
	if profile, ok := args[profileArg].(string); ok && tool.Name == "tabs" {
		if delete(args, profileArg); profile != "" {
			if err := s.link.choose(ctx, profile); err != nil {
				return nil, err
			}
		}
	}
	step, err := tool.Step(args)
	if help, ok := errors.AsType[helpWanted](err); ok {
		page, err := s.link.help(ctx, string(help))
		return &sdk.CallToolResult{Content: []sdk.Content{text(page)}}, err
	} else if err != nil {
		return nil, err
	}
	step, reply, err := s.run(ctx, step)
	if err != nil {
		return nil, err
	}
	result := &sdk.CallToolResult{IsError: reply.status != http.StatusOK, Content: []sdk.Content{reply.content(), text(replay(step))}}
	if reply.scale != "" {
		result.Content = append(result.Content, text("scale "+reply.scale+": divide a point in the picture by it for the page's x,y"))
	}
	if reply.notice != "" && !strings.HasPrefix(reply.mediaType, "application/json") { // JSON has it within
		result.Content = append(result.Content, text(reply.notice))
	}
	// The message points to a help page, which a model cannot fetch.
	if reply.status == http.StatusBadRequest && strings.Contains(string(reply.body), "GET /help/") {
		if page, err := s.link.help(ctx, step.Command); err == nil {
			result.Content = append(result.Content, text(page))
		}
	}
	return result, nil
}

// run returns the step as it was sent.
func (s *session) run(ctx context.Context, wanted command.Step) (step command.Step, reply *reply, err error) {
	c, _ := s.commands.Lookup(wanted.Command)
	needsTab := c != nil && c.NeedsTab
	err = s.link.use(ctx, func(host *visit) error {
		if step = wanted; step.Tab == 0 && needsTab {
			step.Tab = host.tabs.pick(navigates(c, step))
		}
		if step.Tab == 0 && needsTab {
			// Never the tab in front, which is the user's.
			if args, _ := step.Args.(map[string]any); step.Command != "navigate" || args["url"] == nil {
				if used := host.tabs.pick(false); used != 0 {
					return fault.BadRequest.Errorf(`tab %d was not opened here and may be the user's, so %s needs it named as "tab"; nothing was done`, used, step.Command)
				}
				return fault.BadRequest.Errorf(`there is no current tab: navigate to a url opens one, or give "tab", an id from tabs`)
			}
			step.Command = "open"
		}
		if reply, err = host.post(ctx, step); err == nil && reply.status == http.StatusOK {
			host.tabs.follow(step, needsTab, reply.body)
		}
		return err
	})
	return step, reply, err
}

// replay says what was run, without what may be a secret or is long: the model has just written that.
func replay(step command.Step) string {
	const longest = 200
	var args map[string]any
	encoded, _ := protocol.Marshal(step.Args) // it has been sent
	_ = protocol.Unmarshal(encoded, &args)
	waits := step.Command == "wait" || step.Command == "locate" // whose text is the page's
	for name, value := range args {
		secret := slices.Contains([]string{"fields", "password", "value", "headers", "params", "args"}, name) || name == "text" && !waits
		if encoded, _ := protocol.Marshal(value); secret || len(encoded) > longest {
			args[name] = "…"
		}
	}
	if step.Args = args; len(args) == 0 {
		step.Args = nil
	}
	var line strings.Builder
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(step)
	return "POST /cmd " + strings.TrimSpace(line.String())
}

func text(s string) sdk.Content { return &sdk.TextContent{Text: s} }
