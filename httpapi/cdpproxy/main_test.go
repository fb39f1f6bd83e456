package cdpproxy_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/internal/testkit/must"
	"github.com/espai/espai/internal/testkit/testbrowser"
	"github.com/espai/espai/internal/testkit/testguarded"
)

// shared is headed, since only a headed browser drops the input of a tab in the background.
var shared *testguarded.Host

func TestMain(m *testing.M) {
	if testbrowser.Short() {
		return // the tests here share a browser
	}
	var err error
	code := 1
	if shared, err = testguarded.Start(testbrowser.Options{Headed: true}); err == nil {
		code = testbrowser.Run(m)
		err = shared.Close()
	}
	if err != nil {
		fmt.Println(err)
		code = 1
	}
	os.Exit(code)
}

type object = map[string]any

// frame is any message from the endpoint.
type frame struct {
	ID     int
	Method string
	Params json.RawMessage
	Result json.RawMessage
	Error  *struct {
		Code    int
		Message string
	}
}

// peer is a DevTools client with no opinions.
type peer struct {
	t      *testing.T
	ctx    context.Context
	conn   *websocket.Conn
	lastID int
}

func socketURL(h *testguarded.Host, tabs ...browser.TabID) string {
	address := []byte(strings.Replace(h.URL, "http", "ws", 1) + "/devtools/browser?")
	for _, tab := range tabs {
		address = fmt.Appendf(address, "tab=%d&", tab)
	}
	return string(address)
}

func dial(t *testing.T, address string, header http.Header) (*websocket.Conn, int) {
	t.Helper()
	conn, response, err := websocket.Dial(testbrowser.Context(t), address, &websocket.DialOptions{HTTPHeader: header})
	if response == nil {
		t.Fatal(err)
	}
	if conn != nil {
		conn.SetReadLimit(-1)
		t.Cleanup(func() { _ = conn.CloseNow() })
	}
	return conn, response.StatusCode
}

var admitted = http.Header{"X-Espai": {"1"}}

func connect(t *testing.T, h *testguarded.Host, tabs ...browser.TabID) *peer {
	t.Helper()
	conn, status := dial(t, socketURL(h, tabs...), admitted)
	if conn == nil {
		t.Fatalf("status %d", status)
	}
	t.Cleanup(func() { // before the tabs' own, which closes them through the API
		_ = conn.CloseNow()
		for _, tab := range tabs {
			for h.Browser.Leased(tab) {
				_, err := h.Browser.Tabs(context.Background())
				must.Do(t, err)
			}
		}
	})
	return &peer{t: t, ctx: testbrowser.Context(t), conn: conn}
}

func (p *peer) send(session, method string, params object) int {
	p.t.Helper()
	p.lastID++
	must.Do(p.t, wsjson.Write(p.ctx, p.conn, object{"id": p.lastID, "sessionId": session, "method": method, "params": params}))
	return p.lastID
}

// until passes over the messages before the one that matches.
func (p *peer) until(matches func(frame) bool) frame {
	p.t.Helper()
	for {
		var f frame
		must.Do(p.t, wsjson.Read(p.ctx, p.conn, &f))
		if matches(f) {
			return f
		}
	}
}

func (p *peer) try(session, method string, params object) frame {
	p.t.Helper()
	id := p.send(session, method, params)
	return p.until(func(f frame) bool { return f.ID == id })
}

func (p *peer) call(session, method string, params object) (result struct {
	SessionID, TargetID string
	TargetInfos         []struct{ TargetID, Title string }
	Result              struct{ Value any }
},
) {
	p.t.Helper()
	f := p.try(session, method, params)
	if f.Error != nil {
		p.t.Fatalf("%s: %s", method, f.Error.Message)
	}
	must.Do(p.t, json.Unmarshal(f.Result, &result))
	return result
}

func (p *peer) refused(session, method string, params object, want string) {
	p.t.Helper()
	if f := p.try(session, method, params); f.Error == nil || !strings.Contains(f.Error.Message, want) {
		p.t.Errorf("%s: got %s, %+v; want an error with %q", method, f.Result, f.Error, want)
	}
}

// attach starts a session on the client's first tab.
func (p *peer) attach() (target, session string) {
	p.t.Helper()
	target = p.call("", "Target.getTargets", nil).TargetInfos[0].TargetID
	return target, p.call("", "Target.attachToTarget", object{"targetId": target, "flatten": true}).SessionID
}

func (p *peer) shows(session, expression string, want any) {
	p.t.Helper()
	if got := p.call(session, "Runtime.evaluate", object{"expression": expression}).Result.Value; got != want {
		p.t.Errorf("%s is %v, want %v", expression, got, want)
	}
}
