// Package origin reads the name of a site as a browser would write it.
package origin

import (
	"net"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/net/idna"

	"github.com/espai/espai/internal/fault"
)

var (
	// Browsers take paths and queries that net/url does not.
	schemeAndHost = regexp.MustCompile(`^[a-zA-Z]+://[^/?#\\]*`)
	hostName      = regexp.MustCompile(`^[a-z0-9_-]+(\.[a-z0-9_-]+)*\.?$`)
	defaultPorts  = map[string]int{"http": 80, "https": 443}
)

// Parse returns the origin of an http or https URL, such as "https://example.com:8443".
func Parse(address string) (string, error) {
	refusal := fault.BadValue.Errorf("%.60q names no site: give an origin such as https://example.com; nothing was changed", address)
	u, err := url.Parse(schemeAndHost.FindString(address))
	if err != nil || defaultPorts[u.Scheme] == 0 {
		return "", refusal
	}
	host, err := idna.ToASCII(strings.ToLower(u.Hostname()))
	if strings.Contains(host, ":") && net.ParseIP(host) != nil {
		host = "[" + host + "]"
	} else if err != nil || !hostName.MatchString(host) {
		return "", refusal
	}
	if u.Port() != "" {
		port, err := strconv.ParseUint(u.Port(), 10, 16)
		if err != nil {
			return "", refusal
		}
		if int(port) != defaultPorts[u.Scheme] {
			host += ":" + strconv.Itoa(int(port))
		}
	}
	return u.Scheme + "://" + host, nil
}

// Host returns the host of an origin that Parse gave, as a cookie's domain names it.
func Host(origin string) string {
	_, host, _ := strings.Cut(origin, "://")
	if i := strings.LastIndexByte(host, ':'); i > strings.LastIndexByte(host, ']') {
		return host[:i]
	}
	return host
}
