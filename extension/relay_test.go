package extension_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/browser/transport/transporttest"
	"github.com/espai/espai/extension"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/testkit/must"
	"github.com/espai/espai/internal/version"
	"github.com/espai/espai/nativemsg"
)

const hello = `{"event":"hello","version":"9.9","stamp":"abc","browser":"Brave"}`

// greeted returns a relay, and the browser's end of its port.
func greeted(t *testing.T) (*extension.Relay, net.Conn) {
	t.Helper()
	host, browser := net.Pipe()
	go nativemsg.Write(browser, []byte(hello)) //nolint:errcheck // NewRelay then fails
	relay, err := extension.NewRelay(t.Context(), host, host, nil)
	must.Do(t, err)
	t.Cleanup(func() { must.Do(t, relay.Close()) })
	return relay, browser
}

func TestHelloAndEvents(t *testing.T) {
	relay, browser := greeted(t)
	if got, want := relay.About(), (transport.About{Version: "9.9", Stamp: "abc", Browser: "Brave"}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	events := transporttest.Record(relay)
	for _, message := range []string{
		`{"event":"message","tab":3,"session":"S","method":"A.b","params":{"half":"\ud83d"}}`,
		`{"event":"from a later version"}`,
		`{"id":77,"result":{"nobody":"waits"}}`,
		`{"event":"navigated","tab":3,"url":"half \ud83d"}`,
		`not JSON`,
	} {
		must.Do(t, nativemsg.Write(browser, []byte(message)))
	}
	transporttest.Want(t, events, transport.Ended{})
	want := []transport.Event{
		transport.Message{Tab: 3, Session: "S", Method: "A.b", Params: []byte(`{"half":"\ud83d"}`)},
		transport.Navigated{Tab: 3, URL: "half \ufffd"},
		transport.Ended{},
	}
	if diff := cmp.Diff(want, events.Events()); diff != "" {
		t.Error(diff)
	}
}

func TestFrozenBrowserHoldsNoCaller(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		relay, _ := greeted(t)
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		for range 1000 {
			relay.Send(ctx, transport.Command{Tab: 1, Method: "Page.enable"})
		}
		if _, err := relay.Tabs(ctx); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v, want the deadline", err)
		}
	})
}

func TestBrowserLeavesMidCall(t *testing.T) {
	relay, browser := greeted(t)
	wait := relay.Send(t.Context(), transport.Command{Tab: 1, Method: "Page.enable"})
	must.Do(t, browser.Close())
	if _, err := wait(); !errors.Is(err, fault.BrowserGone) {
		t.Errorf("got %v, want ErrBrowserGone", err)
	}
	transporttest.Want(t, transporttest.Record(relay), transport.Ended{})
}

func TestNewRelayWithoutAnExtension(t *testing.T) {
	for _, input := range []string{"", "typed at a terminal\n", "\x02\x00\x00\x00{}"} {
		if _, err := extension.NewRelay(t.Context(), strings.NewReader(input), io.Discard, nil); !errors.Is(err, fault.BrowserGone) {
			t.Errorf("input %q: got %v, want ErrBrowserGone", input, err)
		}
	}
	synctest.Test(t, func(t *testing.T) {
		// Like stdin, this reader cannot be interrupted.
		silent, w := io.Pipe()
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if _, err := extension.NewRelay(ctx, struct{ io.Reader }{silent}, io.Discard, nil); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v, want the deadline", err)
		}
		must.Do(t, w.Close())
	})
}

func FuzzEnvelope(f *testing.F) {
	for _, seed := range []string{
		hello, `null`, `{"id":1,"result":{"a":[1]}}`, `{"id":1,"error":{"code":-1,"message":"\ud83d"}}`, `{"id":1,"refusal":"paused"}`,
		`{"event":"message","tab":1,"method":"Target.detachedFromTarget","params":{"sessionId":"S"}}`, `{"event":"closed","tab":1}`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, message []byte) {
		relay, browser := greeted(t)
		events := transporttest.Record(relay)
		wait := relay.Send(t.Context(), transport.Command{Tab: 1, Method: "A.b"})
		_ = nativemsg.Write(browser, message) // the relay may hang up
		must.Do(t, browser.Close())
		if result, err := wait(); err == nil && !bytes.Contains(message, result) {
			t.Errorf("the result %q is not in the message", result)
		}
		transporttest.Want(t, events, transport.Ended{})
	})
}

func TestFilesCarryTheIdentity(t *testing.T) {
	if id, err := extension.IDOf(extension.Key); id != extension.ID || err != nil {
		t.Errorf("the stock key gives %q, %v", id, err)
	}
	stock, err := extension.Files(extension.Identity{})
	must.Do(t, err)
	custom, err := extension.Files(extension.Identity{HostName: "com.example.reader", Key: "a2V5", Name: `The "reader"`})
	must.Do(t, err)
	var manifest struct{ Name, Key string }
	must.Do(t, json.Unmarshal(custom["manifest.json"], &manifest))
	if manifest.Name != `The "reader"` || manifest.Key != "a2V5" || !bytes.Contains(custom["build.js"], []byte(`"com.example.reader"`)) {
		t.Errorf("got %+v and %s", manifest, custom["build.js"])
	}
	if bytes.Equal(stock[extension.StampFile], custom[extension.StampFile]) {
		t.Error("two builds have one stamp")
	}
	for _, bad := range []extension.Identity{{HostName: `a"b`}, {Key: "-----BEGIN PUBLIC KEY-----"}} {
		if _, err := extension.Files(bad); !errors.Is(err, fault.BadValue) {
			t.Errorf("%+v: got %v, want ErrInvalid", bad, err)
		}
	}
}

func TestAPolicyIsNamedUntilItIsLifted(t *testing.T) {
	relay, browser := greeted(t)
	attach := func(reply map[string]any) error {
		done := make(chan error)
		go func() { done <- relay.Attach(t.Context(), 1) }()
		frame, err := nativemsg.Read(browser)
		must.Do(t, err)
		var request struct{ ID int }
		must.Do(t, json.Unmarshal(frame, &request))
		reply["id"] = request.ID
		frame, err = json.Marshal(reply)
		must.Do(t, err)
		must.Do(t, nativemsg.Write(browser, frame))
		return <-done
	}
	for _, message := range []string{"Host access is restricted by policy.", "Screenshot capture is restricted by policy."} {
		err := attach(map[string]any{"error": map[string]string{"message": message}})
		if !errors.Is(err, fault.NotAllowed) || !strings.Contains(err.Error(), "chrome://policy") || !strings.Contains(relay.About().Policy, message) {
			t.Errorf("%s: got %v, and %+v", message, err, relay.About())
		}
	}
	must.Do(t, attach(map[string]any{"result": struct{}{}}))
	if policy := relay.About().Policy; policy != "" {
		t.Errorf("after a tab was attached, the policy is %q", policy)
	}
}

func TestTheManifestAsksForTheOldestChromium(t *testing.T) {
	files, err := extension.Files(extension.Identity{})
	must.Do(t, err)
	var manifest struct {
		Oldest int `json:"minimum_chrome_version,string"`
	}
	must.Do(t, json.Unmarshal(files["manifest.json"], &manifest))
	if manifest.Oldest != version.OldestChromium {
		t.Errorf("got %d, want %d", manifest.Oldest, version.OldestChromium)
	}
}
