package nativemsg

import (
	"errors"
	"fmt"

	"golang.org/x/sys/windows/registry"
)

// link points the host's key at its manifest.
func (l Location) link(name string) error {
	key, _, err := registry.CreateKey(registry.CURRENT_USER, l.hostKey(name), registry.SET_VALUE)
	if err == nil {
		err = errors.Join(key.SetStringValue("", l.File(name)), key.Close())
	}
	return l.keyError(name, err)
}

func (l Location) unlink(name string) error {
	return l.keyError(name, registry.DeleteKey(registry.CURRENT_USER, l.hostKey(name)))
}

// linked returns the file that the host's key points at.
func (l Location) linked(name string) (string, error) {
	key, err := registry.OpenKey(registry.CURRENT_USER, l.hostKey(name), registry.QUERY_VALUE)
	if err != nil {
		return "", l.keyError(name, err)
	}
	file, _, err := key.GetStringValue("")
	return file, l.keyError(name, errors.Join(err, key.Close()))
}

func (l Location) hostKey(name string) string { return l.Key + `\` + name }

func (l Location) keyError(name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf(`registry key HKEY_CURRENT_USER\%s: %w`, l.hostKey(name), err)
}
