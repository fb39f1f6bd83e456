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
// Each socket has an xinpcb_n, then an xsocket_n, then others.
func darwinOwner(table []byte, client, server netip.AddrPort, ownPID int) (int, error) {
	const (
		headerSize = 24 // struct xinpgen

		inpcbKind, inpcbSize         = 0x10, 80
		remotePort, localPort        = 16, 18
		versionFlags, ipv4Flag       = 44, 1
		remoteAddress, localAddress  = 60, 76
		socketKind, socketSize       = 0x01, 72
		socketUID, socketLastUsedPID = 64, 68
	)
	var isClient, seesOthers bool
	uid := -1
	for at := headerSize; at+8 <= len(table); {
		size, kind := int(littleUint32(table[at:])), littleUint32(table[at+4:])
		if size < 8 || size > len(table)-at {
			break
		}
		record := table[at : at+size]
		switch {
		case kind == inpcbKind && size >= inpcbSize:
			isClient = record[versionFlags]&ipv4Flag != 0 &&
				endpoint(record[localAddress:], record[localPort:]) == client &&
				endpoint(record[remoteAddress:], record[remotePort:]) == server
		case kind == socketKind && size >= socketSize:
			seesOthers = seesOthers || int(littleUint32(record[socketLastUsedPID:])) != ownPID
			if isClient {
				uid, isClient = int(littleUint32(record[socketUID:])), false
			}
		}
		at += (size + 7) &^ 7
	}
	switch {
	case !seesOthers:
		// macOS 27 shows some programs only their own sockets. That must fail
		// the self-test, which is all that such a table would be good for.
		return 0, errTableWithheld
	case uid < 0:
		return 0, errNoSocket
	}
	return uid, nil
}

// windowsOwner finds the process of the client's socket in a MIB_TCPTABLE_OWNER_PID:
// a count, then rows of state, local address and port, remote address and port, and pid.
func windowsOwner(table []byte, client, server netip.AddrPort) (uint32, error) {
	const countSize, rowSize, established = 4, 24, 5
	if len(table) < countSize {
		return 0, errNoSocket
	}
	rows := table[countSize:]
	for i := range min(int(littleUint32(table)), len(rows)/rowSize) {
		row := rows[i*rowSize:]
		if littleUint32(row) == established && endpoint(row[4:], row[8:]) == client && endpoint(row[12:], row[16:]) == server {
			return littleUint32(row[20:]), nil
		}
	}
	return 0, errNoSocket
}

func endpoint(address, port []byte) netip.AddrPort {
	return netip.AddrPortFrom(netip.AddrFrom4([4]byte(address)), binary.BigEndian.Uint16(port))
}

func littleUint32(b []byte) uint32 { return binary.LittleEndian.Uint32(b) }
