package main

import (
	"bufio"
	"bytes"
	"crypto/tls"
	"encoding/pem"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/espai/espai"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/testkit/testbrowser"
	"github.com/espai/espai/internal/testkit/testhost"
	"github.com/espai/espai/internal/wire/launcher"
	"github.com/espai/espai/registry"
)

// trusted is the file of certificates in a terminal's HOME.
const trusted = "trusted.pem"

// terminal runs the built program in a HOME of its own.
type terminal struct {
	*testing.T
	program, home string
}

func (t terminal) must(err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (t terminal) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), t.program, args...)
	cmd.Env = append(os.Environ(), testbrowser.Env(t.home)...)
	cmd.Env = append(cmd.Env, "SSL_CERT_FILE="+filepath.Join(t.home, trusted))
	return cmd
}

// says runs a command to its end.
func (t terminal) says(succeeds bool, want string, args ...string) string {
	t.Helper()
	out, err := t.command(args...).CombinedOutput()
	if (err == nil) != succeeds || !bytes.Contains(out, []byte(want)) {
		t.Fatalf("%v: %v, want %q in:\n%s", args, err, want, out)
	}
	return string(out)
}

// serves starts a host, and returns once it has printed its address.
func (t terminal) serves(args ...string) (*exec.Cmd, testhost.Client) {
	t.Helper()
	cmd := t.command(args...)
	cmd.Stderr = new(bytes.Buffer)
	out, err := cmd.StdoutPipe()
	t.must(err)
	t.must(cmd.Start())
	address, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		t.Fatal(cmd.Wait(), cmd.Stderr)
	}
	return cmd, testhost.Client{URL: strings.TrimSpace(address)}
}

// grid serves a browser's endpoint over TLS to callers who have the secret, and returns its wss address.
func (t terminal) grid(endpoint, secret string) string {
	t.Helper()
	var version struct{ WebSocketDebuggerURL string }
	testhost.Client{URL: endpoint}.Do(t, http.MethodGet, "/json/version", nil).Decode(&version)
	socket, err := url.Parse(strings.Replace(version.WebSocketDebuggerURL, "ws", "http", 1))
	t.must(err)
	proxy := &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.Out.URL, r.Out.Host = socket, socket.Host }}
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Key") != secret || r.FormValue("token") != secret {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		proxy.ServeHTTP(w, r)
	}))
	server.TLS = &tls.Config{NextProtos: []string{"h2", "http/1.1"}} // as real ones offer; a WebSocket must not take the first
	server.EnableHTTP2 = true
	server.StartTLS()
	t.Cleanup(server.Close)
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	t.must(os.WriteFile(filepath.Join(t.home, trusted), certificate, 0o600))
	return "wss://" + server.Listener.Addr().String() + "/session?token=" + secret
}

func TestAttachListAndStop(test *testing.T) {
	testbrowser.Need(test)
	const secret = "s3cr3t"
	t := terminal{test, filepath.Join(test.TempDir(), "espai-host"), test.TempDir()}
	file := registry.File(filepath.Join(t.home, "espai.toml"))
	if out, err := exec.Command("go", "build", "-o", t.program, ".").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	chrome := testbrowser.New(t, testbrowser.Options{Via: testbrowser.Pipe, DebugPort: true})
	ctx := t.Context()
	endpoint, err := chrome.Endpoint(testbrowser.Context(t))
	t.must(err)
	t.says(true, "No host is running", "list")
	t.says(false, "no host", "stop")
	shown := t.says(false, "no colon", "attach", endpoint, "--header", secret)

	attached, api := t.serves("attach", t.grid(endpoint, secret), "--header", "X-Key: "+secret)
	launched, _ := t.serves(append([]string{"launch", "--"}, testbrowser.QuietFlags()...)...)
	api.Do(t, http.MethodPost, "/tabs", map[string]string{"url": testbrowser.NewSite(t).Page("<title>stays</title>")}).OK("stays")
	api.Do(t, http.MethodGet, "/json/version", nil).OK("webSocketDebuggerUrl")
	if _, err := espai.Connect(ctx, &espai.ConnectOptions{Registry: file}); !errors.Is(err, fault.Ambiguous) {
		t.Errorf("Connect, with two hosts and no name: %v", err)
	}
	program, err := espai.Connect(ctx, &espai.ConnectOptions{Registry: file, Profile: "launch"})
	t.must(err)
	defer program.Close()

	hosts, err := file.List(ctx)
	t.must(err)
	browser, err := launcher.Find()
	t.must(err)
	listing := t.says(true, browser, "list") + t.says(false, "several hosts", "stop")
	for _, in := range hosts {
		if !strings.Contains(listing, in.URL()) || strings.Contains(listing, in.Token) {
			t.Errorf("want %s and no token in:\n%s", in.URL(), listing)
		}
	}
	text, err := os.ReadFile(string(file))
	t.must(err)

	// A stale entry whose pid is now this test's, and whose port is another host's; and a browser's own host.
	self := strconv.Itoa(os.Getpid())
	for kind, want := range map[string]string{"launch": "nothing was stopped", "extension": "quit its browser"} {
		entry := fmt.Sprintf("[[instances]]\npid = %s\nport = %d\nkind = %q\ntoken = \"old\"\n", self, hosts[0].Port, kind)
		t.must(os.WriteFile(string(file), []byte(string(text)+entry), 0o600))
		t.says(false, want, "stop", self)
	}
	t.must(os.WriteFile(string(file), text, 0o600))

	t.says(true, "Stopped", "stop", strconv.Itoa(attached.Process.Pid))
	t.must(attached.Wait())
	t.says(true, "Stopped", "stop")
	t.must(launched.Wait())
	<-program.Done()
	t.says(true, "No host is running", "list")
	if tabs, err := chrome.CDP.Tabs(ctx); err != nil || len(tabs) != 2 {
		t.Errorf("the attached browser is left with %+v, %v", tabs, err)
	}
	if all := fmt.Sprint(shown, listing, string(text), attached.Stderr); strings.Contains(all, secret) {
		t.Errorf("the secret is in:\n%s", all)
	}
}
