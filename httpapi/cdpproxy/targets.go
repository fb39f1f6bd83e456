package cdpproxy

import (
	"context"
	"crypto/rand"
	"slices"

	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/runtime"
	cdptarget "github.com/chromedp/cdproto/target"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/protocol"
)

// origin is how a client came by a tab.
type origin int

const (
	opened origin = iota // by the client, or by one of its pages
	lent                 // it is the user's, and was named in the address
)

// target is a leased tab, or a frame or worker in one. It has one debugger session.
type target struct {
	tab     browser.TabID
	child   string // the debugger session of a frame or worker
	parent  *target
	info    protocol.Params // a TargetInfo, as a map so that fields unknown to cdproto are passed on
	origin  origin
	casting bool // the client runs a screencast of its own

	treesAsked int // see getFrameTree
	held       []transport.Message
}

// session is what the client takes for a debugger session. Those on one target share its real one.
type session struct {
	id                 string
	target             *target  // nil for the browser
	parent             *session // where it was announced
	discover, attaches bool     // what it asked of Target.setDiscoverTargets and setAutoAttach
	hearsDownloads     bool
}

type targetReply struct {
	Info protocol.Params `json:"targetInfo"`
}

func (t *target) id() any { return t.info["targetId"] }

func (t *target) command(method string, params []byte) transport.Command {
	return transport.Command{Tab: t.tab, Session: t.child, Method: method, Params: params}
}

// The methods below need c.mu.

func (c *client) session(id string) *session {
	return first(c.sessions, func(s *session) bool { return s.id == id })
}

func (c *client) find(tab browser.TabID, child string) *target {
	return first(c.targets, func(t *target) bool { return t.tab == tab && t.child == child })
}

func first[T any](list []*T, matches func(*T) bool) *T {
	if i := slices.IndexFunc(list, matches); i >= 0 {
		return list[i]
	}
	return nil
}

func (c *client) add(t *target) {
	c.targets = append(c.targets, t)
	c.announce(cdptarget.TargetCreated.Method, targetReply{t.info})
}

// announce notifies the sessions that discover targets.
func (c *client) announce(method string, params any) {
	for _, s := range c.sessions {
		if s.discover {
			c.emit(s, method, params)
		}
	}
}

// open starts a session on a target, or with nil on the browser.
func (c *client) open(parent *session, t *target) *session {
	s := &session{id: rand.Text(), target: t, parent: parent}
	c.sessions = append(c.sessions, s)
	c.emit(parent, cdptarget.AttachedToTarget.Method, protocol.Params{"sessionId": s.id, "targetInfo": infoOf(t), "waitingForDebugger": false})
	return s
}

func infoOf(t *target) protocol.Params {
	if t == nil {
		return protocol.Params{"targetId": "browser", "type": "browser", "title": "", "url": "", "attached": true, "canAccessOpener": false}
	}
	return t.info
}

// end ends a session, and those that were announced in it.
func (c *client) end(s *session) {
	for child := s; child != nil; {
		if child = first(c.sessions, func(other *session) bool { return other.parent == s }); child != nil {
			c.end(child)
		}
	}
	c.sessions = slices.DeleteFunc(c.sessions, func(other *session) bool { return other == s })
	c.emit(s.parent, cdptarget.DetachedFromTarget.Method, protocol.Params{"sessionId": s.id, "targetId": infoOf(s.target)["targetId"]})
}

// drop takes a target, which may be nil, and all beneath it out of the client's sight.
func (c *client) drop(t *target) {
	if t == nil || !slices.Contains(c.targets, t) {
		return
	}
	c.dropChildren(t)
	for s := c.sessionOn(t); s != nil; s = c.sessionOn(t) {
		c.end(s)
	}
	c.targets = slices.DeleteFunc(c.targets, func(other *target) bool { return other == t })
	c.announce(cdptarget.TargetDestroyed.Method, protocol.Params{"targetId": t.id()})
}

func (c *client) dropChildren(t *target) {
	for _, other := range slices.Clone(c.targets) {
		if other.parent == t {
			c.drop(other)
		}
	}
}

func (c *client) sessionOn(t *target) *session {
	return first(c.sessions, func(s *session) bool { return s.target == t })
}

// handleChild follows the frames and workers that the browser attaches to for the client.
func (c *client) handleChild(parent *target, m transport.Message) {
	var e struct {
		Session string          `json:"sessionId"`
		Info    protocol.Params `json:"targetInfo"`
	}
	if protocol.Unmarshal(m.Params, &e) != nil || e.Session == "" {
		return
	}
	if m.Method == cdptarget.DetachedFromTarget.Method {
		c.drop(c.find(m.Tab, e.Session))
		return
	}
	child := &target{tab: m.Tab, child: e.Session, parent: parent, info: e.Info}
	c.add(child)
	owner := first(c.sessions, func(s *session) bool { return s.target == parent && s.attaches })
	if owner == nil { // it has detached, and nobody else would let the child run
		c.lease.Send(context.Background(), child.command(runtime.RunIfWaitingForDebugger.Method, nil))
		return
	}
	c.sessions = append(c.sessions, &session{id: e.Session, target: child, parent: owner})
	c.emit(owner, m.Method, jsonv2.Value(m.Params))
}
