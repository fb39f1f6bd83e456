package netcap

import (
	"net/url"
	"regexp"
	"strings"
)

const (
	mask      = "***"
	maxMasked = 1000
)

var (
	secretHeader = regexp.MustCompile(`cookie|authorization|api-?key|token|secret|password`)
	secretField  = regexp.MustCompile(`(?i)passw(or)?d|pass_?(phrase|code)|pwd|secret|api[-_]?key|(access|refresh|auth|\bid)[-_]?token|` +
		`(^|[^a-z])(pass|pw|pin|t?otp|cvv|cvc)([^a-z]|$)`)

	userInfo = regexp.MustCompile(`^([a-zA-Z][a-zA-Z0-9+.-]*://)[^/?#]*@`)

	// Each has the groups: a field's name, and its value. They go by the text
	// alone, since pages send JSON and forms under any content type.
	formField      = regexp.MustCompile(`(?:^|[?&#])([^\s"=&?#]+)=([^&#\r\n]+)`)
	jsonField      = regexp.MustCompile(`"((?:[^"\\]|\\.)*)"(?:\s*:\s*("(?:[^"\\]|\\.)*"?|-?[0-9][0-9.eE+-]*|\[(?:\s*"(?:[^"\\]|\\.)*"\s*,?)+\]))?`)
	multipartField = regexp.MustCompile(`(?s)[; ]name="([^"]*)"\r\n(?:[^\r\n]+\r\n)*?\r\n(.*?)\r\n--`)
)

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
			headers[name] = mask
		}
	}
	return headers
}

// maskURL hides a URL's user and password, and the secrets in its query.
func maskURL(address string) string {
	if strings.Contains(address, "@") {
		address = userInfo.ReplaceAllString(address, "${1}"+mask+"@")
	}
	if i := strings.IndexAny(address, "?#"); i >= 0 {
		return address[:i] + maskFields(address[i:], formField, mask)
	}
	return address
}

func maskHeader(name, value string) string {
	switch {
	case secretHeader.MatchString(name):
		return mask
	case name == "referer" || name == "location" || name == ":path":
		return maskURL(value)
	}
	return value
}

// maskBody hides the values of password-like fields, and leaves the rest as it was sent.
func maskBody(text string) string {
	text = maskFields(text, jsonField, `"`+mask+`"`)
	text = maskFields(text, multipartField, mask)
	if strings.IndexAny(strings.TrimSpace(text), "{[") == 0 {
		return text
	}
	return maskFields(text, formField, mask)
}

func maskFields(text string, field *regexp.Regexp, replacement string) string {
	var masked strings.Builder
	done := 0
	for _, match := range field.FindAllStringSubmatchIndex(text, -1) {
		name := text[match[2]:match[3]]
		if plain, err := url.QueryUnescape(name); err == nil {
			name = plain
		}
		if match[4] >= 0 && secretField.MatchString(name) {
			masked.WriteString(text[done:match[4]] + replacement)
			done = match[5]
		}
	}
	if done == 0 {
		return text
	}
	return masked.String() + text[done:]
}
