// Package clipboard is a clipboard of espai's own. It stands in for the user's while an action
// runs, so that a page neither reads what the user copied nor overwrites it.
package clipboard

import (
	"context"
	"crypto/rand"
	_ "embed" // for the script
	"fmt"
	"regexp"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"

	"github.com/espai/espai/input"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/protocol"
)

const plainText = "text/plain"

//go:embed guard.js
var guardSource string

// install is an expression for a frame's guard. It is sent with every action, so it goes without comments and indentation.
var install = sync.OnceValue(func() string {
	bare := regexp.MustCompile(`(?s)/\*\*.*?\*/|(?m)^ *(//[^\n]*)?`).ReplaceAllString(guardSource, "")
	return fmt.Sprintf("(%s)(%q)", bare, guardName())
})

var guardName = sync.OnceValue(rand.Text)

// installed is an expression for a frame's guard, if it has one.
func installed() string { return fmt.Sprintf("window[Symbol.for(%q)]?", guardName()) }

// contents are texts by media type. They are replaced, and never changed.
type contents map[string]string

// Frame is where a frame's own scripts run.
type Frame struct {
	Session cdp.Session
	Context int // 0 for the session's topmost frame
}

// Clipboard holds what was last copied. The zero value is empty, and safe for concurrent use.
type Clipboard struct {
	mu       sync.Mutex
	contents contents
}

// Text returns the contents as plain text.
func (c *Clipboard) Text() string { return c.get()[plainText] }

// Empty reports whether there is nothing to paste.
func (c *Clipboard) Empty() bool { return len(c.get()) == 0 }

func (c *Clipboard) get() contents {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.contents
}

func (c *Clipboard) set(copied contents) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.contents = copied
}

// Guard sends what a frame's scripts copy to c, for at most limit, ahead of any later command.
// The caller runs collect, which returns once the guard, the frame or ctx has ended.
func (c *Clipboard) Guard(ctx context.Context, f Frame, limit time.Duration) (collect func()) {
	// In whole seconds, so that the page finds the same text among those that it has compiled.
	wait := f.start(ctx, install(), "begin", (limit.Truncate(time.Second) + time.Second).Milliseconds())
	return func() {
		for {
			copied, err := wait()
			if copied == nil || err != nil {
				return
			}
			c.set(copied)
			wait = f.start(ctx, installed(), "nextWrite", nil)
		}
	}
}

// Finish ends a frame's guard after grace, or sooner at the user's first key or click.
func Finish(ctx context.Context, f Frame, grace time.Duration) {
	f.start(protocol.Unhurried(ctx), installed(), "finish", grace.Milliseconds())
}

// Edit calls press, which sends a clipboard key to a guarded frame, and then makes the key's edit there.
func (c *Clipboard) Edit(ctx context.Context, f Frame, edit input.Edit, press func() error) error {
	var pasted contents
	if held := c.get(); edit == input.Paste {
		pasted = held
	} else if edit == input.PasteText {
		if edit = input.Paste; held[plainText] != "" {
			pasted = contents{plainText: held[plainText]}
		}
	}
	if _, err := f.start(ctx, installed(), "beforeKey", pasted)(); err != nil {
		return err
	}
	if err := press(); err != nil {
		return err
	}
	copied, err := f.start(ctx, installed(), "afterKey", protocol.Params{"edit": edit, "contents": pasted})()
	if len(copied) > 0 {
		c.set(copied)
	}
	if protocol.ReasonOf(err) == protocol.DocumentGone {
		return nil // the page had a use of its own for the key
	}
	return err
}

// start calls a method of the guard.
func (f Frame) start(ctx context.Context, guard, method string, argument any) (wait func() (contents, error)) {
	encoded, _ := protocol.Marshal(argument) // numbers and strings always encode
	sent := protocol.Start(ctx, f.Session, runtime.Evaluate.Method, runtime.EvaluateParams{
		Expression: fmt.Sprintf("%s.%s(%s)", guard, method, encoded), ContextID: runtime.ExecutionContextID(f.Context),
		AwaitPromise: new(true), ReturnByValue: new(true), Silent: new(true),
	})
	return func() (contents, error) {
		var reply struct {
			Result struct {
				Value       contents `json:"value"`
				Description string   `json:"description"`
			} `json:"result"`
			Exception *struct{} `json:"exceptionDetails"`
		}
		err := sent(&reply)
		if err == nil && reply.Exception != nil {
			err = fault.NotApplied.Errorf("the page kept the key from copying or pasting: %.200s", reply.Result.Description)
		}
		return reply.Result.Value, err
	}
}
