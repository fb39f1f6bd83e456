package fetch_test

import (
	"compress/gzip"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/espai/espai/httpapi/web/fetch"
	"github.com/espai/espai/internal/fault"
)

// network is a pretended one: every address that is dialled leads to one loopback server.
type network struct {
	fetch.Client
	mu      sync.Mutex
	names   map[string][]string // a name's answers in turn, the last for good
	dialled []string
}

// newNetwork serves handler, and a redirect for any request with ?to=URL.
func newNetwork(t *testing.T, handler http.HandlerFunc) *network {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if to := r.URL.Query().Get("to"); to != "" {
			http.Redirect(w, r, to, http.StatusFound)
		} else if handler != nil {
			handler(w, r)
		}
	}))
	t.Cleanup(server.Close)
	n := &network{names: map[string][]string{"public.test": {"203.0.113.7"}, "office.test": {"10.0.0.7"}}}
	n.Resolve = func(_ context.Context, host string) (found []netip.Addr, _ error) {
		n.mu.Lock()
		defer n.mu.Unlock()
		answers := n.names[host]
		if len(answers) == 0 {
			return nil, errors.New("no such host")
		} else if len(answers) > 1 {
			n.names[host] = answers[1:]
		}
		for text := range strings.FieldsSeq(answers[0]) {
			found = append(found, netip.MustParseAddr(text))
		}
		return found, nil
	}
	n.Dial = func(ctx context.Context, address netip.AddrPort) (net.Conn, error) {
		n.mu.Lock()
		defer n.mu.Unlock()
		if n.dialled = append(n.dialled, address.Addr().String()); address.Addr().String() == "203.0.113.99" {
			return nil, errors.New("connection refused")
		}
		return new(net.Dialer).DialContext(ctx, "tcp", server.Listener.Addr().String())
	}
	return n
}

func (n *network) expect(t *testing.T, address string, want error, dialled ...string) {
	t.Helper()
	n.dialled = nil
	if _, err := n.Get(t.Context(), address); !errors.Is(err, want) || !slices.Equal(n.dialled, dialled) {
		t.Errorf("%s: error %v after dialling %v; want %v after %v", address, err, n.dialled, want, dialled)
	}
}

func literal(addr string) string {
	return "http://" + net.JoinHostPort(strings.Replace(addr, "%", "%25", 1), "80") + "/"
}

func via(host, to string) string { return "http://" + host + "/?to=" + url.QueryEscape(to) }

func TestForbiddenAddressesAreNeverDialled(t *testing.T) {
	n := newNetwork(t, nil)
	for addr := range strings.FieldsSeq(`169.254.169.254 169.254.170.2 100.100.100.200 168.63.129.16 192.0.0.192 224.0.0.1
		fe80::1 fe80::1%eth0 fd00:ec2::254 fd20:ce::254 ff02::1 ::ffff:169.254.169.254 ::169.254.1.1 ::ffff:0:a9fe:101
		64:ff9b::a9fe:101 64:ff9b::6464:64c8 64:ff9b:1::a9fe:101 64:ff9b:1:a9fe:1:100:: 2002:a9fe:101:: 2001:0:1:1::5601:fefe 2001:db8:64::a9fe:a9fe`) {
		n.names["inside.test"] = []string{addr}
		n.expect(t, literal(addr), fault.RestrictedPage)
		n.expect(t, "http://inside.test/", fault.RestrictedPage)
		n.expect(t, via("office.test", literal(addr)), fault.RestrictedPage, "10.0.0.7")
	}
}

func TestPrivateAddressesAreReachedOnlyDirectly(t *testing.T) {
	n := newNetwork(t, nil)
	for addr := range strings.FieldsSeq(`127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 100.64.0.1 :: ::1 fd12::1 fec0::1
		::ffff:127.0.0.1 64:ff9b::a00:1 64:ff9b:1::808:808 2002:c0a8:101::`) {
		dialled := netip.MustParseAddr(addr).Unmap().String()
		n.PublicOnly = false
		n.expect(t, literal(addr), nil, dialled)
		n.expect(t, via("office.test", literal(addr)), nil, "10.0.0.7", dialled)
		n.expect(t, via("public.test", literal(addr)), fault.RestrictedPage, "203.0.113.7")
		n.PublicOnly = true
		n.expect(t, literal(addr), fault.RestrictedPage)
	}
	for _, addr := range []string{"198.51.100.1", "2001:db8::1", "64:ff9b::cb00:7101"} {
		n.expect(t, via("public.test", literal(addr)), nil, "203.0.113.7", addr)
	}
	n.PublicOnly = false
	n.expect(t, via("office.test", via("public.test", "http://office.test/")), fault.RestrictedPage, "10.0.0.7", "203.0.113.7")
}

func TestTheAddressThatIsDialledIsTheOneJudged(t *testing.T) {
	n := newNetwork(t, nil)
	n.names["fickle.test"] = []string{"203.0.113.8", "127.0.0.1"}
	n.expect(t, via("fickle.test", "/again"), fault.RestrictedPage, "203.0.113.8")
	n.names["mixed.test"] = []string{"169.254.169.254 2001:db8::2 10.0.0.1 203.0.113.99"}
	n.expect(t, via("public.test", "http://mixed.test/"), nil, "203.0.113.7", "203.0.113.99", "2001:db8::2")
}

func TestProxiesAreNotUsed(t *testing.T) {
	t.Setenv("HTTP_PROXY", "http://198.51.100.9:3128")
	newNetwork(t, nil).expect(t, "http://public.test/", nil, "203.0.113.7")
}

func TestAllowIsAskedAboutEveryHop(t *testing.T) {
	n := newNetwork(t, nil)
	blocked := errors.New("blocked")
	n.Allow = func(_ context.Context, u *url.URL) error {
		if u.Hostname() == "public.test" {
			return blocked
		}
		return nil
	}
	n.expect(t, "http://public.test/", blocked)
	n.expect(t, via("office.test", "http://public.test/"), blocked, "10.0.0.7")
}

func TestBadURLs(t *testing.T) {
	n := newNetwork(t, nil)
	for _, address := range []string{"", "public.test", "file:///notes.txt", "http://", "http://a b/", "ftp://public.test/"} {
		n.expect(t, address, fault.BadRequest)
	}
	n.expect(t, "http://unknown.test/", fault.NavigationFailed)
	n.expect(t, "http://public.test:65616/", fault.NavigationFailed)
	n.expect(t, via("public.test", "file:///notes.txt"), fault.RestrictedPage, "203.0.113.7")
}

func TestRedirects(t *testing.T) {
	n := newNetwork(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/loop" || r.Header.Get("Cookie") == "" {
			http.SetCookie(w, &http.Cookie{Name: "seen", Value: "1"})
			http.Redirect(w, r, r.URL.Path, http.StatusFound)
			return
		}
		http.Error(w, "referer="+r.Referer(), http.StatusNotFound)
	})
	for range 2 { // the second fetch has no cookie from the first
		n.dialled = nil
		got, err := n.Get(t.Context(), via("ann:secret@public.test", "/end"))
		want := fetch.Response{URL: "http://public.test/end", Status: 404, Type: "text/plain", Body: "referer=\n"}
		if err != nil || *got != want || len(n.dialled) != 3 {
			t.Errorf("%+v, %v, after %d requests", got, err, len(n.dialled))
		}
	}
	n.expect(t, "http://public.test/loop", fault.NavigationFailed, slices.Repeat([]string{"203.0.113.7"}, 11)...)
}

func TestBodies(t *testing.T) {
	ascii := strings.Repeat(" ", 2000)
	for _, c := range []struct{ contentType, body, want, refused string }{
		{"text/html; charset=Shift_JIS", "\x93\xfa\x96\x7b", "日本", ""},
		{"text/html", "<meta charset=windows-1251>\xe4\xe0", "<meta charset=windows-1251>да", ""},
		{"text/html", "é" + ascii + "\x80", "é" + ascii + "\ufffd", ""},
		{"text/plain", "\xff\xfeh\x00i\x00", "hi", ""},
		{"application/json", "\ufeff{}", "{}", ""},
		{"application/problem+json", ascii + `"é"`, ascii + `"é"`, ""},
		{"", "plain é", "plain é", ""},
		{"application/pdf", "%PDF-", "", "application/pdf"},
		{"", "\x89PNG\r\n\x1a\n", "", "image/png"},
	} {
		got, err := newNetwork(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", c.contentType)
			_, _ = io.WriteString(w, c.body)
		}).Get(t.Context(), "http://public.test/")
		if c.refused != "" {
			if !errors.Is(err, fault.BadValue) || !strings.Contains(err.Error(), c.refused) {
				t.Errorf("%s: %v", c.refused, err)
			}
		} else if err != nil || got.Body != c.want {
			t.Errorf("%s: %+v, %v", c.contentType, got, err)
		}
	}
}

func TestLimits(t *testing.T) {
	n := newNetwork(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/plain")
		switch r.URL.Path {
		case "/gzip":
			w.Header().Set("Content-Encoding", "gzip")
			packed := gzip.NewWriter(w)
			_, _ = io.WriteString(packed, strings.Repeat("a", 10_000))
			_ = packed.Close()
		case "/brotli":
			w.Header().Set("Content-Encoding", "br")
		case "/large":
			w.Header().Set("Content-Length", "5000001")
		case "/short":
			w.Header().Set("Content-Length", "10")
		case "/stall":
			_ = http.NewResponseController(w).Flush()
			<-r.Context().Done()
		}
	})
	n.expect(t, "http://public.test/large", fault.TooLarge, "203.0.113.7")
	n.MaxBytes = 10_000
	if got, err := n.Get(t.Context(), "http://public.test/gzip"); err != nil || got.Body != strings.Repeat("a", 10_000) {
		t.Errorf("at the limit: %v", err)
	}
	n.MaxBytes--
	n.expect(t, "http://public.test/gzip", fault.TooLarge, "203.0.113.7")
	n.expect(t, "http://public.test/brotli", fault.NavigationFailed, "203.0.113.7")
	n.expect(t, "http://public.test/short", fault.NavigationFailed, "203.0.113.7")
	n.Timeout = 50 * time.Millisecond
	if _, err := n.Get(t.Context(), "http://public.test/stall"); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("a stalled body: %v", err)
	}
}
