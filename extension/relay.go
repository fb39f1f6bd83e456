package extension

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"slices"
	"sync/atomic"

	"github.com/mailru/easyjson"
	"github.com/mailru/easyjson/jlexer"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/protocol"
	"github.com/espai/espai/internal/version"
	"github.com/espai/espai/internal/wire/link"
	"github.com/espai/espai/nativemsg"
)

// RelayOptions configure [NewRelay]. The zero value and nil are valid.
type RelayOptions struct {
	Logger *slog.Logger // nil logs nothing
}

// Relay is a transport.Transport to the browser that started this native host.
type Relay struct {
	link    *link.Link
	log     *slog.Logger
	about   transport.About
	greeted chan struct{}
	policy  atomic.Value // a string, for About.Policy
}

var (
	_ transport.Transport = (*Relay)(nil)
	_ transport.Reporter  = (*Relay)(nil)
	_ transport.Asker     = (*Relay)(nil)
)

// NewRelay speaks to the extension on in and out, usually the host's stdin and
// stdout. It returns after the extension's first message; ctx bounds only that wait.
// The relay owns both streams, and closes those that are an io.Closer when it ends.
func NewRelay(ctx context.Context, in io.Reader, out io.Writer, opts *RelayOptions) (*Relay, error) {
	in = pollable(in)
	r := &Relay{
		link:    link.New(port{in: in, out: out, buffered: bufio.NewReaderSize(in, 64<<10)}),
		log:     slog.New(slog.DiscardHandler),
		greeted: make(chan struct{}),
	}
	if opts != nil && opts.Logger != nil {
		r.log = opts.Logger
	}
	r.link.Start(r.receive)
	select {
	case <-r.greeted:
	case <-r.link.Done():
	case <-ctx.Done():
	}
	if !r.isGreeted() {
		err := errors.Join(context.Cause(ctx), r.link.Err(), r.Close())
		return nil, fmt.Errorf("the extension did not greet its host: %w", err)
	}
	if r.about.Version != version.Number {
		r.log.Warn("the extension is of another version: reload it at chrome://extensions",
			"extension", r.about.Version, "host", version.Number)
	}
	return r, nil
}

// About implements transport.Transport. But for Policy, it is what the worker said in its first message.
func (r *Relay) About() transport.About {
	about := r.about
	about.Policy, _ = r.policy.Load().(string)
	return about
}

// Report implements transport.Reporter. The extension's popup shows it.
func (r *Relay) Report(report transport.Report) {
	params, _ := protocol.Marshal(report) // strings and numbers
	r.call(protocol.Unhurried(context.Background()), link.Session{}, request{Op: "report", Params: params})
}

// Tabs implements transport.Transport.
func (r *Relay) Tabs(ctx context.Context) ([]transport.Tab, error) {
	var tabs []transport.Tab
	err := r.ask(ctx, request{Op: "tabs"}, &tabs)
	return tabs, err
}

// Open implements transport.Transport.
func (r *Relay) Open(ctx context.Context, active bool) (transport.TabID, error) {
	var tab transport.TabID
	params, _ := protocol.Marshal(protocol.Params{"agent": transport.AgentOf(ctx)}) // a string
	err := r.ask(ctx, request{Op: "open", Active: active, Params: params}, &tab)
	return tab, err
}

// Ask implements transport.Asker.
func (r *Relay) Ask(ctx context.Context, tab transport.TabID, question transport.Question) (transport.Answer, error) {
	var reply struct {
		Answer transport.Answer `json:"answer"`
	}
	params, err := protocol.Marshal(question)
	if err == nil {
		err = r.ask(ctx, request{Op: "ask", Tab: tab, Params: params}, &reply)
	}
	return reply.Answer, err
}

// Attach implements transport.Transport.
func (r *Relay) Attach(ctx context.Context, tab transport.TabID) error {
	r.link.EndSession(link.Session{Tab: tab})
	err := r.ask(ctx, request{Op: "attach", Tab: tab}, nil)
	if err == nil {
		r.policy.Store("")
	} else if protocol.ReasonOf(err) == protocol.Policy {
		r.policy.Store(err.Error())
		return fault.NotAllowed.Errorf("a policy of this managed browser keeps extensions from debugging the tab (%w); nothing was done. "+
			"Only its administrator can lift it: chrome://policy shows runtime_blocked_hosts under ExtensionSettings, DisableScreenshots, or a data loss rule", err)
	}
	return err
}

// Do implements transport.Transport. OpenWorld and EvictFrames wait at most half
// a second for a frame that runs no scripts, and fail on a page that is closed
// to extensions, such as about:blank.
func (r *Relay) Do(ctx context.Context, tab transport.TabID, op transport.Op) error {
	if op == transport.Detach {
		r.link.EndSession(link.Session{Tab: tab})
	}
	return r.ask(ctx, request{Op: string(op), Tab: tab}, nil)
}

// Send implements transport.Transport. It never blocks.
func (r *Relay) Send(ctx context.Context, c transport.Command) func() ([]byte, error) {
	if err := link.CheckParams(c.Method, c.Params); err != nil {
		return link.Failed(err)
	}
	return r.call(ctx, link.Session{Tab: c.Tab, ID: c.Session},
		request{Op: "send", Tab: c.Tab, Session: c.Session, Method: c.Method, Params: c.Params})
}

// Listen implements transport.Transport. If espai is already paused, or the link
// has ended, handle is told so before Listen returns.
func (r *Relay) Listen(handle func(transport.Event)) { r.link.Listen(handle) }

// Close implements transport.Transport. The extension then starts a new host.
func (r *Relay) Close() error { return r.link.Close() }

func (r *Relay) call(ctx context.Context, session link.Session, req request) link.Wait {
	return r.link.Call(ctx, session, func(id int64) ([]byte, error) {
		req.ID, req.Silent = id, protocol.IsUnhurried(ctx)
		return easyjson.Marshal(req)
	})
}

func (r *Relay) ask(ctx context.Context, req request, result any) error {
	data, err := r.call(ctx, link.Session{}, req)()
	if err != nil || result == nil {
		return err
	}
	return protocol.Unmarshal(data, result)
}

func (r *Relay) isGreeted() bool {
	select {
	case <-r.greeted:
		return true
	default:
		return false
	}
}

func (r *Relay) receive(frame []byte) error {
	if !bytes.HasPrefix(frame, []byte("[")) {
		return r.receiveOne(frame)
	}
	// Messages that were ready together come as a list.
	list := jlexer.Lexer{Data: frame}
	for list.Delim('['); !list.IsDelim(']'); list.WantComma() {
		if err := r.receiveOne(list.Raw()); err != nil {
			return err
		}
	}
	return nil
}

func (r *Relay) receiveOne(frame []byte) error {
	var e envelope
	if err := easyjson.Unmarshal(frame, &e); err != nil {
		// The decoder's message would quote the frame, which may hold secrets.
		return fmt.Errorf("a frame of %d bytes is not a message from espai's extension", len(frame))
	}
	switch {
	case !r.isGreeted():
		if e.Event != "hello" {
			return errors.New("the first message is not from espai's extension")
		}
		var names transport.About // an older extension gives none
		_ = protocol.Unmarshal(frame, &names)
		r.about = transport.About{Host: names.Host, Profile: names.Profile, Version: e.Version, Stamp: e.Stamp, Browser: e.Browser, Origin: e.Origin}
		if e.Paused {
			r.link.Emit(transport.Paused{Paused: true})
		}
		close(r.greeted)
	case e.Refusal == string(fault.NotAllowed) && e.Error != nil:
		r.link.Reply(e.ID, nil, fault.NotAllowed.Errorf("%s", e.Error.Message))
	case e.Refusal != "":
		r.link.Reply(e.ID, nil, refusal(e.Refusal))
	case e.Error != nil:
		r.link.Reply(e.ID, nil, e.Error)
	case e.ID != 0:
		r.link.Reply(e.ID, e.Result, nil)
	default:
		if event := e.event(); event != nil {
			r.link.Emit(event)
		}
	}
	return nil
}

func refusal(reason string) error {
	switch fault.Kind(reason) {
	case fault.Paused:
		return fault.Paused.Errorf("the user has paused espai; only they can resume it, with the switch in the extension's popup")
	case fault.TooLarge:
		return link.ReplyTooLarge()
	default:
		return fault.Unsupported.Errorf("the extension does not know this operation: " +
			"if it is older than the host, reload it at chrome://extensions")
	}
}

// port is the host's end of a native messaging port.
type port struct {
	in       io.Reader
	out      io.Writer
	buffered *bufio.Reader
}

func (p port) Read() ([]byte, error)      { return nativemsg.Read(p.buffered) }
func (p port) Write(message []byte) error { return nativemsg.Write(p.out, message) }

// Join implements link.Joiner: each message costs the browser a trip through three of its threads.
func (port) Join(messages [][]byte) []byte {
	return slices.Concat([]byte("["), bytes.Join(messages, []byte(",")), []byte("]"))
}

func (p port) Close() error {
	var err error
	for _, stream := range []any{p.out, p.in} {
		if closer, ok := stream.(io.Closer); ok {
			err = errors.Join(err, closer.Close())
		}
	}
	return err
}
