package guest

import (
	"fmt"
	"net/http"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"github.com/espai/espai/internal/testkit/must"
	"github.com/espai/espai/internal/testkit/testbrowser"
)

// program is the user's other program: a window in front, which counts its keys.
type program struct {
	id   string
	keys atomic.Int64
}

func startProgram(t *testing.T) *program {
	t.Helper()
	conn, err := xgb.NewConnDisplay(chrome.Display())
	must.Do(t, err)
	t.Cleanup(conn.Close)
	id, err := xproto.NewWindowId(conn)
	must.Do(t, err)
	xproto.CreateWindow(conn, 0, id, xproto.Setup(conn).DefaultScreen(conn).Root, 900, 600, 300, 200, 0, xproto.WindowClassInputOutput, 0,
		xproto.CwEventMask, []uint32{xproto.EventMaskKeyPress})
	xproto.MapWindow(conn, id)
	p := &program{id: fmt.Sprint(id)}
	go func() {
		for {
			switch event, err := conn.WaitForEvent(); event.(type) {
			case xproto.KeyPressEvent:
				p.keys.Add(1)
			case nil:
				if err == nil {
					return
				}
			}
		}
	}()
	p.awaitFront(t)
	return p
}

func (p *program) awaitFront(t *testing.T) {
	t.Helper()
	until(t, "the user's program to be in front", func() bool {
		out, _ := exec.CommandContext(t.Context(), "xdotool", "getactivewindow").Output() // it fails while none is
		return strings.TrimSpace(string(out)) == p.id
	})
}

func TestTheUserKeepsTheKeyboard(t *testing.T) {
	next := site.Page(`<title>Next</title>`)
	html := `<a target=_blank href="` + next + `">Link</a>
		<button onclick="window.open('` + next + `', '', 'width=300,height=300')">Popup</button>
		<a href="` + next + `" onclick="onbeforeunload = (e) => e.preventDefault()">Leave</a>`
	for _, name := range []string{"Link", "Popup", "Leave"} {
		t.Run(name, func(t *testing.T) {
			tab, user := page(t, html), startProgram(t)
			// With this delay xdotool types five keys a second.
			typing := exec.CommandContext(testbrowser.Context(t), "xdotool", "type", "--delay", "400", strings.Repeat("a", 30))
			must.Do(t, typing.Start())
			until(t, "the first keys", func() bool { return user.keys.Load() > 1 })

			var result struct {
				NewTab int `json:"new_tab"`
			}
			tab.Post("click", map[string]string{"name": name}).OK().Decode(&result)
			if name == "Leave" {
				user.awaitFront(t)
				tab.Post("dialog", `{"accept":true}`).OK("Next")
			} else {
				defer host.Do(t, http.MethodDelete, fmt.Sprint("/tabs/", result.NewTab), nil)
				host.Do(t, http.MethodPost, fmt.Sprintf("/tabs/%d/wait", result.NewTab), `{"js":"document.title === 'Next'"}`).OK()
			}
			must.Do(t, typing.Wait())
			if got := user.keys.Load(); got < 29 {
				t.Errorf("the user's program got %d of 30 keys", got)
			}
			var front int
			inWorker(t, &front, "chrome.tabs.query({windowType: 'normal'}).then(tabs => tabs.findIndex(tab => tab.active))")
			if front != 0 {
				t.Errorf("the user's tab has given way to tab number %d", front)
			}
		})
	}
}
