package sitelist

import (
	"cmp"
	"encoding/binary"
	"net/netip"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/net/idna"
)

const (
	files = "file:" // stands for the host of every local file
	// maxAuthority is far past any name that resolves, and bounds IDNA's work.
	maxAuthority = 2048
)

type kind int

const (
	unreadable kind = iota
	onSite
	nowhere   // the page has no site of its own, as about:blank has none
	elsewhere // a scheme that no pattern can name, such as chrome:
)

var (
	defaultPorts = map[string]int{"http": 80, "ws": 80, "https": 443, "wss": 443}
	wrappers     = regexp.MustCompile(`(?i)^(blob:|filesystem:|view-source:)+`)
	hostName     = regexp.MustCompile(`^[a-z0-9_-]+(\.[a-z0-9_-]+)*$`)
	endsInNumber = regexp.MustCompile(`(^|\.)([0-9]+|0x[0-9a-f]*)$`)
	noBreaks     = strings.NewReplacer("\t", "", "\n", "", "\r", "")
	asBrowsers   = idna.New(idna.MapForLookup(), idna.StrictDomainName(false), idna.CheckHyphens(false))
)

// locate finds a URL's site as a browser does, which takes much that net/url reads otherwise or refuses.
func locate(address string) (place, kind) {
	address = noBreaks.Replace(strings.TrimFunc(address, func(r rune) bool { return r <= ' ' }))
	address = address[len(wrappers.FindString(address)):]
	if address == "" || address == "null" || strings.HasPrefix(address, "null/") {
		return place{}, nowhere
	}
	scheme, rest, ok := strings.Cut(address, ":")
	switch scheme = strings.ToLower(scheme); {
	case !ok:
		return place{}, unreadable
	case scheme == "about", scheme == "data", scheme == "chrome-error", address == "://": // the last is an opaque origin
		return place{}, nowhere
	case scheme == "file":
		return place{host: files}, onSite
	case defaultPorts[scheme] == 0:
		return place{}, elsewhere
	}
	authority := strings.TrimLeft(rest, `/\`)
	if end := strings.IndexAny(authority, `/\?#`); end >= 0 {
		authority = authority[:end]
	}
	at, ok := parseAuthority(authority[strings.LastIndexByte(authority, '@')+1:])
	if !ok {
		return place{}, unreadable
	}
	return place{at.host, cmp.Or(at.port, defaultPorts[scheme])}, onSite
}

func parseAuthority(text string) (at place, ok bool) {
	if len(text) > maxAuthority {
		return at, false
	}
	if i := strings.LastIndexByte(text, ':'); i > strings.LastIndexByte(text, ']') {
		port, err := strconv.ParseUint(text[i+1:], 10, 16)
		if text[i+1:] != "" && (err != nil || port == 0) {
			return at, false
		}
		text, at.port = text[:i], int(port)
	}
	at.host, ok = canonicalHost(text)
	return at, ok
}

func canonicalHost(text string) (string, bool) {
	if strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]") {
		ip, err := netip.ParseAddr(text[1 : len(text)-1])
		return ip.WithZone("").Unmap().String(), err == nil
	}
	text, err := url.PathUnescape(text)
	if err == nil {
		text, err = asBrowsers.ToASCII(text)
	}
	if text = strings.TrimRight(text, "."); err != nil || !hostName.MatchString(text) {
		return "", false
	}
	if endsInNumber.MatchString(text) {
		return parseIPv4(text)
	}
	return text, true
}

// parseIPv4 reads one to four numbers in decimal, octal or hexadecimal. The last fills the remaining bytes.
func parseIPv4(text string) (string, bool) {
	parts := strings.Split(text, ".")
	if len(parts) > 4 {
		return "", false
	}
	var value uint64
	for i, part := range parts {
		base, bits := 10, 8
		if digits, ok := strings.CutPrefix(part, "0x"); ok {
			base, part = 16, "0"+digits
		} else if part[0] == '0' {
			base = 8
		}
		if i == len(parts)-1 {
			bits = 32 - 8*i
		}
		number, err := strconv.ParseUint(part, base, bits)
		if err != nil {
			return "", false
		}
		value = value<<bits | number
	}
	return netip.AddrFrom4([4]byte(binary.BigEndian.AppendUint64(nil, value)[4:])).String(), true
}
