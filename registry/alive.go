package registry

import (
	"context"
	"errors"
	"net"
	"slices"
	"time"
)

const probeTimeout = 250 * time.Millisecond

func living(ctx context.Context, listed []Instance) []Instance {
	return slices.DeleteFunc(listed, func(in Instance) bool { return dead(ctx, in) })
}

// dead wants proof: the process is gone, or its port is closed, as when another
// program has the pid by now. The system accepts connections for a host that is
// busy or suspended, and no reply is awaited, so a slow host is never taken for dead.
func dead(ctx context.Context, in Instance) bool {
	if processGone(in.PID) {
		return true
	}
	dialer := net.Dialer{Timeout: probeTimeout}
	conn, err := dialer.DialContext(ctx, "tcp4", in.address())
	if err == nil {
		_ = conn.Close()
	}
	return errors.Is(err, errRefused)
}
