package mcp

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/espai/espai/internal/fault"
)

const (
	// returnLimit is how long a host that has gone may take to be replaced, as the extension does at once.
	returnLimit = 3 * time.Second
	// callLimit is past the longest timeout_ms, so it ends only a call to a host that is stuck.
	callLimit = time.Hour + time.Minute
)

// Host is a running host's HTTP API.
type Host struct {
	URL     string // with no trailing slash
	Token   string
	Profile string // the name of its browser profile, if it has one
}

// link keeps to one host, and finds another when that has gone.
type link struct {
	options *Options
	client  *http.Client
	turn    chan struct{} // guards current, so that two calls launch one browser
	current *visit
}

func newLink(options *Options) *link {
	return &link{options: options, turn: make(chan struct{}, 1), client: &http.Client{
		// No proxy sees the token. With a connection a call, only a failure to dial means that nothing was sent.
		Transport:     &http.Transport{DisableKeepAlives: true},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Timeout:       callLimit,
	}}
}

// use calls do with a host, and again with the next one if that could not be reached at all.
func (l *link) use(ctx context.Context, do func(*visit) error) error {
	var unreachable []Host
	for {
		host, err := l.find(ctx, unreachable)
		if err != nil {
			return err
		}
		err = do(host)
		if failed, ok := errors.AsType[*net.OpError](err); !ok || failed.Op != "dial" || ctx.Err() != nil || len(unreachable) == 2 {
			return err
		}
		unreachable = append(unreachable, host.Host)
	}
}

func (l *link) find(ctx context.Context, unreachable []Host) (*visit, error) {
	select {
	case l.turn <- struct{}{}:
		defer func() { <-l.turn }()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	launched := false
	for deadline := time.Now().Add(returnLimit); ; {
		hosts, err := l.options.Hosts(ctx)
		if err != nil {
			return nil, fmt.Errorf("listing the running hosts: %w", err)
		}
		hosts = slices.DeleteFunc(slices.Clone(hosts), func(h Host) bool { return slices.Contains(unreachable, h) })
		fits := withProfile(hosts, l.wanted())
		if launched && l.options.Profile == "" {
			fits = hosts
		}
		switch {
		case l.current != nil && slices.Contains(hosts, l.current.Host):
			return l.current, nil
		case len(fits) > 1 && fits[0].Profile != "":
			return nil, errWhich(fits, "")
		case len(fits) > 0:
			l.current = &visit{Host: fits[0], client: l.client}
			return l.current, nil
		case l.current != nil && time.Now().Before(deadline):
			select {
			case <-time.After(50 * time.Millisecond):
			case <-ctx.Done():
				return nil, context.Cause(ctx)
			}
		case len(hosts) > 0 || l.options.Profile != "":
			return nil, errWhich(hosts, l.wanted())
		case l.options.Launch == nil || launched:
			return nil, fault.BrowserGone.Errorf("no espai host is running: start the browser that has the extension, or espai-host launch")
		default:
			if err := l.options.Launch(ctx); err != nil {
				return nil, fmt.Errorf("no espai host is running, and no browser could be launched: %w", err)
			}
			launched = true
		}
	}
}

func (l *link) help(ctx context.Context, name string) (page string, err error) {
	err = l.use(ctx, func(host *visit) error {
		reply, err := host.do(ctx, http.MethodGet, "/help/"+url.PathEscape(name), nil)
		if err != nil {
			return err
		}
		if page = string(reply.body); reply.status != http.StatusOK {
			first, _, _ := strings.Cut(page, "\n") // the rest is the guide for curl
			return errors.New(first)
		}
		return nil
	})
	return page, err
}
