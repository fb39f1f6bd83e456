package mcp_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/espai/espai/httpapi/mcp"
)

func TestToolsDoNotGuessAmongBrowsers(t *testing.T) {
	var hosts []mcp.Host
	for _, name := range []string{"home", "work"} {
		host := serving(t, func(w http.ResponseWriter, r *http.Request) {
			fmt.Fprintf(w, "%s, for %s", name, r.Header.Get("X-Espai-Agent"))
		})
		host.Profile = name
		hosts = append(hosts, host)
	}
	var closed atomic.Int64
	running := func(context.Context) ([]mcp.Host, error) { return hosts[:2-closed.Load()], nil }
	free, _ := connect(t, &mcp.Options{Hosts: running})
	pinned, _ := connect(t, &mcp.Options{Hosts: running, Profile: "home"})
	want := func(call func(string, any) (string, bool), profile, part string) {
		t.Helper()
		if text, _ := call("tabs", map[string]any{"profile": profile}); !strings.Contains(text, part) {
			t.Errorf("with the profile %q: got %q, want %q", profile, text, part)
		}
	}
	want(free, "", "several browsers")
	want(free, "Work", "work, for test")
	want(free, "", "work, for test")
	want(pinned, "", "home, for test")
	want(pinned, "work", "keep it to the profile")
	closed.Store(1)
	want(free, "", `no browser with the profile "work"`)
}
