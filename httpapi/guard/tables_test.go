package guard

import (
	"encoding/binary"
	"errors"
	"net/netip"
	"slices"
	"testing"
)

// These tables follow the systems' published structs. None was captured from a real one.

var (
	clientEnd = netip.MustParseAddrPort("127.0.0.1:50001")
	serverEnd = netip.MustParseAddrPort("127.0.0.1:43111")
)

const boundAt = 134_000_000_000_000_000

func put(address, port []byte, end netip.AddrPort) {
	copy(address, end.Addr().AsSlice())
	binary.BigEndian.PutUint16(port, end.Port())
}

func darwinSocket(local, remote netip.AddrPort, uid, pid uint32) []byte {
	const established = 4
	return darwinSocketIn(established, local, remote, uid, pid)
}

func darwinSocketIn(state byte, local, remote netip.AddrPort, uid, pid uint32) []byte {
	record := func(size, kind byte) []byte {
		b := make([]byte, (size+7)/8*8)
		b[0], b[4] = size, kind
		return b
	}
	inpcb, socket, tcpcb := record(104, 0x10), record(104, 0x01), record(204, 0x20)
	inpcb[44], tcpcb[36] = 1, state
	put(inpcb[60:], inpcb[16:], remote)
	put(inpcb[76:], inpcb[18:], local)
	binary.LittleEndian.PutUint32(socket[64:], uid)
	binary.LittleEndian.PutUint32(socket[68:], pid)
	return slices.Concat(inpcb, socket, record(32, 0x02), record(32, 0x04), record(136, 0x08), tcpcb)
}

func darwinTable(sockets ...[]byte) []byte {
	return append(make([]byte, 24), slices.Concat(sockets...)...)
}

func windowsRow(state byte, local, remote netip.AddrPort, pid uint32) []byte {
	row := make([]byte, 160)
	row[0] = state
	binary.LittleEndian.PutUint64(row[24:], boundAt)
	put(row[4:], row[8:], local)
	put(row[12:], row[16:], remote)
	binary.LittleEndian.PutUint32(row[20:], pid)
	return row
}

func windowsTable(rows ...[]byte) []byte {
	return append([]byte{byte(len(rows)), 0, 0, 0, 0, 0, 0, 0}, slices.Concat(rows...)...)
}

func TestDarwinOwner(t *testing.T) {
	const self, timeWait = 70, 10
	ended := darwinSocketIn(timeWait, clientEnd, serverEnd, 501, 81)
	accepted := darwinSocket(serverEnd, clientEnd, 501, self)
	for name, test := range map[string]struct {
		table []byte
		uid   int
		err   error
	}{
		"the client's end": {darwinTable(accepted, darwinSocket(clientEnd, serverEnd, 502, 80)), 502, nil},
		"client gone":      {darwinTable(accepted, darwinSocket(clientEnd, clientEnd, 501, 80)), 0, errNoSocket},
		"client ended":     {darwinTable(accepted, ended), 0, errNoSocket},
		"port used again":  {darwinTable(darwinSocket(clientEnd, serverEnd, 502, 80), ended), 502, nil},
		"socket lost":      {darwinTable(ended, darwinSocket(clientEnd, serverEnd, 0, 0)), 0, errNoSocket},
		"empty":            {darwinTable(), 0, errTableWithheld},
		"only our own":     {darwinTable(accepted, darwinSocket(clientEnd, serverEnd, 501, self)), 0, errTableWithheld},
	} {
		if uid, err := darwinOwner(test.table, clientEnd, serverEnd, self); uid != test.uid || !errors.Is(err, test.err) {
			t.Errorf("%s: got %d, %v", name, uid, err)
		}
	}
}

func TestWindowsOwner(t *testing.T) {
	const established, finWait = 5, 7
	accepted := windowsRow(established, serverEnd, clientEnd, 70)
	open := windowsTable(accepted, windowsRow(established, clientEnd, serverEnd, 80))
	if socket, err := windowsOwner(open, clientEnd, serverEnd); socket != (binding{80, boundAt}) || err != nil {
		t.Errorf("open: got %v, %v", socket, err)
	}
	closed := windowsTable(accepted, windowsRow(finWait, clientEnd, serverEnd, 80))
	if socket, err := windowsOwner(closed, clientEnd, serverEnd); !errors.Is(err, errNoSocket) {
		t.Errorf("closed: got %v, %v", socket, err)
	}
}

func TestALaterProcessWithTheSamePIDIsNotTheOwner(t *testing.T) {
	const millisecond = 10_000
	for after, want := range map[int64]bool{-1000: true, 0: true, 16: true, 100: false} {
		if got := (binding{at: boundAt}).couldBeBy(boundAt + after*millisecond); got != want {
			t.Errorf("started %d ms after the socket was made: got %v", after, got)
		}
	}
}

func FuzzTables(f *testing.F) {
	f.Add(darwinTable(darwinSocket(clientEnd, serverEnd, 501, 80)))
	f.Add(windowsTable(windowsRow(5, clientEnd, serverEnd, 80)))
	f.Fuzz(func(t *testing.T, table []byte) {
		absent := netip.MustParseAddrPort("[::1]:1")
		_, darwinErr := darwinOwner(table, absent, serverEnd, 70)
		_, windowsErr := windowsOwner(table, absent, serverEnd)
		if darwinErr == nil || windowsErr == nil {
			t.Error("found an IPv6 socket in an IPv4 table")
		}
	})
}
