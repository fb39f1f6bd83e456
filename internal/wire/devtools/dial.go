package devtools

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/protocol"
	"github.com/espai/espai/internal/wire/link"
	"github.com/espai/espai/internal/wire/socket"
)

const (
	versionPath    = "/json/version"
	activePortFile = "DevToolsActivePort"
)

// Dial starts a transport on a browser's http(s) or ws(s) endpoint, or on the one that
// its user data folder names. ctx bounds only the start. Its errors hold no header, and nothing of the endpoint but its host.
func Dial(ctx context.Context, endpoint string, header http.Header) (*Transport, error) {
	address, err := locate(endpoint)
	if err != nil {
		return nil, err
	}
	if err := checkHeader(header); err != nil {
		return nil, err
	}
	if strings.HasPrefix(address.Scheme, "http") {
		if address, err = discover(ctx, address, header); err != nil {
			return nil, advise(err)
		}
	}
	conn, err := socket.Dial(ctx, address, header, link.MaxMessage)
	if err != nil {
		return nil, advise(err)
	}
	t, err := New(ctx, conn)
	if err != nil && !errors.Is(err, fault.Unsupported) {
		return nil, fmt.Errorf("%s did not answer as a browser's DevTools endpoint does: %w", address.Host, err)
	}
	return t, err
}

// locate reads a user data folder's DevToolsActivePort, whose two lines are a port and a path. A browser
// that is opened to debuggers at chrome://inspect gives its address nowhere else.
func locate(endpoint string) (*url.URL, error) {
	if info, err := os.Stat(endpoint); err != nil || !info.IsDir() {
		return parseEndpoint(endpoint)
	}
	text, err := os.ReadFile(filepath.Join(endpoint, activePortFile)) //nolint:gosec // the caller names the folder
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fault.BadRequest.Errorf("%w", fault.WithDiskAdvice(runtime.GOOS, "this program", err))
	}
	if lines := strings.Fields(strings.TrimPrefix(string(text), "\ufeff")); len(lines) == 2 && strings.HasPrefix(lines[1], "/") {
		if _, err := strconv.ParseUint(lines[0], 10, 16); err == nil {
			return &url.URL{Scheme: "ws", Host: "127.0.0.1:" + lines[0], Path: lines[1]}, nil
		}
	}
	return nil, fault.BadRequest.Errorf("the folder has no %s with a port and a path: give the user data folder of a running browser, "+
		"and allow remote debugging at chrome://inspect/#remote-debugging", activePortFile)
}

func parseEndpoint(endpoint string) (*url.URL, error) {
	address, err := url.Parse(strings.TrimSpace(endpoint))
	switch {
	case err != nil || address.Host == "" || !slices.Contains([]string{"http", "https", "ws", "wss"}, address.Scheme):
		return nil, fault.BadRequest.Errorf("the endpoint is no http, https, ws or wss URL, such as http://127.0.0.1:9222, and no user data folder")
	case strings.Contains(address.Path, "/devtools/page/"):
		return nil, fault.BadRequest.Errorf("the endpoint is one page's; give the browser's, which %s names", versionPath)
	}
	return address, nil
}

func checkHeader(header http.Header) error {
	for name, values := range header {
		if !httpguts.ValidHeaderFieldName(name) {
			return fault.BadRequest.Errorf("a header's name is empty, or has a space or another character that HTTP forbids there")
		}
		if !httpguts.ValidHeaderFieldValue(strings.Join(values, "")) {
			return fault.BadRequest.Errorf("a header's value has a line break or another control character")
		}
	}
	return nil
}

// discover takes only the path and the query from the browser's answer. Behind a
// proxy it names a host that means nothing here, and the headers are for this one.
func discover(ctx context.Context, endpoint *url.URL, header http.Header) (*url.URL, error) {
	page := *endpoint
	page.Path, page.RawPath = strings.TrimSuffix(strings.TrimSuffix(page.Path, "/"), versionPath)+versionPath, ""
	body, err := socket.Get(ctx, &page, header)
	if refusal, ok := errors.AsType[*socket.Refusal](err); ok && refusal.Status == http.StatusNotFound {
		err = fmt.Errorf("%w; if debugging was allowed at chrome://inspect, give the browser's user data folder, where %s has the address", err, activePortFile)
	}
	if err != nil {
		return nil, err
	}
	var version struct {
		URL string `json:"webSocketDebuggerUrl"`
	}
	_ = protocol.Unmarshal(body, &version) // anything else names no URL
	address, err := url.Parse(version.URL)
	if err != nil || version.URL == "" {
		return nil, fault.BadRequest.Errorf("%s names no WebSocket at %s; give a browser's DevTools port, or its ws:// address", endpoint.Host, versionPath)
	}
	address.Scheme, address.User, address.Host = strings.Replace(endpoint.Scheme, "http", "ws", 1), endpoint.User, endpoint.Host
	query := endpoint.Query()
	maps.Copy(query, address.Query())
	address.RawQuery = query.Encode()
	return address, nil
}

func advise(err error) error {
	refusal, ok := errors.AsType[*socket.Refusal](err)
	switch {
	case !ok:
		return err
	case refusal.Status == http.StatusUnauthorized, refusal.Status == http.StatusForbidden:
		return fault.BadRequest.Errorf("%w; check the headers, and any token in the endpoint", err)
	case refusal.Status/100 == 3:
		return fault.BadRequest.Errorf("%w; redirects are not followed, so give the final address", err)
	}
	return fault.BadRequest.Errorf("%w; give a browser's DevTools port as http://, or the whole ws:// address that its %s names", err, versionPath)
}
