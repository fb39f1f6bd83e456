package storage

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/origin"
	"github.com/espai/espai/internal/protocol"
)

const (
	maxCookie = 4096         // bytes of a name and value that browsers keep
	lastTime  = 253402300799 // the end of the year 9999
)

// Cookie is a cookie, with the members that it has in a storageState.
type Cookie struct {
	Name     string  `json:"name"`
	Value    string  `json:"value"`
	Domain   string  `json:"domain"`  // with a leading dot, subdomains get it too
	Path     string  `json:"path"`    // "/" by default
	Expires  float64 `json:"expires"` // Unix seconds; -1 or 0 for the browser's session
	HTTPOnly bool    `json:"httpOnly"`
	Secure   bool    `json:"secure"`
	SameSite string  `json:"sameSite"` // Strict, Lax or None

	// Partition is the top-level site of a partitioned cookie.
	Partition         string `json:"partitionKey,omitempty"`
	CrossSiteAncestor *bool  `json:"_crHasCrossSiteAncestor,omitempty"` // true by default
}

// sentTo reports whether a host gets the cookie, on some path and scheme.
func (c Cookie) sentTo(host string) bool {
	domain := strings.ToLower(c.Domain)
	return domain == host || strings.HasPrefix(domain, ".") && strings.HasSuffix("."+host, domain)
}

func (c Cookie) expired() bool { return c.Expires > 0 && c.Expires <= float64(time.Now().Unix()) }

// key has the members that tell one cookie from another.
func (c Cookie) key() network.DeleteCookiesParams {
	key := network.DeleteCookiesParams{Name: c.Name, Domain: c.Domain, Path: cmp.Or(c.Path, "/")}
	if c.Partition != "" {
		key.PartitionKey = &network.CookiePartitionKey{TopLevelSite: c.Partition, HasCrossSiteAncestor: c.CrossSiteAncestor == nil || *c.CrossSiteAncestor}
	}
	return key
}

// identity leaves out the domain's dot, which the browser drops from an IP address.
func (c Cookie) identity() [4]string {
	return [4]string{strings.TrimPrefix(strings.ToLower(c.Domain), "."), c.Name, cmp.Or(c.Path, "/"), c.Partition}
}

var (
	cookieText   = regexp.MustCompile(`^([^\x00-\x20;\x7f]([^\x00-\x1f;\x7f]*[^\x00-\x20;\x7f])?)?$`)
	cookieDomain = regexp.MustCompile(`^(\.?[\w-]+(\.[\w-]+)*\.?|\[[0-9a-fA-F:]+\])$`)
)

// check refuses what a browser would. Its errors never hold the value.
func (c Cookie) check() error {
	name := strings.ToLower(c.Name)
	var why string
	switch {
	case c.Name == "" && c.Value == "", strings.Contains(c.Name, "="), !cookieText.MatchString(c.Name), !cookieText.MatchString(c.Value):
		why = "needs a name and value with no semicolon, control character or outer space"
	case len(c.Name)+len(c.Value) > maxCookie:
		why = "has more than 4,096 bytes"
	case !cookieDomain.MatchString(c.Domain):
		why = "needs a domain such as example.com"
	case c.Path != "" && (c.Path[0] != '/' || !cookieText.MatchString(c.Path) || len(c.Path) > 1024):
		why = "needs a path such as /"
	case c.Expires < 0 && c.Expires != -1, c.Expires > lastTime:
		why = "needs expires in Unix seconds, or -1"
	case !slices.Contains([]string{"", "Strict", "Lax", "None"}, c.SameSite):
		why = "needs a sameSite of Strict, Lax or None"
	case !c.Secure && (c.SameSite == "None" || c.Partition != "" || strings.HasPrefix(name, "__secure-") || strings.HasPrefix(name, "__host-")):
		why = "must be secure"
	case strings.HasPrefix(name, "__host-") && (c.Domain[0] == '.' || cmp.Or(c.Path, "/") != "/"):
		why = "must be for one host and the path /"
	default:
		return nil
	}
	return fault.BadValue.Errorf("the cookie %.60q %s; nothing was changed", c.Name, why)
}

// allCookies reads the whole jar, since the protocol lists a site's cookies only path by path.
func allCookies(ctx context.Context, s cdp.Session) ([]Cookie, error) {
	var reply struct {
		Cookies []struct {
			Cookie
			Key *struct {
				Site      string `json:"topLevelSite"`
				CrossSite bool   `json:"hasCrossSiteAncestor"`
			} `json:"partitionKey"`
		} `json:"cookies"`
	}
	// cdproto lacks this command, which is deprecated.
	if err := protocol.Start(ctx, s, "Network.getAllCookies", nil)(&reply); err != nil {
		return nil, err
	}
	cookies := make([]Cookie, len(reply.Cookies))
	for i, c := range reply.Cookies {
		if c.SameSite = cmp.Or(c.SameSite, "Lax"); c.Key != nil {
			c.Partition, c.CrossSiteAncestor = c.Key.Site, &c.Key.CrossSite
		}
		cookies[i] = c.Cookie
	}
	slices.SortFunc(cookies, func(a, b Cookie) int {
		x, y := a.identity(), b.identity()
		return slices.Compare(x[:], y[:])
	})
	return cookies, nil
}

func hostsOf(sites []string) ([]string, error) {
	hosts := make([]string, len(sites))
	for i, site := range sites {
		site, err := origin.Parse(site)
		if err != nil {
			return nil, err
		}
		hosts[i] = origin.Host(site)
	}
	return hosts, nil
}

// Cookies returns the cookies of these sites, and of no other.
func Cookies(ctx context.Context, s cdp.Session, sites ...string) ([]Cookie, error) {
	hosts, err := hostsOf(sites)
	if err != nil {
		return nil, err
	}
	cookies, err := allCookies(ctx, s)
	return slices.DeleteFunc(cookies, func(c Cookie) bool { return !slices.ContainsFunc(hosts, c.sentTo) }), err
}

// SetCookie sets a cookie of a site. With no Domain, it is for the site's host alone.
func SetCookie(ctx context.Context, s cdp.Session, site string, c Cookie) error {
	hosts, err := hostsOf([]string{site})
	if err != nil {
		return err
	}
	if c.Domain = cmp.Or(c.Domain, hosts[0]); !c.sentTo(hosts[0]) {
		return fault.BadValue.Errorf("%s gets no cookie of the domain %.60q: name that site, or put a dot before a parent domain; nothing was changed", hosts[0], c.Domain)
	}
	if c.expired() {
		return fault.BadValue.Errorf("the cookie %.60q has expired already: expires is in Unix seconds; nothing was changed", c.Name)
	}
	if err := c.check(); err != nil {
		return err
	}
	return setCookies(ctx, s, []Cookie{c})
}

// setCookies reads them back, since the browser drops some in silence.
func setCookies(ctx context.Context, s cdp.Session, cookies []Cookie) error {
	list := make([]*network.CookieParam, len(cookies))
	wanted := map[[4]string]Cookie{}
	for i, c := range cookies {
		wanted[c.identity()] = c
		key := c.key()
		list[i] = &network.CookieParam{
			Name: key.Name, Domain: key.Domain, Path: key.Path, PartitionKey: key.PartitionKey, Value: c.Value,
			HTTPOnly: c.HTTPOnly, Secure: c.Secure, SameSite: network.CookieSameSite(c.SameSite), Expires: cdp.TimeSinceEpoch(max(c.Expires, 0)),
		}
	}
	err := protocol.Do(ctx, s, network.SetCookies, network.SetCookiesParams{Cookies: list})
	if protocol.ReasonOf(err) == protocol.BadCookie {
		return fault.BadValue.Errorf("the browser refused a cookie's domain or attributes, and set none")
	} else if err != nil {
		return err
	}
	kept, err := allCookies(ctx, s)
	if err != nil {
		return err
	}
	for _, c := range kept {
		if wanted[c.identity()].Value == c.Value {
			delete(wanted, c.identity())
		}
	}
	for _, c := range wanted {
		return fault.NotApplied.Errorf("the browser did not keep %d of %d cookies, such as %.60q of %s: its settings may block the site, or a page replaced them",
			len(wanted), len(cookies), c.Name, c.Domain)
	}
	return nil
}

// DeleteCookies removes a site's cookies with these names, on every path, and returns how many there were.
func DeleteCookies(ctx context.Context, s cdp.Session, site string, names ...string) (int, error) {
	return deleteCookies(ctx, s, site, func(c Cookie) bool { return slices.Contains(names, c.Name) })
}

// ClearCookies removes all of a site's cookies, and returns how many there were.
func ClearCookies(ctx context.Context, s cdp.Session, site string) (int, error) {
	return deleteCookies(ctx, s, site, func(Cookie) bool { return true })
}

func deleteCookies(ctx context.Context, s cdp.Session, site string, matches func(Cookie) bool) (int, error) {
	cookies, err := Cookies(ctx, s, site)
	if err != nil {
		return 0, err
	}
	var commands []protocol.Command
	for _, c := range cookies {
		if matches(c) {
			commands = append(commands, protocol.Bind(network.DeleteCookies, c.key()))
		}
	}
	return len(commands), protocol.Run(ctx, s, commands...)
}
