package testbrowser

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/espai/espai/extension"
	"github.com/espai/espai/internal/protocol"
)

// Popup is the extension's open popup, reached from outside the extension.
type Popup struct {
	browser         *Browser
	target, session string
}

// OpenPopup opens the extension's popup: in a headed browser, with a click on its icon.
func (b *Browser) OpenPopup(ctx context.Context) (*Popup, error) {
	p := &Popup{browser: b}
	var err error
	if b.opts.Headed {
		err = b.clickUntil(ctx, iconX, iconY, func() (bool, error) { return p.find(ctx) })
	} else if err = b.InWorker(ctx, "chrome.action.openPopup()", nil); err == nil {
		err = poll(ctx, func() (bool, error) { return p.find(ctx) })
	}
	var attached struct {
		SessionID string `json:"sessionId"`
	}
	if err == nil {
		err = b.CDP.Call(ctx, "Target.attachToTarget", protocol.Params{"targetId": p.target, "flatten": true}, &attached)
	}
	if err != nil {
		return nil, fmt.Errorf("open the popup: %w", err)
	}
	p.session = attached.SessionID
	return p, p.Until(ctx, "document.body?.dataset.state")
}

func (p *Popup) find(ctx context.Context) (bool, error) {
	var listed struct {
		Infos []struct {
			ID  string `json:"targetId"`
			URL string `json:"url"`
		} `json:"targetInfos"`
	}
	err := p.browser.CDP.Call(ctx, "Target.getTargets", nil, &listed)
	for _, info := range listed.Infos {
		if info.URL == extension.Origin(extension.ID)+"popup.html" {
			p.target = info.ID
			return true, nil
		}
	}
	return false, err
}

// Call runs a DevTools protocol command in the popup.
func (p *Popup) Call(ctx context.Context, method string, params, result any) error {
	return p.browser.CDP.CallIn(ctx, p.session, method, params, result)
}

// Eval evaluates an expression, and decodes its awaited value into result, which may be nil.
func (p *Popup) Eval(ctx context.Context, expression string, result any) error {
	var reply evaluation
	if err := p.Call(ctx, "Runtime.evaluate", evaluate(expression), &reply); err != nil {
		return err
	}
	return reply.decode(result)
}

// Until waits until an expression is truthy.
func (p *Popup) Until(ctx context.Context, expression string) error {
	var text string
	err := poll(ctx, func() (ok bool, err error) {
		err = errors.Join(p.Eval(ctx, "document.body?.innerText ?? ''", &text), p.Eval(ctx, "!!("+expression+")", &ok))
		if protocol.ReasonOf(err) == protocol.DocumentGone { // it is still loading
			return false, nil
		}
		return ok, err
	})
	if err != nil {
		return fmt.Errorf("wait for %s in a popup that says %q: %w", expression, text, err)
	}
	return nil
}

// SetPaused clicks the Pause switch, unless it stands as wanted, and waits until the worker has followed.
func (p *Popup) SetPaused(ctx context.Context, paused bool) error {
	// A popup that has yet to draw drops its input.
	err := poll(ctx, func() (bool, error) {
		var toggle struct {
			X       float64 `json:"x"`
			Y       float64 `json:"y"`
			Checked bool    `json:"checked"`
		}
		const where = "(e => ({...e.getBoundingClientRect().toJSON(), checked: e.checked}))(document.getElementById('pause'))"
		err := p.Eval(ctx, where, &toggle)
		if err != nil || toggle.Checked == paused {
			return true, err
		}
		for _, step := range []string{"mousePressed", "mouseReleased"} {
			click := protocol.Params{"type": step, "x": toggle.X + 5, "y": toggle.Y + 5, "button": "left", "clickCount": 1}
			err = errors.Join(err, p.Call(ctx, "Input.dispatchMouseEvent", click, nil))
		}
		return false, err
	})
	if err != nil {
		return err
	}
	return p.Until(ctx, fmt.Sprintf("(document.body.dataset.state === 'paused') === %t", paused))
}

// Press clicks the element that a selector matches, once.
func (p *Popup) Press(ctx context.Context, selector string) error {
	element := fmt.Sprintf("document.querySelector(%q)", selector)
	if err := p.Until(ctx, element); err != nil {
		return err
	}
	var box struct {
		X float64 `json:"x"`
		Y float64 `json:"y"`
	}
	mouse := func(step, button string) error {
		return p.Call(ctx, "Input.dispatchMouseEvent", protocol.Params{"type": step, "x": box.X + 5, "y": box.Y + 5, "button": button, "clickCount": 1}, nil)
	}
	// A popup that has yet to draw drops its input.
	err := poll(ctx, func() (hovered bool, err error) {
		err = errors.Join(p.Eval(ctx, element+".getBoundingClientRect().toJSON()", &box), mouse("mouseMoved", "none"), p.Eval(ctx, element+".matches(':hover')", &hovered))
		return hovered, err
	})
	if err == nil {
		err = mouse("mousePressed", "left")
		_ = mouse("mouseReleased", "left") // the popup may close before it replies
	}
	return err
}

// Close closes the popup.
func (p *Popup) Close(ctx context.Context) error {
	_ = p.Eval(ctx, "window.close()", nil) // the reply may go with it
	return poll(ctx, func() (bool, error) {
		found, err := p.find(ctx)
		return !found, err
	})
}

func poll(ctx context.Context, done func() (bool, error)) error {
	for {
		if ok, err := done(); ok || err != nil {
			return err
		}
		select {
		case <-time.After(20 * time.Millisecond):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}
