// Package testguarded serves a test's browser as the stock host does: behind the
// guard, with the routes for outside clients, and listed in a registry.
package testguarded

import (
	"context"
	"errors"
	"net/http"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/httpapi"
	"github.com/espai/espai/httpapi/cdpproxy"
	"github.com/espai/espai/httpapi/host"
	"github.com/espai/espai/internal/testkit/testbrowser"
	"github.com/espai/espai/internal/testkit/testhost"
	"github.com/espai/espai/registry"
)

// Host is a test host whose URL is the guarded one.
type Host struct {
	*testhost.Host
	Registry registry.File
	Entry    registry.Instance
	// Stop ends the guarded server, and leaves the browser.
	Stop func() error
}

// Start starts a browser and serves it. The caller must close it.
func Start(options testbrowser.Options) (*Host, error) {
	plain, err := testhost.Start(options, func(*browser.Browser) http.Handler { return http.NotFoundHandler() })
	if err != nil {
		return nil, err
	}
	h, err := Serve(plain)
	if err != nil {
		return nil, errors.Join(err, plain.Close())
	}
	return h, nil
}

// New is Start for one test.
func New(t testing.TB, options testbrowser.Options) *Host {
	t.Helper()
	testbrowser.Need(t)
	h, err := Start(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := h.Close(); err != nil {
			t.Error(err)
		}
	})
	return h
}

// Serve serves a browser that is running already, with its registry in that browser's HOME.
func Serve(plain *testhost.Host) (*Host, error) {
	h := &Host{Host: new(*plain), Registry: registry.File(filepath.Join(plain.Chrome.Home, "espai.toml"))}
	api := httpapi.New(h.Browser, &httpapi.Options{Routes: cdpproxy.Routes(h.Browser), Guide: cdpproxy.Guide})
	ctx, cancel := context.WithCancel(context.Background())
	ready, ended := make(chan registry.Instance, 1), make(chan error, 1)
	go func() {
		ended <- host.Serve(ctx, api, &host.Options{
			Kind: registry.Extension, Registry: h.Registry, Ready: func(in registry.Instance) { ready <- in },
		})
	}()
	h.Stop = sync.OnceValue(func() error {
		cancel()
		return <-ended
	})
	select {
	case h.Entry = <-ready:
		h.URL = h.Entry.URL()
		return h, nil
	case err := <-ended:
		return nil, err
	}
}

// Close ends the server and the browser.
func (h *Host) Close() error { return errors.Join(h.Stop(), h.Host.Close()) }

// AwaitReturn waits until no client holds these tabs. A client that only hangs up cannot know when that is.
func (h *Host) AwaitReturn(t testing.TB, tabs ...browser.TabID) {
	t.Helper()
	ctx := testbrowser.Context(t)
	for slices.ContainsFunc(tabs, h.Browser.Leased) {
		if _, err := h.Browser.Tabs(ctx); err != nil { // a round trip to the browser paces the loop
			t.Fatal(err)
		}
	}
}
