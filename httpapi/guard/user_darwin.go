package guard

import (
	"fmt"
	"net/netip"
	"os"

	"golang.org/x/sys/unix"
)

func sameUser(client, server netip.AddrPort) (bool, error) {
	table, err := unix.SysctlRaw("net.inet.tcp.pcblist_n")
	if err != nil {
		return false, fmt.Errorf("list TCP sockets: %w", err)
	}
	uid, err := darwinOwner(table, client, server, os.Getpid())
	return err == nil && uid == os.Geteuid(), err
}
