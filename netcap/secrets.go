package netcap

import (
	"strings"

	"github.com/espai/espai/internal/secret"
)

const maxMasked = 1000

// MaskHeader adds a request header to those that are masked, whatever its name.
// After 1,000 names it takes no more.
func (l *Log) MaskHeader(name string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.masked == nil {
		l.masked = map[string]bool{}
	}
	if len(l.masked) < maxMasked {
		l.masked[strings.ToLower(name)] = true
	}
}

// sentHeaders returns a request's headers, with those from MaskHeader masked unless secrets is set.
func (l *Log) sentHeaders(e *entry, secrets bool) map[string]string {
	headers := headersOf(e.requestHeaders, e.wire.requests)
	l.mu.Lock()
	defer l.mu.Unlock()
	for name := range headers {
		if l.masked[name] && !secrets {
			headers[name] = secret.Stars
		}
	}
	return headers
}
