package netcap_test

import (
	"testing"

	"github.com/espai/espai/internal/protocol"
	"github.com/espai/espai/internal/testkit/must"
	"github.com/espai/espai/internal/testkit/testbrowser"
	"github.com/espai/espai/netcap"
)

func TestRouterOnItsOwn(t *testing.T) {
	s, ctx := testbrowser.New(t, testbrowser.Options{Via: testbrowser.Pipe}).NewSession(t, site.Page("")), testbrowser.Context(t)
	site.File("/routed", "text/plain", "real")
	requireText := func(want string) {
		t.Helper()
		var got string
		must.Do(t, protocol.CallIsolated(ctx, s, `async (url) => (await fetch(url)).text()`, "/routed", &got))
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	router := netcap.NewRouter()
	defer router.Close()
	_, err := router.Add(netcap.Route{Action: netcap.Mock, URL: "/routed", Body: []byte("mocked")})
	must.Do(t, err)
	stop, err := router.Watch(ctx, s)
	must.Do(t, err)
	requireText("mocked")
	stop()
	requireText("real")
}
