package registry

import (
	"errors"

	"golang.org/x/sys/windows"
)

const errRefused = windows.WSAECONNREFUSED

func processGone(pid int) bool {
	process, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, uint32(pid))
	if err == nil {
		_ = windows.CloseHandle(process)
	}
	return errors.Is(err, windows.ERROR_INVALID_PARAMETER) // no process has this id
}
