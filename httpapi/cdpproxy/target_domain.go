package cdpproxy

import (
	"context"
	"errors"
	"slices"

	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/page"
	cdptarget "github.com/chromedp/cdproto/target"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/protocol"
)

var (
	errNoTarget  = &transport.Error{Code: codeInvalidParams, Message: "No target with given id found. A client sees only the tabs that it opened or named by ?tab=."}
	errNoSession = &transport.Error{Code: codeInvalidParams, Message: "No session with given id"}
	errNotFlat   = &transport.Error{Code: codeInvalidParams, Message: `espai has only flat sessions: pass "flatten":true.`}
)

// targetMethod passes nothing on that could show another tab.
func (c *client) targetMethod(ctx context.Context, r *request, args arguments) (any, error) {
	t := r.from.target
	if args.Target != "" {
		if t = first(c.targets, func(t *target) bool { return t.id() == args.Target }); t == nil {
			return nil, errNoTarget
		}
	}
	switch r.Method {
	case cdptarget.GetBrowserContexts.Method:
		return protocol.Params{"browserContextIds": []string{}}, nil // cdproto omits an empty list
	case cdptarget.CreateBrowserContext.Method:
		return nil, errors.New("espai has only the browser's own context, with its logins: use the default one, such as Playwright's browser.contexts()[0]")
	case cdptarget.GetTargets.Method:
		return c.getTargets(ctx, r)
	case cdptarget.GetTargetInfo.Method:
		if t == nil {
			return targetReply{infoOf(nil)}, nil
		}
		r.Params = nil
		return c.forward(ctx, r, t)
	case cdptarget.SetDiscoverTargets.Method:
		return c.setDiscoverTargets(r.from, args.Discover)
	case cdptarget.SetAutoAttach.Method:
		return c.setAutoAttach(ctx, r, args)
	case cdptarget.CreateTarget.Method:
		return c.later(ctx, r, func(ctx context.Context) (any, error) { return c.createTarget(ctx, args.URL) })
	case cdptarget.AttachToBrowserTarget.Method:
		return cdptarget.AttachToBrowserTargetResult{SessionID: cdptarget.SessionID(c.open(r.from, nil).id)}, nil
	case cdptarget.DetachFromTarget.Method:
		return c.detach(ctx, r, c.session(args.Session))
	case cdptarget.AttachToTarget.Method, cdptarget.ActivateTarget.Method, cdptarget.CloseTarget.Method:
		if t == nil {
			return nil, errNoTarget
		}
		return c.onTarget(ctx, r, t, args)
	}
	const unknownMethod = -32601
	return nil, &transport.Error{Code: unknownMethod, Message: "espai's endpoint does not have this method of the Target domain."}
}

func (c *client) onTarget(ctx context.Context, r *request, t *target, args arguments) (any, error) {
	switch {
	case r.Method == cdptarget.CloseTarget.Method:
		return c.closeTarget(ctx, r, t)
	case r.Method == cdptarget.ActivateTarget.Method:
		return c.later(ctx, r, func(ctx context.Context) (any, error) { return none{}, c.lease.Do(ctx, t.tab, transport.Activate) })
	case !args.Flatten:
		return nil, errNotFlat
	}
	return cdptarget.AttachToTargetResult{SessionID: cdptarget.SessionID(c.open(r.from, t).id)}, nil
}

// getTargets asks each target, since no event reports a new title or of a frame's address.
func (c *client) getTargets(ctx context.Context, r *request) (any, error) {
	targets := slices.Clone(c.targets)
	return c.later(ctx, r, func(ctx context.Context) (any, error) {
		infos := []jsonv2.Value{}
		for _, t := range targets {
			var reply struct {
				Info jsonv2.Value `json:"targetInfo"`
			}
			// One that does not answer has just gone.
			if result, err := c.lease.Send(ctx, t.command(cdptarget.GetTargetInfo.Method, nil))(); err == nil && protocol.Unmarshal(result, &reply) == nil {
				infos = append(infos, reply.Info)
			}
		}
		return protocol.Params{"targetInfos": infos}, context.Cause(ctx)
	})
}

func (c *client) setDiscoverTargets(s *session, discover bool) (any, error) {
	if discover && !s.discover {
		for _, t := range c.targets {
			c.emit(s, cdptarget.TargetCreated.Method, targetReply{t.info})
		}
	}
	s.discover = discover
	return none{}, nil
}

// setAutoAttach ignores the browser's filter. Puppeteer's asks for pages by way of
// tab targets, which an extension does not have, and it takes the pages as well.
func (c *client) setAutoAttach(ctx context.Context, r *request, args arguments) (any, error) {
	if args.AutoAttach && !args.Flatten {
		return nil, errNotFlat
	}
	s := r.from
	begins := args.AutoAttach && !s.attaches
	if s.attaches = args.AutoAttach; s.target != nil {
		return c.forward(ctx, r, s.target)
	}
	for _, t := range c.targets {
		if begins && t.parent == nil {
			c.open(s, t)
		}
	}
	return none{}, nil
}

// createTarget opens a tab in the background, whatever the client says of windows.
func (c *client) createTarget(ctx context.Context, url string) (any, error) {
	if err := c.lease.CheckURL(url); err != nil {
		return nil, err
	}
	tab, err := c.lease.Open(ctx, false)
	if err != nil {
		return nil, err
	}
	id, err := c.adopt(ctx, tab, opened)
	if err != nil {
		return nil, errors.Join(err, c.lease.Do(context.WithoutCancel(ctx), tab, transport.Remove))
	}
	if url != "" && url != "about:blank" {
		params, _ := protocol.Marshal(page.NavigateParams{URL: url}) // a string
		// As in Chromium, the reply does not wait for the page.
		c.lease.Send(ctx, transport.Command{Tab: tab, Method: page.Navigate.Method, Params: params})
	}
	return protocol.Params{"targetId": id}, nil
}

// closeTarget only gives back a tab of the user's: chromedp closes whatever it attached to as it leaves.
func (c *client) closeTarget(ctx context.Context, r *request, t *target) (any, error) {
	if t.parent != nil {
		return protocol.Params{"success": false}, nil // a frame or a worker goes with its page
	}
	op := transport.Remove
	if t.origin == lent {
		op = transport.Detach
	}
	return c.later(ctx, r, func(ctx context.Context) (any, error) {
		if err := c.lease.Do(ctx, t.tab, op); err != nil {
			return nil, err
		}
		c.mu.Lock()
		defer c.mu.Unlock()
		c.drop(t)
		return protocol.Params{"success": true}, nil // deprecated, so not in cdproto, but clients read it
	})
}

// detach ends a session. With a page's last goes all that the client had set up there.
func (c *client) detach(ctx context.Context, r *request, s *session) (any, error) {
	if s == nil || s.parent == nil {
		return nil, errNoSession
	}
	t := s.target
	if t != nil && s.id == t.child {
		return c.forward(ctx, r, t.parent)
	}
	if c.end(s); t == nil || t.parent != nil || c.sessionOn(t) != nil {
		return none{}, nil
	}
	c.dropChildren(t)
	t.casting = false
	return c.later(ctx, r, func(ctx context.Context) (any, error) { return none{}, c.attach(ctx, t) })
}
