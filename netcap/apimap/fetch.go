package apimap

import (
	"context"
	_ "embed" // for the scripts
	"fmt"
	"io"
	"time"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/protocol"
)

const (
	defaultTimeout  = 30 * time.Second
	downloadTimeout = 10 * time.Minute
)

//go:embed send.js
var sendScript string

//go:embed read.js
var readScript string

// fetchCall is what send.js takes.
type fetchCall struct {
	Site    string            `json:"site"`
	URL     string            `json:"url"`
	Method  string            `json:"method"`
	Headers map[string]string `json:"headers"`
	Given   map[string]string `json:"given"` // the headers that are the caller's own
	Body    *string           `json:"body,omitzero"`
	Cookies bool              `json:"cookies"`
	Keep    int               `json:"keep"`
	Stream  bool              `json:"stream"`
	Timeout int64             `json:"timeout"`

	writes bool
}

func (c fetchCall) aftermath() string {
	if c.writes {
		return "it may have taken effect, so look before you send it again"
	}
	return "it was not sent again"
}

// outcome is what send.js returns.
type outcome struct {
	Elsewhere bool   `json:"elsewhere"`
	Failure   string `json:"failure"`
	Status    int    `json:"status"`
	Type      string `json:"type"`
	Redirect  string `json:"redirect"`
	Text      string `json:"text"`
	Size      int    `json:"size"`
	Stream    string `json:"stream"`
}

// withDeadline bounds a call whose caller has not.
func withDeadline(ctx context.Context, download bool) (context.Context, context.CancelFunc) {
	if _, bounded := ctx.Deadline(); bounded {
		return context.WithCancel(ctx)
	} else if download {
		return context.WithTimeout(ctx, downloadTimeout)
	}
	return context.WithTimeout(ctx, defaultTimeout)
}

// exchange makes a request, and reads its answer into the reply.
func (p *page) exchange(ctx context.Context, e Endpoint, l *tokenSource, call fetchCall, most int) (*Reply, error) {
	if most <= 0 || most > maxReply {
		most = maxReply
	}
	if call.Keep = most + longestToken; e.answersGraphQL() {
		call.Keep = maxReply // its errors may come last
	}
	o, err := p.fetch(ctx, e, l, call)
	if err != nil {
		return nil, err
	}
	return e.reply(o, most), nil
}

// fetch needs a context with a deadline.
func (p *page) fetch(ctx context.Context, e Endpoint, l *tokenSource, call fetchCall) (o outcome, _ error) {
	deadline, _ := ctx.Deadline()
	call.Site, call.Method, call.Cookies, call.Timeout = p.Origin, e.Method, l.sendsCookies(), max(1, time.Until(deadline).Milliseconds())
	err := protocol.CallIsolated(ctx, p.tab, sendScript, call, &o)
	switch kind, after := fault.KindOf(err), call.aftermath(); {
	case kind == fault.Timeout || o.Failure == "TimeoutError":
		return o, fault.Timeout.Errorf("%s got no whole answer in time; %s", e, after)
	case kind == fault.Gone:
		return o, fault.Gone.Errorf("the page went away during %s; %s", e, after)
	case err != nil:
		return o, fmt.Errorf("%s: %w; %s", e, err, after)
	case o.Elsewhere:
		return o, fault.BadValue.Errorf("the tab has left %s: %w", p.Origin, ErrElsewhere)
	case o.Failure != "":
		return o, fault.NavigationFailed.Errorf("%s got no answer: the network failed, the page's policy forbids it, or it led to another origin; %s", e, after)
	}
	o.Text, o.Redirect = l.mask(o.Text), l.mask(o.Redirect)
	return o, nil
}

// answerStream reads the body that send.js has left open in the page.
type answerStream struct {
	ctx   context.Context //nolint:containedctx // a Reader takes none
	tab   Tab
	id    string
	chunk []byte
	err   error
}

func (s *answerStream) Read(p []byte) (int, error) {
	for len(s.chunk) == 0 {
		if s.err != nil {
			return 0, s.err
		}
		var next struct {
			Data    []byte `json:"data"`
			Done    bool   `json:"done"`
			Failure string `json:"failure"`
		}
		switch s.err = protocol.CallIsolated(s.ctx, s.tab, readScript, protocol.Params{"id": s.id}, &next); {
		case s.err != nil:
		case next.Failure == "TimeoutError":
			s.err = fault.Timeout.Errorf("its body did not arrive in time")
		case next.Failure != "":
			s.err = fault.NavigationFailed.Errorf("its body broke off")
		case next.Done:
			s.err = io.EOF
		}
		s.chunk = next.Data
	}
	n := copy(p, s.chunk)
	s.chunk = s.chunk[n:]
	return n, nil
}

func (s *answerStream) close() {
	if s.err == nil {
		_ = protocol.CallIsolated(s.ctx, s.tab, readScript, protocol.Params{"id": s.id, "cancel": true}, nil) // its timeout ends it otherwise
	}
}
