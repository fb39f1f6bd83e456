package guard

import (
	"errors"
	"fmt"
	"net/netip"
	"unsafe"

	"golang.org/x/sys/windows"
)

var getExtendedTCPTable = windows.NewLazySystemDLL("iphlpapi.dll").NewProc("GetExtendedTcpTable")

func sameUser(client, server netip.AddrPort) (bool, error) {
	table, err := tcpTable()
	if err != nil {
		return false, fmt.Errorf("list TCP sockets: %w", err)
	}
	socket, err := windowsOwner(table, client, server)
	if err != nil {
		return false, err
	}
	caller, err := userOf(socket)
	if err != nil {
		return false, fmt.Errorf("read the user of process %d: %w", socket.pid, err)
	}
	self, err := windows.GetCurrentProcessToken().GetTokenUser()
	if err != nil {
		return false, fmt.Errorf("read this process's user: %w", err)
	}
	return caller.User.Sid.Equals(self.User.Sid), nil
}

// tcpTable lists the IPv4 connections, among them those of dual-stack sockets.
func tcpTable() ([]byte, error) {
	const ownerModuleConnections = 7 // TCP_TABLE_OWNER_MODULE_CONNECTIONS
	if err := getExtendedTCPTable.Find(); err != nil {
		return nil, err
	}
	size := uint32(32 << 10)
	for range 4 { // the table can grow between calls
		size *= 2
		table := make([]byte, size)
		status, _, _ := getExtendedTCPTable.Call(
			uintptr(unsafe.Pointer(&table[0])), uintptr(unsafe.Pointer(&size)), 0, windows.AF_INET, ownerModuleConnections, 0)
		if status == 0 {
			return table, nil
		}
		if err := windows.Errno(status); !errors.Is(err, windows.ERROR_INSUFFICIENT_BUFFER) {
			return nil, err
		}
	}
	return nil, windows.ERROR_INSUFFICIENT_BUFFER
}

func userOf(socket binding) (*windows.Tokenuser, error) {
	if socket.at == 0 { // as under Wine
		return nil, errors.New("the system does not say when the connection was made")
	}
	process, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, socket.pid)
	if err != nil {
		return nil, err
	}
	defer windows.CloseHandle(process)
	var started, unused windows.Filetime
	if err := windows.GetProcessTimes(process, &started, &unused, &unused, &unused); err != nil {
		return nil, err
	}
	if !socket.couldBeBy(int64(started.HighDateTime)<<32 | int64(started.LowDateTime)) {
		return nil, errors.New("it started after the connection was made")
	}
	var token windows.Token
	if err := windows.OpenProcessToken(process, windows.TOKEN_QUERY, &token); err != nil {
		return nil, err
	}
	defer token.Close()
	return token.GetTokenUser()
}
