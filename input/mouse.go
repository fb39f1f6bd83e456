package input

import (
	"cmp"
	"context"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	cdpinput "github.com/chromedp/cdproto/input"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/protocol"
)

// Point is a place in the tab's viewport, in CSS pixels.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// Button is a mouse button. The zero value means [Left].
type Button string

// The buttons.
const (
	Left   Button = "left"
	Right  Button = "right"
	Middle Button = "middle"
)

// buttonBits are the values of MouseEvent.buttons.
var buttonBits = map[Button]int{Left: 1, Right: 2, Middle: 4}

// ParseButton reads a button's name in any letter case. "" is [Left].
func ParseButton(name string) (Button, error) {
	button := cmp.Or(Button(strings.ToLower(name)), Left)
	if buttonBits[button] == 0 {
		return "", fault.BadRequest.Errorf(`unknown button %.40q: use "left", "right" or "middle"`, name)
	}
	return button, nil
}

// MaxClicks is the most presses that one click may have.
const MaxClicks = 100

// ClickOptions change a click. Nil means one click of the left button.
type ClickOptions struct {
	Button    Button
	Clicks    int // 2 is a double click; 0 means 1
	Modifiers Modifiers
}

func (o *ClickOptions) resolve() (ClickOptions, error) {
	options := *cmp.Or(o, &ClickOptions{})
	if options.Clicks < 0 || options.Clicks > MaxClicks {
		return options, fault.BadRequest.Errorf("clicks is %d: use 1 to %d", options.Clicks, MaxClicks)
	}
	options.Clicks = max(options.Clicks, 1)
	var err error
	options.Button, err = ParseButton(string(options.Button))
	return options, err
}

// Mouse is the pointer of one tab. It remembers where it is and what is held.
type Mouse struct {
	session cdp.Session
	at      Point
	placed  bool
	buttons int
	held    Modifiers
	drag    *drag // while Down has left the left button down
}

// NewMouse returns a mouse for the tab of s.
func NewMouse(s cdp.Session) *Mouse { return &Mouse{session: s} }

// Position returns where this mouse was last sent, and false if it has not moved yet.
func (m *Mouse) Position() (Point, bool) { return m.at, m.placed }

// SetModifiers adds modifiers to every later event. The browser does not do that
// for keys that are down: pass it [Keyboard.Held].
func (m *Mouse) SetModifiers(held Modifiers) { m.held = held }

// Pressed reports whether [Mouse.Down] has left any button down.
func (m *Mouse) Pressed() bool { return m.buttons != 0 }

// Move puts the pointer at p, with whatever it drags. The browser answers at its next frame.
func (m *Mouse) Move(ctx context.Context, p Point, modifiers Modifiers) error {
	if m.drag != nil {
		return m.drag.move(ctx, p, modifiers)
	}
	return play(ctx, m.session, stroke{press: []protocol.Command{m.move(p, modifiers)}})
}

// Click moves to p, presses and releases, without waiting in between.
func (m *Mouse) Click(ctx context.Context, p Point, options *ClickOptions) error {
	o, err := options.resolve()
	if err = cmp.Or(err, m.checkUp(o.Button)); err != nil {
		return err
	}
	var strokes []stroke
	if at, known := m.Position(); !known || at != p {
		strokes = append(strokes, stroke{press: []protocol.Command{m.move(p, o.Modifiers)}})
	}
	for count := range o.Clicks {
		o.Clicks = count + 1
		strokes = append(strokes, stroke{
			press:   []protocol.Command{m.press(p, o)},
			release: []protocol.Command{m.release(p, o)},
		})
	}
	return play(ctx, m.session, strokes...)
}

// Down moves to p and holds a button until [Mouse.Up]. Clicks says which press
// of a series this is. If it fails, the button does not stay down. An HTML5 drag
// that later moves begin is played inside the browser, as by [Mouse.Drag].
func (m *Mouse) Down(ctx context.Context, p Point, options *ClickOptions) error {
	o, err := options.resolve()
	if err = cmp.Or(err, m.checkUp(o.Button), context.Cause(ctx)); err != nil {
		return err
	}
	var commands []protocol.Command
	if o.Button == Left {
		m.drag, commands = newDrag(m, p), append(commands, interceptDrags(true))
	}
	if err := protocol.Run(ctx, m.session, append(commands, m.move(p, o.Modifiers), m.press(p, o))...); err != nil {
		_ = m.Up(ctx, p, &o) // the first error says more
		return err
	}
	return nil
}

func (m *Mouse) checkUp(button Button) error {
	if m.buttons&buttonBits[button] != 0 {
		return fault.NotActionable.Errorf("the %s button is still down, and was not pressed again; mouse_up lets it go", button)
	}
	return nil
}

// Up releases a button at p and drops what it drags, even if ctx has ended.
func (m *Mouse) Up(ctx context.Context, p Point, options *ClickOptions) error {
	o, err := options.resolve()
	if err != nil {
		return err
	}
	if m.drag != nil && o.Button == Left {
		return m.drag.drop(ctx, p, o)
	}
	return release(ctx, m.session, m.release(p, o))
}

// Tap touches p with one finger and lifts it. The pointer stays where it is, and
// the click that follows may outlast the call.
func (m *Mouse) Tap(ctx context.Context, p Point) error {
	touch := func(kind cdpinput.DispatchTouchEventType, points []*cdpinput.TouchPoint) []protocol.Command {
		return []protocol.Command{protocol.Bind(cdpinput.DispatchTouchEvent, cdpinput.DispatchTouchEventParams{Type: kind, TouchPoints: points, Modifiers: int64(m.held)})}
	}
	return play(ctx, m.session, stroke{
		press:   touch(cdpinput.DispatchTouchEventTypeTouchStart, []*cdpinput.TouchPoint{{X: p.X, Y: p.Y}}),
		release: touch(cdpinput.DispatchTouchEventTypeTouchEnd, []*cdpinput.TouchPoint{}),
	})
}

// Wheel turns the wheel over p by dx and dy pixels; positive is right and down.
// The scrolling that follows may outlast the call.
func (m *Mouse) Wheel(ctx context.Context, p Point, dx, dy float64) error {
	// cdproto omits a delta of 0, and Chromium requires both.
	wheel := protocol.Command{Method: cdpinput.DispatchMouseEvent.Method, Params: struct {
		cdpinput.DispatchMouseEventParams
		DeltaX float64 `json:"deltaX"`
		DeltaY float64 `json:"deltaY"`
	}{m.event(cdpinput.DispatchMouseEventTypeMouseWheel, p, 0), dx, dy}}
	return play(ctx, m.session, stroke{press: []protocol.Command{m.move(p, 0), wheel}})
}

func (m *Mouse) move(p Point, modifiers Modifiers) protocol.Command {
	event := m.event(cdpinput.DispatchMouseEventTypeMouseMoved, p, modifiers)
	// Chromium drags and selects only on moves that name the held button.
	for _, button := range []Button{Right, Middle, Left} {
		if m.buttons&buttonBits[button] != 0 {
			event.Button = cdpinput.MouseButton(button)
		}
	}
	return protocol.Bind(cdpinput.DispatchMouseEvent, event)
}

func (m *Mouse) press(p Point, o ClickOptions) protocol.Command {
	m.buttons |= buttonBits[o.Button]
	return m.buttonEvent(cdpinput.DispatchMouseEventTypeMousePressed, p, o)
}

func (m *Mouse) release(p Point, o ClickOptions) protocol.Command {
	m.buttons &^= buttonBits[o.Button]
	return m.buttonEvent(cdpinput.DispatchMouseEventTypeMouseReleased, p, o)
}

func (m *Mouse) buttonEvent(kind cdpinput.DispatchMouseEventType, p Point, o ClickOptions) protocol.Command {
	event := m.event(kind, p, o.Modifiers)
	event.Button, event.ClickCount = cdpinput.MouseButton(o.Button), int64(o.Clicks)
	return protocol.Bind(cdpinput.DispatchMouseEvent, event)
}

func (m *Mouse) event(kind cdpinput.DispatchMouseEventType, p Point, modifiers Modifiers) cdpinput.DispatchMouseEventParams {
	m.at, m.placed = p, true
	params := cdpinput.DispatchMouseEventParams{Type: kind, X: p.X, Y: p.Y, Buttons: int64(m.buttons), Modifiers: int64(modifiers | m.held)}
	if m.buttons != 0 {
		params.Force = 0.5 // a real mouse's pressure; some libraries take 0 for a screen reader
	}
	return params
}

// Reset releases every button that is down, even if ctx has ended. It does so
// outside the page, so that what was pressed is not clicked, and nothing is dropped.
func (m *Mouse) Reset(ctx context.Context) (err error) {
	d := m.drag
	if d != nil {
		if err = d.notice(); d.data != nil {
			cancelled := d.cancel(ctx)
			err, d = cmp.Or(err, cancelled), nil
		}
	}
	var releases []protocol.Command
	for _, button := range []Button{Left, Right, Middle} {
		if m.buttons&buttonBits[button] != 0 {
			releases = append(releases, m.release(Point{-1, -1}, ClickOptions{Button: button}))
		}
	}
	var released error // the buttons come up also after an error
	if d != nil {
		released = d.end(ctx, releases...)
	} else {
		released = release(ctx, m.session, releases...)
	}
	return cmp.Or(err, released)
}
