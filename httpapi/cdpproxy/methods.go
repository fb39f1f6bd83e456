package cdpproxy

import (
	"context"
	"errors"
	"runtime"
	"strings"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/page"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/protocol"
	"github.com/espai/espai/internal/version"
)

// none is the result of a method that returns nothing.
type none struct{}

// arguments holds the parameters of every method that is answered here.
type arguments struct {
	Target     string `json:"targetId"`
	Session    string `json:"sessionId"`
	URL        string `json:"url"`
	Behavior   string `json:"behavior"`
	Dir        string `json:"downloadPath"`
	Events     bool   `json:"eventsEnabled"`
	Discover   bool   `json:"discover"`
	AutoAttach bool   `json:"autoAttach"`
	Flatten    bool   `json:"flatten"`
}

// dispatch runs a command, under c.mu. It returns two nils if the reply is still to come.
func (c *client) dispatch(ctx context.Context, r *request) (any, error) {
	domain, _, _ := strings.Cut(r.Method, ".")
	if domain == "Target" || domain == "Browser" {
		var args arguments
		if len(r.Params) > 0 && protocol.Unmarshal(r.Params, &args) != nil {
			return nil, &transport.Error{Code: codeInvalidParams, Message: "Invalid parameters"}
		}
		if domain == "Target" {
			return c.targetMethod(ctx, r, args)
		}
		return c.browserMethod(ctx, r, args)
	}
	t := r.from.target
	switch {
	case t == nil:
		return c.forwardToAny(ctx, r)
	case r.Method == page.GetFrameTree.Method:
		return nil, c.getFrameTree(ctx, r, t)
	case t.parent != nil:
	case r.Method == page.Close.Method && t.origin == lent:
		return c.closeTarget(ctx, r, t)
	case r.Method == page.StartScreencast.Method:
		t.casting = true
		c.lease.Send(ctx, t.command(page.StopScreencast.Method, nil))
	case r.Method == page.StopScreencast.Method:
		t.casting = false
		defer c.keepRendering(ctx, t)
	}
	return c.forward(ctx, r, t)
}

// forwardToAny runs a command for the browser, such as one on cookies, in one of the client's tabs.
func (c *client) forwardToAny(ctx context.Context, r *request) (any, error) {
	if len(c.targets) == 0 {
		return nil, errors.New("espai reaches the browser through a tab: open one first, or name one by ?tab=")
	}
	return c.forward(ctx, r, c.targets[0])
}

func (c *client) browserMethod(ctx context.Context, r *request, args arguments) (any, error) {
	switch r.Method {
	case browser.GetVersion.Method:
		return versionOf(c.lease.About()), nil
	case browser.Close.Method:
		return nil, c.link.Go(func() {
			c.lease.Listen(nil) // or its end would hang up before the reply
			c.reply(r, none{}, c.lease.Close())
			c.link.HangUp()
		})
	case browser.SetDownloadBehavior.Method:
		return none{}, c.setDownloadBehavior(r.from, args)
	case browser.Crash.Method, browser.CrashGPUProcess.Method:
		return nil, errors.New("espai does not crash a browser that others use")
	}
	if r.from.target == nil {
		return c.forwardToAny(ctx, r)
	}
	return c.forward(ctx, r, r.from.target)
}

type browserVersion struct {
	Protocol  string `json:"protocolVersion"`
	Product   string `json:"product"`
	Revision  string `json:"revision"`
	UserAgent string `json:"userAgent"`
	JSVersion string `json:"jsVersion"`
}

// versionOf cannot ask the browser, which does not tell an extension. Clients read
// the user agent for the system, which decides what keys do.
func versionOf(about transport.About) browserVersion {
	system := map[string]string{"darwin": "Macintosh", "windows": "Windows", "linux": "Linux"}[runtime.GOOS]
	return browserVersion{Protocol: "1.3", Product: about.Browser, UserAgent: "espai/" + version.Number + " (" + system + ")"}
}
