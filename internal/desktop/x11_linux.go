package desktop

import (
	"io"
	"os"
	"sync"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
)

// Who asks for a window to be activated.
const (
	fromApplication = 1
	fromPager       = 2 // a window manager takes a pager's word for the user's wish
)

// x11 speaks to a window manager that follows the Extended Window Manager Hints.
type x11 struct {
	conn         *xgb.Conn
	root         xproto.Window
	active, role xproto.Atom

	wanted chan uint32
	tasks  sync.WaitGroup
}

var silenceLibrary = sync.OnceFunc(func() { xgb.Logger.SetOutput(io.Discard) })

// dial reports the active window, and then each change of it. Without a display it returns nil.
func dial(l listener) manager {
	if os.Getenv("DISPLAY") == "" {
		return nil
	}
	silenceLibrary()
	conn, err := xgb.NewConn()
	if err != nil {
		return nil
	}
	x := &x11{conn: conn, root: xproto.Setup(conn).DefaultScreen(conn).Root, wanted: make(chan uint32, 1)}
	x.active, x.role = x.atom("_NET_ACTIVE_WINDOW"), x.atom("WM_WINDOW_ROLE")
	xproto.ChangeWindowAttributes(conn, x.root, xproto.CwEventMask, []uint32{xproto.EventMaskPropertyChange | xproto.EventMaskSubstructureNotify})
	l.moved(x.front())
	x.tasks.Go(func() {
		for {
			event, err := conn.WaitForEvent()
			if event == nil && err == nil {
				return
			}
			x.handle(event, l)
		}
	})
	x.tasks.Go(func() {
		for id := range x.wanted {
			x.request(id)
		}
	})
	return x
}

func (x *x11) handle(event xgb.Event, l listener) {
	switch e := event.(type) {
	case xproto.PropertyNotifyEvent:
		if e.Atom == x.active {
			l.moved(x.front())
		}
	case xproto.ClientMessageEvent:
		if e.Type == x.active && e.Data.Data32[0] == fromApplication && x.isBrowser(e.Window) {
			l.requested(uint32(e.Window))
		}
	}
}

func (x *x11) atom(name string) xproto.Atom {
	reply, err := xproto.InternAtom(x.conn, false, uint16(len(name)), name).Reply() //nolint:gosec // a short constant
	if err != nil || reply == nil {
		return xproto.AtomNone
	}
	return reply.Atom
}

func (x *x11) property(of xproto.Window, name xproto.Atom) []byte {
	reply, err := xproto.GetProperty(x.conn, false, of, name, xproto.GetPropertyTypeAny, 0, 16).Reply()
	if err != nil || reply == nil {
		return nil // the window has gone
	}
	return reply.Value
}

func (x *x11) windowIn(of xproto.Window, name xproto.Atom) xproto.Window {
	if value := x.property(of, name); len(value) >= 4 {
		return xproto.Window(xgb.Get32(value))
	}
	return xproto.WindowNone
}

func (x *x11) front() window {
	id := x.windowIn(x.root, x.active)
	// A dialog has no role of its own.
	return window{uint32(id), id != xproto.WindowNone && (x.isBrowser(id) || x.isBrowser(x.windowIn(id, xproto.AtomWmTransientFor)))}
}

func (x *x11) isBrowser(id xproto.Window) bool {
	role := string(x.property(id, x.role))
	return role == "browser" || role == "pop-up"
}

func (x *x11) activate(id uint32) {
	select {
	case x.wanted <- id:
	default: // a request is waiting already
	}
}

func (x *x11) request(id uint32) {
	event := xproto.ClientMessageEvent{
		Format: 32, Window: xproto.Window(id), Type: x.active,
		Data: xproto.ClientMessageDataUnionData32New([]uint32{fromPager, xproto.TimeCurrentTime, 0, 0, 0}),
	}
	xproto.SendEvent(x.conn, false, x.root, xproto.EventMaskSubstructureRedirect|xproto.EventMaskSubstructureNotify, string(event.Bytes()))
}

func (x *x11) close() {
	close(x.wanted)
	x.conn.Close()
	x.tasks.Wait()
}
