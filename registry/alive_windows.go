package registry

import (
	"errors"

	"golang.org/x/sys/windows"
)

const errRefused = windows.WSAECONNREFUSED

func processGone(pid int) bool {
	process, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, uint32(pid))
	if err != nil {
		return errors.Is(err, windows.ERROR_INVALID_PARAMETER) // no process has this id
	}
	defer windows.CloseHandle(process)
	// A process that has ended can be opened for as long as its parent holds a handle to it.
	const stillActive = 259
	var code uint32
	return windows.GetExitCodeProcess(process, &code) == nil && code != stillActive
}
