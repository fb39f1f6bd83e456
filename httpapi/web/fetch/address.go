package fetch

import (
	"net/netip"
	"slices"
)

// reach is how far inside the user's network an address lies.
type reach int

const (
	public reach = iota
	private
	forbidden
)

var (
	forbiddenRanges = prefixes(
		"169.254.0.0/16", "fe80::/10", // link-local, where most clouds keep credentials
		"224.0.0.0/4", "255.255.255.255/32", "ff00::/8", // multicast and broadcast
		"100.100.100.200/32",                       // Alibaba
		"168.63.129.16/32",                         // Azure
		"192.0.0.192/32", "fd00:c1::a9fe:a9fe/128", // Oracle
		"fd00:ec2::/32",                            // AWS
		"fd20:ce::254/128",                         // Google
		"fd00:42::42/128", "fd00:a9fe:a9fe::1/128", // Scaleway, Linode
	)
	privateRanges = prefixes(
		"0.0.0.0/8", "10.0.0.0/8", "100.64.0.0/10", "127.0.0.0/8", "172.16.0.0/12",
		"192.0.0.0/24", "192.168.0.0/16", "198.18.0.0/15", "240.0.0.0/4",
	)
	globalIPv6 = netip.MustParsePrefix("2000::/3")

	nat64      = netip.MustParsePrefix("64:ff9b::/96")
	localNAT64 = netip.MustParsePrefix("64:ff9b:1::/48")
	translated = prefixes("::/96", "::ffff:0:0:0/96")
	sixToFour  = netip.MustParsePrefix("2002::/16")
	teredo     = netip.MustParsePrefix("2001::/32")
)

func prefixes(texts ...string) (parsed []netip.Prefix) {
	for _, text := range texts {
		parsed = append(parsed, netip.MustParsePrefix(text))
	}
	return parsed
}

func within(ranges []netip.Prefix, addr netip.Addr) bool {
	return slices.ContainsFunc(ranges, func(p netip.Prefix) bool { return p.Contains(addr) })
}

// reachOf judges an address, and the IPv4 address that an IPv6 one may stand for.
func reachOf(addr netip.Addr) reach {
	addr = addr.WithZone("").Unmap() // no prefix contains either form
	switch {
	case !addr.IsValid(), within(forbiddenRanges, addr):
		return forbidden
	case within(privateRanges, addr):
		return private
	case addr.Is4():
		return public
	}
	b := addr.As16()
	inner := func(i, j, k, l int) reach { return reachOf(netip.AddrFrom4([4]byte{b[i], b[j], b[k], b[l]})) }
	switch last := inner(12, 13, 14, 15); {
	case nat64.Contains(addr):
		return last
	case localNAT64.Contains(addr): // RFC 6052 has a place for each length of prefix
		return max(private, last, inner(6, 7, 9, 10), inner(7, 9, 10, 11), inner(9, 10, 11, 12))
	case within(translated, addr):
		return max(private, last)
	case sixToFour.Contains(addr):
		return inner(2, 3, 4, 5)
	case teredo.Contains(addr):
		return reachOf(netip.AddrFrom4([4]byte{^b[12], ^b[13], ^b[14], ^b[15]}))
	case [4]byte(b[12:]) == [4]byte{169, 254, 169, 254}: // behind a network's own NAT64 prefix, which cannot be known
		return forbidden
	case globalIPv6.Contains(addr):
		return public
	}
	return private
}
