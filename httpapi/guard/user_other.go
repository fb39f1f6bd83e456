//go:build !linux && !darwin && !windows

package guard

import (
	"errors"
	"net/netip"
)

func sameUser(_, _ netip.AddrPort) (bool, error) { return false, errors.ErrUnsupported }
