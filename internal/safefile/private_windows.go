package safefile

// Windows ignores a mode: a new file takes its folder's access list unless it is given its own.

import (
	"fmt"
	"io/fs"
	"os"
	"unsafe"

	"golang.org/x/sys/windows"
)

func create(path string, mode fs.FileMode) (*os.File, error) {
	if mode&0o077 != 0 {
		return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	}
	var handle windows.Handle
	err := privately("create", path, "", func(name *uint16, private *windows.SecurityAttributes) (err error) {
		handle, err = windows.CreateFile(name, windows.GENERIC_READ|windows.GENERIC_WRITE, 0, private,
			windows.CREATE_NEW, windows.FILE_ATTRIBUTE_NORMAL, 0)
		return err
	})
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(handle), path), nil
}

func mkdirPrivate(dir string) error {
	const toFilesAndFolders = "OICI"
	return privately("mkdir", dir, toFilesAndFolders, windows.CreateDirectory)
}

// privately calls do with an access list that inherits nothing, and admits only this user and the system.
func privately(op, path, inheritance string, do func(*uint16, *windows.SecurityAttributes) error) (err error) {
	defer func() {
		if err != nil {
			err = &fs.PathError{Op: op, Path: path, Err: err}
		}
	}()
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return err
	}
	self, err := windows.GetCurrentProcessToken().GetTokenUser()
	if err != nil {
		return err
	}
	descriptor, err := windows.SecurityDescriptorFromString(
		fmt.Sprintf("D:P(A;%s;FA;;;%s)(A;%[1]s;FA;;;SY)", inheritance, self.User.Sid))
	if err != nil {
		return err
	}
	return do(name, &windows.SecurityAttributes{
		Length: uint32(unsafe.Sizeof(windows.SecurityAttributes{})), SecurityDescriptor: descriptor,
	})
}
