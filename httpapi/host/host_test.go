package host_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"go.uber.org/goleak"

	"github.com/espai/espai/httpapi/host"
	"github.com/espai/espai/registry"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func scratchRegistry(t *testing.T) registry.File {
	t.Helper()
	return registry.File(filepath.Join(t.TempDir(), "espai.toml"))
}

// start returns the host's entry, and a function that stops it and returns what Serve did.
func start(t *testing.T, handler http.HandlerFunc, opts host.Options) (registry.Instance, func() error) {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	ready, done := make(chan registry.Instance, 1), make(chan error, 1)
	opts.Ready = func(entry registry.Instance) { ready <- entry }
	go func() { done <- host.Serve(ctx, handler, &opts) }()
	stop := sync.OnceValue(func() error { cancel(); return <-done })
	select {
	case entry := <-ready:
		t.Cleanup(func() { _ = stop() })
		return entry, stop
	case err := <-done:
		t.Fatal(err)
		return registry.Instance{}, nil
	}
}

// get returns the status and body, or the error.
func get(url, header, value string) string {
	request, _ := http.NewRequest(http.MethodGet, url, nil)
	request.Header.Set(header, value)
	request.Close = true
	reply, err := http.DefaultClient.Do(request)
	if err != nil {
		return err.Error()
	}
	defer reply.Body.Close()
	body, _ := io.ReadAll(reply.Body)
	return fmt.Sprint(reply.StatusCode, " ", string(body))
}

func TestServesGuardedAndListed(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	var log bytes.Buffer
	entry, stop := start(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "hello") }, host.Options{
		Kind: registry.Extension, Browser: "Chromium", Origin: "chrome-extension://abc/",
		Logger: slog.New(slog.NewTextHandler(&log, nil)),
	})
	want := registry.Instance{
		PID: os.Getpid(), Port: entry.Port, StartedAt: entry.StartedAt, Token: entry.Token,
		Kind: registry.Extension, Browser: "Chromium", Origin: "chrome-extension://abc/",
	}
	listed, err := registry.File(filepath.Join(home, "espai.toml")).List(t.Context())
	if err != nil || !slices.Equal(listed, []registry.Instance{want}) {
		t.Errorf("listed: %+v, %v", listed, err)
	}
	for _, test := range []struct{ header, value, want string }{
		{"X-Espai", "1", "200 hello"},
		{"Authorization", "Bearer " + entry.Token, "200 hello"},
		{"Accept", "image/*", "403 "},
		{"X-Espai", strings.Repeat("1", 80<<10), "431 "},
	} {
		if got := get(entry.URL()+"/tabs", test.header, test.value); !strings.HasPrefix(got, test.want) {
			t.Errorf("with %s: got %s, want %s", test.header, got, test.want)
		}
	}
	if err := stop(); err != nil {
		t.Fatal(err)
	}
	if text := log.String(); !strings.Contains(text, entry.URL()) || strings.Contains(text, entry.Token) {
		t.Errorf("the log should have the address and not the token:\n%s", text)
	}
}

func TestUnregistersThenEndsRequests(t *testing.T) {
	file, polling := scratchRegistry(t), make(chan struct{})
	entry, stop := start(t, func(w http.ResponseWriter, r *http.Request) {
		close(polling)
		<-r.Context().Done()
		text, _ := os.ReadFile(string(file))
		fmt.Fprint(w, bytes.Count(text, []byte("[[instances]]")), " listed. ", context.Cause(r.Context()))
	}, host.Options{Registry: file})
	reply := make(chan string)
	go func() { reply <- get(entry.URL()+"/events", "Authorization", "Bearer "+entry.Token) }()
	<-polling
	if err := stop(); err != nil {
		t.Error(err)
	}
	if got := <-reply; !strings.HasPrefix(got, "200 0 listed. The host is stopping.") {
		t.Errorf("got %s", got)
	}
}

func TestStuckHandlerDoesNotKeepTheHostAlive(t *testing.T) {
	stuck, release := make(chan struct{}), make(chan struct{})
	defer close(release)
	entry, stop := start(t, func(http.ResponseWriter, *http.Request) {
		close(stuck)
		<-release
	}, host.Options{Registry: scratchRegistry(t)})
	reply := make(chan string)
	go func() { reply <- get(entry.URL()+"/tabs", "Authorization", "Bearer "+entry.Token) }()
	<-stuck
	if err := stop(); err != nil {
		t.Error(err)
	}
	if got := <-reply; strings.HasPrefix(got, "200") {
		t.Errorf("got %s, want a closed connection", got)
	}
}

func TestFailsIfItCannotBeListed(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "missing")
	err := host.Serve(t.Context(), http.NotFoundHandler(), &host.Options{Registry: registry.File(filepath.Join(folder, "espai.toml"))})
	if err == nil || !strings.Contains(err.Error(), folder) {
		t.Errorf("got %v, want an error that names the folder", err)
	}
}
