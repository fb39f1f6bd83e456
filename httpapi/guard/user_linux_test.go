package guard

import (
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
)

func connect(tb testing.TB) (conn net.Conn, client, server netip.AddrPort) {
	tb.Helper()
	listener, err := net.Listen("tcp4", "127.0.0.1:0")
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { listener.Close() })
	if conn, err = net.Dial("tcp4", listener.Addr().String()); err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { conn.Close() })
	return conn, netip.MustParseAddrPort(conn.LocalAddr().String()), netip.MustParseAddrPort(listener.Addr().String())
}

func TestOnlyAnOpenConnectionHasAUser(t *testing.T) {
	conn, client, server := connect(t)
	if same, err := sameUser(client, server); !same || err != nil {
		t.Fatalf("open: got %v, %v", same, err)
	}
	if same, err := sameUser(server, server); same || !errors.Is(err, errNoSocket) {
		t.Errorf("a port on which this user only listens: got %v, %v", same, err)
	}
	conn.Close()
	if same, err := sameUser(client, server); same || !errors.Is(err, errNoSocket) {
		t.Errorf("closed: got %v, %v", same, err)
	}
}

func TestSecondOSUser(t *testing.T) { checkSecondUser(t, nil) }

func checkSecondUser(t *testing.T, opts *Options) {
	if os.Geteuid() != 0 {
		t.Skip("only root can start a process as another user; TestCallersWhoNeedTheToken stands in")
	}
	g := New(t.Context(), opts)
	server := httptest.NewServer(g.Wrap(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write([]byte("served"))
	})))
	defer server.Close()
	const nobody = 65534
	for _, test := range []struct {
		uid          uint32
		header, want string
	}{
		{0, "X-Espai: 1", "served"},
		{nobody, "X-Espai: 1", "comes from another OS user"},
		{nobody, "Authorization: Bearer " + g.Token(), "served"},
	} {
		curl := exec.CommandContext(t.Context(), "curl", "-q", "-sS", "--noproxy", "*", "-H", test.header, server.URL+"/tabs")
		curl.Dir = "/"
		curl.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: test.uid, Gid: test.uid}}
		if out, err := curl.CombinedOutput(); err != nil || !strings.Contains(string(out), test.want) {
			t.Errorf("uid %d: got %s, %v; want %q", test.uid, out, err, test.want)
		}
	}
}

func BenchmarkSameUser(b *testing.B) {
	_, client, server := connect(b)
	for b.Loop() {
		if same, err := sameUser(client, server); !same {
			b.Fatal(err)
		}
	}
}
