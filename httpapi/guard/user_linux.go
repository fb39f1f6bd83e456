package guard

import (
	"encoding/binary"
	"errors"
	"fmt"
	"net/netip"
	"os"

	"golang.org/x/sys/unix"
)

const tcpEstablished = 1

// socketID is struct inet_diag_sockid. Ports and addresses are in network order.
type socketID struct {
	LocalPort, RemotePort [2]byte
	LocalAddr, RemoteAddr [16]byte
	Interface             uint32
	Cookie                uint64
}

// diagRequest is a netlink header and struct inet_diag_req_v2.
type diagRequest struct {
	Header           unix.NlMsghdr
	Family, Protocol uint8
	_                [2]byte
	States           uint32
	ID               socketID
}

// diagReply is struct inet_diag_msg.
type diagReply struct {
	Family, State uint8
	_             [2]byte
	ID            socketID
	_             [3]uint32
	UID, Inode    uint32
}

func sameUser(client, server netip.AddrPort) (bool, error) {
	id := socketID{Cookie: ^uint64(0)} // any cookie
	binary.BigEndian.PutUint16(id.LocalPort[:], client.Port())
	binary.BigEndian.PutUint16(id.RemotePort[:], server.Port())
	copy(id.LocalAddr[:], client.Addr().AsSlice())
	copy(id.RemoteAddr[:], server.Addr().AsSlice())

	socket, err := describe(id)
	switch {
	case errors.Is(err, unix.ENOENT):
		return false, errNoSocket
	case err != nil:
		return false, fmt.Errorf("NETLINK_SOCK_DIAG: %w", err)
	case socket.State != tcpEstablished || socket.Inode == 0:
		// A closed socket reports uid 0, and where there is none the kernel
		// offers whichever one listens on that port.
		return false, errNoSocket
	}
	return int(socket.UID) == os.Geteuid(), nil
}

func describe(id socketID) (reply diagReply, err error) {
	request := diagRequest{Family: unix.AF_INET, Protocol: unix.IPPROTO_TCP, States: 1 << tcpEstablished, ID: id}
	request.Header = unix.NlMsghdr{Len: uint32(binary.Size(request)), Type: unix.SOCK_DIAG_BY_FAMILY, Flags: unix.NLM_F_REQUEST}
	message, err := binary.Append(nil, binary.NativeEndian, request)
	if err != nil {
		return reply, err
	}
	if message, err = askKernel(message); err != nil {
		return reply, err
	}
	var failure struct {
		Header unix.NlMsghdr
		Errno  int32
	}
	if _, err := binary.Decode(message, binary.NativeEndian, &failure); err != nil {
		return reply, err
	}
	if failure.Header.Type != unix.SOCK_DIAG_BY_FAMILY {
		return reply, unix.Errno(-failure.Errno)
	}
	_, err = binary.Decode(message[unix.SizeofNlMsghdr:], binary.NativeEndian, &reply)
	return reply, err
}

// askKernel never blocks: the kernel has queued its answer by the time the send returns.
func askKernel(request []byte) ([]byte, error) {
	fd, err := unix.Socket(unix.AF_NETLINK, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC|unix.SOCK_NONBLOCK, unix.NETLINK_SOCK_DIAG)
	if err != nil {
		return nil, err
	}
	defer unix.Close(fd)
	if err := unix.Sendto(fd, request, 0, &unix.SockaddrNetlink{Family: unix.AF_NETLINK}); err != nil {
		return nil, err
	}
	reply := make([]byte, 1024)
	n, from, err := unix.Recvfrom(fd, reply, 0)
	if err != nil {
		return nil, err
	}
	if sender, ok := from.(*unix.SockaddrNetlink); !ok || sender.Pid != 0 {
		return nil, errors.New("the answer is not the kernel's")
	}
	return reply[:n], nil
}
