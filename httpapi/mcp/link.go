package mcp

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"time"
	"unicode/utf8"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/httpapi/command"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/protocol"
)

const (
	// returnLimit is how long a host that has gone may take to be replaced, as the extension does at once.
	returnLimit = 3 * time.Second
	// callLimit is past the longest timeout_ms, so it ends only a call to a host that is stuck.
	callLimit = time.Hour + time.Minute
	// maxReply is the most that is passed on. MCP clients refuse a message of much more.
	maxReply = 7 << 20
)

// Host is a running host's HTTP API.
type Host struct {
	URL   string // with no trailing slash
	Token string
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
	for patience := time.Now().Add(returnLimit); ; {
		hosts, err := l.options.Hosts(ctx)
		if err != nil {
			return nil, fmt.Errorf("listing the running hosts: %w", err)
		}
		hosts = slices.DeleteFunc(slices.Clone(hosts), func(h Host) bool { return slices.Contains(unreachable, h) })
		switch {
		case l.current != nil && slices.Contains(hosts, l.current.Host):
			return l.current, nil
		case len(hosts) > 0:
			l.current = &visit{Host: hosts[0], client: l.client}
			return l.current, nil
		case l.current != nil && time.Now().Before(patience):
			select {
			case <-time.After(50 * time.Millisecond):
			case <-ctx.Done():
				return nil, context.Cause(ctx)
			}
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

// visit is the time spent with one host. The current tab ends with it, since in
// another browser the same id may be one of the user's tabs.
type visit struct {
	Host
	client *http.Client
	tab    atomic.Int64
}

func (v *visit) lastTab() browser.TabID { return browser.TabID(v.tab.Load()) }

// follow notes the tab of a step that succeeded.
func (v *visit) follow(step command.Step, needsTab bool, reply []byte) {
	var opened struct {
		ID int64 `json:"id"`
	}
	switch {
	case step.Command == "open" && protocol.Unmarshal(reply, &opened) == nil:
		v.tab.Store(opened.ID)
	case step.Command == "close" || step.Command == "release":
		v.tab.CompareAndSwap(int64(step.Tab), 0)
	case needsTab:
		v.tab.Store(int64(step.Tab))
	}
}

func (v *visit) post(ctx context.Context, step command.Step) (*reply, error) {
	body, err := protocol.Marshal(step)
	if err != nil {
		return nil, err
	}
	return v.do(ctx, http.MethodPost, "/cmd", body)
}

func (v *visit) do(ctx context.Context, method, path string, body []byte) (*reply, error) {
	request, err := http.NewRequestWithContext(ctx, method, v.URL+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("X-Espai", "1")
	if v.Token != "" {
		request.Header.Set("Authorization", "Bearer "+v.Token)
	}
	response, err := v.client.Do(request)
	if err == nil {
		defer response.Body.Close()
		body, err = io.ReadAll(io.LimitReader(response.Body, maxReply+1))
	}
	if err != nil {
		return nil, fault.BrowserGone.Errorf("the host did not answer, so the call may or may not have had its effect: %w", err)
	}
	return &reply{response.StatusCode, response.Header.Get("Content-Type"), body}, nil
}

type reply struct {
	status    int
	mediaType string
	body      []byte
}

func (r *reply) content() sdk.Content {
	switch {
	case len(r.body) > maxReply:
		return text(fmt.Sprintf("The command ran, but its reply is over %d MiB. Ask for less, or save it with curl -o.", maxReply>>20))
	case r.mediaType == "image/png", r.mediaType == "image/jpeg":
		return &sdk.ImageContent{MIMEType: r.mediaType, Data: r.body}
	case r.mediaType == "application/pdf", !utf8.Valid(r.body):
		return text(fmt.Sprintf("The reply is %d bytes of %s, which is not text. Save it with curl -o.", len(r.body), r.mediaType))
	}
	return text(strings.TrimSuffix(string(r.body), "\n"))
}
