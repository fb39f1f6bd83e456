package testbrowser

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
)

// Site is a loopback server that a browser takes for two sites: 127.0.0.1, and
// localhost, whose frames run in another process. Both serve every path.
type Site struct {
	server *httptest.Server
	mux    *http.ServeMux
	pages  atomic.Int64
}

// NewSite starts a site that ends with the test.
func NewSite(t testing.TB) *Site {
	s := StartSite()
	t.Cleanup(s.Close)
	return s
}

// StartSite starts a site, which the caller must close.
func StartSite() *Site {
	s := &Site{mux: http.NewServeMux()}
	s.server = httptest.NewServer(s.mux)
	// A missing icon would put an error in the console.
	s.HandleFunc("/favicon.ico", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) })
	return s
}

// Close stops the site, and ends the contexts of requests that are still open.
func (s *Site) Close() {
	_ = s.server.Config.Close() // unlike httptest's Close, it does not wait for a browser to hang up
	s.server.Close()
}

// URL returns the address of a path on 127.0.0.1.
func (s *Site) URL(path string) string { return s.server.URL + path }

// CrossSite returns the same address on localhost.
func (s *Site) CrossSite(url string) string {
	return strings.Replace(url, "//127.0.0.1:", "//localhost:", 1)
}

// Page serves HTML at a new path and returns its URL. It adds the doctype.
func (s *Site) Page(html string) string {
	return s.PageAt(fmt.Sprintf("/page/%d", s.pages.Add(1)), html)
}

// PageAt is Page at a path of the caller's choice.
func (s *Site) PageAt(path, html string) string {
	return s.File(path, "text/html; charset=utf-8", "<!doctype html>"+html)
}

// File serves a fixed body and returns its URL.
func (s *Site) File(path, contentType, body string) string {
	return s.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		_, _ = io.WriteString(w, body) // the browser may have left
	})
}

// HandleFunc serves a path, or with a final slash all beneath it, and returns its URL.
func (s *Site) HandleFunc(path string, handler http.HandlerFunc) string {
	s.mux.Handle(path, handler)
	return s.URL(path)
}
