package guard

// The socket tables of macOS and Windows. Their readers build on every system, so that every system tests them.

import (
	"encoding/binary"
	"errors"
	"net/netip"
)

var errTableWithheld = errors.New("macOS does not show this program the sockets of others")

// darwinOwner finds the uid of the client's socket in net.inet.tcp.pcblist_n.
// The table is a run of records that start with their length and kind, padded to 8 bytes.
// Each socket has an xinpcb_n, then an xsocket_n, and last an xtcpcb_n, all packed to 4 bytes.
func darwinOwner(table []byte, client, server netip.AddrPort, ownPID int) (int, error) {
	const (
		headerSize = 24 // struct xinpgen

		inpcbKind, inpcbSize         = 0x10, 80
		remotePort, localPort        = 16, 18
		versionFlags, ipv4Flag       = 44, 1
		remoteAddress, localAddress  = 60, 76
		socketKind, socketSize       = 0x01, 72
		socketUID, socketLastUsedPID = 64, 68
		tcpcbKind, tcpcbSize         = 0x20, 40
		tcpState, established        = 36, 4
	)
	var isClient, seesOthers bool
	uid, owner := -1, -1
	for at := headerSize; at+8 <= len(table); {
		size, kind := int(littleUint32(table[at:])), littleUint32(table[at+4:])
		if size < 8 || size > len(table)-at {
			break
		}
		record := table[at : at+size]
		switch {
		case kind == inpcbKind && size >= inpcbSize:
			uid = -1
			isClient = record[versionFlags]&ipv4Flag != 0 &&
				endpoint(record[localAddress:], record[localPort:]) == client &&
				endpoint(record[remoteAddress:], record[remotePort:]) == server
		case kind == socketKind && size >= socketSize:
			// A connection that has lost its socket gets a record of zeros, which would read as root's.
			if pid := int(littleUint32(record[socketLastUsedPID:])); pid != 0 {
				uid, seesOthers = int(littleUint32(record[socketUID:])), seesOthers || pid != ownPID
			}
		case kind == tcpcbKind && size >= tcpcbSize:
			// The table also lists connections that have ended, whose ports another user may have by now.
			if isClient && littleUint32(record[tcpState:]) == established {
				owner = uid
			}
		}
		at += (size + 7) &^ 7
	}
	switch {
	case !seesOthers:
		// macOS 27 shows a program only its own sockets. Such a table would pass
		// the self-test, and then know no caller.
		return 0, errTableWithheld
	case owner < 0:
		return 0, errNoSocket
	}
	return owner, nil
}

// binding is who made a socket on Windows, and when.
type binding struct {
	pid uint32
	at  int64 // a FILETIME, which counts steps of 100 ns
}

// couldBeBy reports whether a process that started at this FILETIME can have made the socket.
// A socket that was handed on outlives its maker, whose pid a later process may get.
func (b binding) couldBeBy(started int64) bool {
	const clockTicks = 32 * 10_000 // two of 16 ms
	return started <= b.at+clockTicks
}

// windowsOwner finds the client's socket in a MIB_TCPTABLE_OWNER_MODULE: a count, padded to 8 bytes,
// then rows of state, local address and port, remote address and port, pid, time and 128 opaque bytes.
func windowsOwner(table []byte, client, server netip.AddrPort) (binding, error) {
	const countSize, rowSize, established = 8, 160, 5
	if len(table) < countSize {
		return binding{}, errNoSocket
	}
	rows := table[countSize:]
	for i := range min(int(littleUint32(table)), len(rows)/rowSize) {
		row := rows[i*rowSize:]
		if littleUint32(row) == established && endpoint(row[4:], row[8:]) == client && endpoint(row[12:], row[16:]) == server {
			return binding{littleUint32(row[20:]), int64(binary.LittleEndian.Uint64(row[24:]))}, nil
		}
	}
	return binding{}, errNoSocket
}

func endpoint(address, port []byte) netip.AddrPort {
	return netip.AddrPortFrom(netip.AddrFrom4([4]byte(address)), binary.BigEndian.Uint16(port))
}

func littleUint32(b []byte) uint32 { return binary.LittleEndian.Uint32(b) }
