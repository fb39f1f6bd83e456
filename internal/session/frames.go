package session

import (
	"cmp"
	"context"
	"slices"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"github.com/espai/espai/internal/budget"
	"github.com/espai/espai/internal/policy"
	"github.com/espai/espai/internal/protocol"
)

// Frame is a frame in a tab. One on or within a blocked site has [policy.BlockedURL], and no name.
type Frame struct {
	ID, Parent, URL, Name string
}

// Frames are a tab's frames.
type Frames struct {
	List   []Frame             // all but the main one
	Owners map[string]*Session // the session of each, the main one too
}

// IsBlocked reports whether a frame is on or within a blocked site.
func (fs Frames) IsBlocked(id string) bool {
	return slices.ContainsFunc(fs.List, func(f Frame) bool { return f.ID == id && f.URL == policy.BlockedURL })
}

// Frames joins the sessions' frame trees, each of which leaves out the frames in other processes.
// A session that has not answered when ctx ends is left out.
func (t *Tab) Frames(ctx context.Context) Frames {
	sessions := slices.DeleteFunc(t.Sessions(), func(s *Session) bool { return !s.HasPage() })
	slices.SortFunc(sessions, func(a, b *Session) int { return cmp.Compare(a.Frame, b.Frame) })
	waits := make([]func() (page.GetFrameTreeResult, error), len(sessions))
	for i, s := range sessions {
		waits[i] = protocol.Send(ctx, s, page.GetFrameTree, cdp.Empty{})
	}
	all := Frames{Owners: map[string]*Session{}}
	var add func(*page.FrameTree, *Session)
	add = func(node *page.FrameTree, s *Session) {
		f := node.Frame
		if all.Owners[string(f.ID)] = s; f.ParentID != "" {
			all.List = append(all.List, Frame{string(f.ID), string(f.ParentID), budget.Clip(t.Host.Sites.Shown(f.URL), 300), f.Name})
		}
		for _, child := range node.ChildFrames {
			add(child, s)
		}
	}
	for i, wait := range waits {
		if reply, err := wait(); err == nil {
			add(reply.FrameTree, sessions[i])
		}
	}
	hideBlocked(all.List)
	return all
}

// hideBlocked gives the frames within a blocked one its URL, and takes all their names.
func hideBlocked(frames []Frame) {
	byID := map[string]Frame{}
	for _, f := range frames {
		byID[f.ID] = f
	}
	for i, f := range frames {
		for f.ID != "" && f.URL != policy.BlockedURL {
			f = byID[f.Parent]
		}
		if f.ID != "" {
			frames[i].URL, frames[i].Name = policy.BlockedURL, ""
		}
	}
}
