package mcp

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/internal/budget"
	"github.com/espai/espai/internal/fault"
)

// profileArg is the argument of the tool tabs with which a model says which browser it means.
const profileArg = "profile"

// asClient makes calls those of the agent that has the client's name.
func asClient(ctx context.Context, request *sdk.CallToolRequest) context.Context {
	params := request.Session.InitializeParams()
	if params == nil || params.ClientInfo == nil {
		return ctx
	}
	name := strings.Join(strings.FieldsFunc(params.ClientInfo.Name, func(r rune) bool { return !unicode.IsPrint(r) }), " ")
	named, _ := browser.WithAgent(ctx, budget.Head(name, 64)) // a name that will not do leaves the default
	return cmp.Or(named, ctx)
}

// choose takes a model's choice of browser, which holds for all later calls.
func (l *link) choose(ctx context.Context, profile string) error {
	if pinned := l.options.Profile; pinned != "" && !strings.EqualFold(profile, pinned) {
		return fault.NotAllowed.Errorf("this server's settings keep it to the profile %q; nothing was done", pinned)
	}
	hosts, err := l.options.Hosts(ctx)
	if err != nil {
		return err
	}
	chosen := withProfile(hosts, profile)
	if len(chosen) != 1 {
		return errWhich(hosts, profile)
	}
	select {
	case l.turn <- struct{}{}:
		defer func() { <-l.turn }()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	if l.current == nil || l.current.Host != chosen[0] {
		l.current = &visit{Host: chosen[0], client: l.client}
	}
	return nil
}

// wanted returns the profile that calls must go to, or "" if any will do. It needs the turn.
func (l *link) wanted() string {
	if l.current == nil {
		return l.options.Profile
	}
	return l.current.Profile
}

// withProfile returns the hosts that have a profile or a port, or all for "".
func withProfile(hosts []Host, name string) []Host {
	return slices.DeleteFunc(slices.Clone(hosts), func(h Host) bool {
		return name != "" && !strings.EqualFold(h.Profile, name) && !strings.HasSuffix(h.URL, ":"+name)
	})
}

func errWhich(hosts []Host, wanted string) error {
	names := make([]string, len(hosts))
	for i, h := range hosts {
		names[i] = fmt.Sprintf("%q (port %s)", h.Profile, h.URL[strings.LastIndexByte(h.URL, ':')+1:])
	}
	why := "several browsers are running"
	if len(withProfile(hosts, wanted)) == 0 {
		why = fmt.Sprintf("no browser with the profile %.60q is running", wanted)
	}
	return fault.Ambiguous.Errorf(`%s, so nothing was done. Each may be signed in as someone else: ask the user which they mean, `+
		`and call tabs with its name or port as "profile". Running: %s`, why, cmp.Or(strings.Join(names, ", "), "none"))
}
