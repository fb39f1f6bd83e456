package guard

import (
	"net/netip"
	"os"

	"golang.org/x/sys/unix"
)

// sameUser asks the kernel's table, and lsof, which is far slower, if that has no answer.
func sameUser(client, server netip.AddrPort) (bool, error) {
	if table, err := unix.SysctlRaw("net.inet.tcp.pcblist_n"); err == nil {
		if uid, err := darwinOwner(table, client, server, os.Getpid()); err == nil {
			return uid == os.Geteuid(), nil
		}
	}
	return lsof("/usr/sbin/lsof").sameUser(client, server)
}
