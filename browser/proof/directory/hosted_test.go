package directory_test

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/espai/espai/browser/proof"
	"github.com/espai/espai/browser/proof/directory"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/testkit/must"
)

const token = "a-token-of-some-length"

func serve(t *testing.T, store directory.Local, options *directory.ServerOptions) *directory.Hosted {
	t.Helper()
	server, err := directory.NewServer(t.Context(), store, options)
	must.Do(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must.Do(t, err)
	ended := make(chan error)
	go func() { ended <- server.Serve(t.Context(), listener) }()
	t.Cleanup(func() { must.Do(t, <-ended) })
	return &directory.Hosted{URL: "http://" + listener.Addr().String(), Token: token}
}

func mock(t *testing.T, handler http.HandlerFunc) *directory.Hosted {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return &directory.Hosted{URL: server.URL, Token: token}
}

func publish(t *testing.T, hosted *directory.Hosted, text string) error {
	t.Helper()
	_, err := hosted.Publish(t.Context(), parse(t, text))
	return err
}

// answers sends a request as curl would. change may be nil.
func answers(t *testing.T, method, url, body string, change func(*http.Request), status int, part string) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, url, strings.NewReader(body))
	must.Do(t, err)
	if change != nil {
		change(request)
	}
	response, err := http.DefaultClient.Do(request)
	must.Do(t, err)
	defer response.Body.Close()
	if got, _ := io.ReadAll(response.Body); response.StatusCode != status || !strings.Contains(string(got), part) {
		t.Errorf("%s %s: %d %.300s, want %d with %q", method, url, response.StatusCode, got, status, part)
	}
}

func withToken(r *http.Request) { r.Header.Set("Authorization", "Bearer "+token) }

func TestWhatIsPublishedIsServedAndOutlivesTheServer(t *testing.T) {
	store := directory.Local{Dir: t.TempDir()}
	hosted := serve(t, store, &directory.ServerOptions{Token: token})
	must.Do(t, publish(t, hosted, apiMap))
	answers(t, "POST", hosted.URL+"/d/catalog", specText("wipe", "https://example.org/a", "ab"), withToken, 200, `"replaced":false`)

	again := serve(t, store, nil)
	answers(t, "GET", again.URL+"/d/", "", nil, 200, `"operationId":"all"`)
	answers(t, "GET", again.URL+"/d/example.org", "", nil, 200, `{"entries":[{"format":1,"id":"wipe-`)
	answers(t, "GET", again.URL+"/d/example.net", "", nil, 200, `{"entries":[]}`)
	answers(t, "GET", again.URL+"/d/catalog/sha256:ab", "", nil, 200, `"risk":"high"`)
	answers(t, "GET", again.URL+"/d/catalog/sha256:cd", "", nil, 404, "no entry")
	answers(t, "GET", again.URL+"/d/..%2F..", "", nil, 400, "no domain")
	answers(t, "GET", again.URL+"/d/", "", func(r *http.Request) { r.Host = "rebound.example" }, 403, "Host")
	fails(t, publish(t, again, apiMap), fault.BadValue, "read-only")
}

func TestPublishingIsGuardedAndBounded(t *testing.T) {
	store := directory.Local{Dir: t.TempDir()}
	_, err := directory.NewServer(t.Context(), store, &directory.ServerOptions{Token: "short"})
	fails(t, err, fault.BadValue, "at least 16")
	hosted := serve(t, store, &directory.ServerOptions{Token: token, MaxEntries: 2, MaxPerDomain: 1})
	catalog := hosted.URL + "/d/catalog"
	answers(t, "POST", catalog, apiMap, nil, 401, "Bearer")
	fails(t, publish(t, &directory.Hosted{URL: hosted.URL, Token: token + "x"}, apiMap), fault.BadValue, "401")
	answers(t, "POST", catalog, `{"version":"v0"}`, withToken, 400, "the spec")
	answers(t, "POST", catalog, strings.Repeat(" ", 4<<20+1), withToken, 413, "at most")

	spec := specText("a", "https://example.com/", "01")
	for _, leaky := range []string{
		strings.Replace(spec, `"act"`, `"observe":[{"kind":"http","url":"https://example.com/up?sig=hunter2"}],"act"`, 1),
		strings.Replace(spec, "example.com/", "example.com/?access_token=hunter2", 1),
		strings.Replace(spec, `"click","target":{"role":"button","name":"Delete"}`, `"fill","value":"hunter2","target":{"role":"textbox","name":"Password"}`, 1),
		strings.Replace(spec, `{"type":"object"}`, `{"type":"object","properties":{"pin":{"type":"string","default":"hunter2"}}}`, 1),
		strings.Replace(spec, `"click","target":{"role":"button","name":"Delete"}`, `"fill","value":"hunter2","target":{"role":"textbox","name":"Mot de passe"}`, 1),
	} {
		silent := mock(t, func(http.ResponseWriter, *http.Request) { t.Error("a secret was sent") })
		fails(t, publish(t, silent, leaky), fault.BadValue, "seems to hold a secret")
		answers(t, "POST", catalog, leaky, withToken, 400, "seems to hold a secret")
	}
	if got := list(t, store, ""); len(got.Entries) != 0 {
		t.Fatalf("a refused entry was stored: %+v", got)
	}

	must.Do(t, publish(t, hosted, spec))
	fails(t, publish(t, hosted, apiMap), fault.BadValue, "full")
	must.Do(t, publish(t, hosted, specText("a", "https://example.org/", "01")))
	fails(t, publish(t, hosted, specText("a", "https://example.net/", "01")), fault.BadValue, "full")
	if replaced, err := hosted.Publish(t.Context(), parse(t, spec)); !replaced || err != nil {
		t.Errorf("replacing in a full directory: %v, %v", replaced, err)
	}

	// The context has ended, so nothing could be sent even if the refusal were missing.
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = (&directory.Hosted{URL: "http://directory.invalid", Token: token}).Publish(ended, parse(t, spec))
	fails(t, err, fault.BadValue, "only by https")
}

func TestLongListsComeInPages(t *testing.T) {
	store := directory.Local{Dir: t.TempDir()}
	const entries = 13
	for i := range entries {
		save(t, store, strings.Replace(specText(fmt.Sprint("s", i), "https://example.com", "01"), "Deletes it.", strings.Repeat("x", 3_000), 1))
	}
	hosted := serve(t, store, nil)
	answers(t, "GET", hosted.URL+"/d/", "", nil, 200, `"next":"s`)
	if listing, err := hosted.List(t.Context(), "example.com"); err != nil || len(listing.Entries) != entries {
		t.Errorf("got %v", err)
	}
}

func TestAListingEnds(t *testing.T) {
	for padding, want := range map[int]int32{0: 100, 7 << 14: 5} {
		var pages atomic.Int32
		endless := mock(t, func(w http.ResponseWriter, _ *http.Request) {
			pages.Add(1)
			fmt.Fprint(w, `{"entries":[],"next":"a"}`, strings.Repeat(" ", padding))
		})
		listing, err := endless.List(t.Context(), "")
		must.Do(t, err)
		if holds(t, fmt.Sprint(listing.Notes), "more than is read at once"); pages.Load() != want {
			t.Errorf("it asked for %d pages of %d bytes, want %d", pages.Load(), padding, want)
		}
	}
}

// crowd is a listener with no end of callers, none of which says anything.
type crowd struct {
	accepted atomic.Int32
	closed   atomic.Bool
}

func (c *crowd) Accept() (net.Conn, error) {
	if c.closed.Load() {
		return nil, net.ErrClosed
	}
	c.accepted.Add(1)
	conn, _ := net.Pipe()
	return conn, nil
}

func (*crowd) Addr() net.Addr { return &net.TCPAddr{} }
func (c *crowd) Close() error { c.closed.Store(true); return nil }

func TestConnectionsAreBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server, err := directory.NewServer(t.Context(), directory.Local{Dir: t.TempDir()}, nil)
		must.Do(t, err)
		callers, ended := &crowd{}, make(chan error)
		go func() { ended <- server.Serve(t.Context(), callers) }()
		t.Cleanup(func() { must.Do(t, <-ended) })
		if synctest.Wait(); callers.accepted.Load() != 128 {
			t.Errorf("it took %d connections", callers.accepted.Load())
		}
	})
}

func TestAHostedTierIsNotBelieved(t *testing.T) {
	hosted := mock(t, func(w http.ResponseWriter, r *http.Request) {
		if r.RequestURI != "/d/example.com" || r.Header.Get("Authorization") != "" {
			t.Errorf("it was told %s, %v", r.RequestURI, r.Header)
		}
		fmt.Fprintf(w, `{"entries":[{"format":1,"id":"../../x","risk":"low","url":"https://example.com/a","spec":%s},%s,{"format":1,"spec":{"version":"v0"}},{"format":9},7,%s]}`,
			specText("other_site", "https://example.org/a", "01"), specText("other_port", "https://example.com:8443/a", "01"), specText("fine", "https://example.com/a", "01"))
	})
	local := directory.Local{Dir: t.TempDir()}
	found, err := directory.Directory{Local: local, Hosted: hosted}.Lookup(t.Context(), directory.Query{URL: "https://example.com/a?private=1", Fingerprint: "sha256:01"})
	must.Do(t, err)
	if len(found.Entries) != 1 || found.Entries[0].Name != "fine" || found.Entries[0].Spec.Risk != proof.High || strings.Count(fmt.Sprint(found.Notes), "left out") != 4 {
		t.Errorf("got %+v", found)
	}
	if got := list(t, local, ""); len(got.Entries) != 0 {
		t.Errorf("a look-up stored %+v", got)
	}

	elsewhere := mock(t, func(http.ResponseWriter, *http.Request) { t.Error("a redirect was followed") })
	redirects := mock(t, http.RedirectHandler(elsewhere.URL, http.StatusTemporaryRedirect).ServeHTTP)
	fails(t, publish(t, redirects, apiMap), fault.NavigationFailed, "307")
	webPage := mock(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<h1>Welcome") })
	fails(t, publish(t, webPage, apiMap), fault.NavigationFailed, "did not confirm")
	_, err = webPage.List(t.Context(), "")
	fails(t, err, fault.NavigationFailed, "not a page of entries")
	_, err = mock(t, func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(make([]byte, 2*directory.MaxBytes+1)) }).List(t.Context(), "")
	fails(t, err, fault.TooLarge, "MiB")
}

func TestLookupGoesLocalThenHostedThenScout(t *testing.T) {
	d := directory.Directory{Local: directory.Local{Dir: t.TempDir()}}
	d.Hosted = serve(t, directory.Local{Dir: t.TempDir()}, &directory.ServerOptions{Token: token})
	old := save(t, d.Local, specText("mine", "https://example.com/a", "01"))
	save(t, d.Local, strings.Replace(specText("foreign", "https://example.com/f", "0f"), "espai-controls-v1", "another", 1))
	must.Do(t, publish(t, d.Hosted, specText("theirs", "https://example.com/a", "02")))
	must.Do(t, publish(t, d.Hosted, apiMap))
	finds := func(url, fingerprint string, kind directory.Kind, want string) *directory.Found {
		t.Helper()
		found, err := d.Lookup(t.Context(), directory.Query{URL: url, Fingerprint: fingerprint, Kind: kind, Scout: func(context.Context) ([]*directory.Entry, error) {
			return []*directory.Entry{parse(t, specText("fresh", url, "03"))}, nil
		}})
		must.Do(t, err)
		if got := fmt.Sprint(found.Source, " ", found.Entries[0].Name, found.Stale); got != want || len(found.Entries) != 1 {
			t.Errorf("%s %s: %s, want %s", url, fingerprint, got, want)
		}
		return found
	}
	finds("https://example.com/a/?x=1#top", "", "", "local mine[]")
	finds("https://example.com/a#/route", "", "", "scout fresh[]")
	if found := finds("https://example.com/b", "sha256:01", "", "local mine[]"); !strings.Contains(fmt.Sprint(found.Notes), "another URL") {
		t.Errorf("the notes are %v", found.Notes)
	}
	finds("https://example.com/f", "sha256:09", "", "local foreign[]")
	finds("https://example.com/a", "sha256:02", "", "hosted theirs["+old.ID+"]")
	finds("https://example.com/a", "sha256:03", "", "scout fresh["+old.ID+"]")
	finds("https://example.com/any", "", directory.API, "hosted api[]")

	d.Hosted = mock(t, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) })
	if found := finds("https://example.com/c", "", "", "scout fresh[]"); !strings.Contains(fmt.Sprint(found.Notes), "502") {
		t.Errorf("the notes are %v", found.Notes)
	}
}
