package httpapi

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"strings"

	"github.com/chromedp/cdproto/cdp/jsonv2"

	"github.com/espai/espai/internal/fault"
)

const (
	maxBodyBytes = 16 << 20
	maxNesting   = 100
)

var errTooLarge = fault.TooLarge.Errorf("a request's body is at most %d MiB; nothing was done", maxBodyBytes>>20)

// readJSON returns nil for an empty body.
func readJSON(w http.ResponseWriter, r *http.Request) (any, error) {
	if r.ContentLength > maxBodyBytes {
		return nil, errTooLarge
	}
	data, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBodyBytes))
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return nil, errTooLarge
	} else if err != nil {
		return nil, fault.BadRequest.Errorf("reading the body: %w", err)
	}
	// A file that was saved on Windows may begin with a byte order mark.
	if data = bytes.TrimPrefix(data, []byte("\ufeff")); len(bytes.TrimSpace(data)) == 0 {
		return nil, nil //nolint:nilnil // no body is no arguments
	}
	if nesting(data) > maxNesting {
		return nil, fault.TooLarge.Errorf("a request's JSON nests at most %d deep; nothing was done", maxNesting)
	}
	var value any
	if err := jsonv2.Unmarshal(data, &value); err != nil {
		return nil, fault.BadRequest.Errorf("the body is not valid JSON in UTF-8: %s; nothing was done", strings.TrimPrefix(err.Error(), "jsontext: "))
	}
	return value, nil
}

// nesting returns how deep the brackets go, before anything is allocated for them.
func nesting(data []byte) (deepest int) {
	depth, quoted := 0, false
	for i := 0; i < len(data); i++ {
		switch c := data[i]; {
		case quoted && c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '[' || c == '{':
			depth++
			deepest = max(deepest, depth)
		case c == ']' || c == '}':
			depth--
		}
	}
	return deepest
}
