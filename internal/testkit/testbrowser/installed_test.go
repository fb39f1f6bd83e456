//go:build unix

package testbrowser_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/espai/espai/extension"
	"github.com/espai/espai/internal/testkit/testbrowser"
	"github.com/espai/espai/nativemsg"
)

func TestInstalledHomeStartsItsOwnHost(t *testing.T) {
	home := t.TempDir()
	host, frames := filepath.Join(home, "host"), filepath.Join(home, "frames")
	files, err := extension.Files(extension.Identity{HostName: "com.example.cat"})
	err = errors.Join(err,
		syscall.Mkfifo(frames, 0o600),
		os.WriteFile(host, []byte("#!/bin/sh\ncat >\"$HOME/frames\"\n"), 0o700), //nolint:gosec // it must be executable
		os.MkdirAll(testbrowser.ExtensionDir(home), 0o700),
		nativemsg.System{}.LocationsFor(testbrowser.ProfileDir(home))[0].Register(nativemsg.Manifest{
			Name: "com.example.cat", Description: "cat", Path: host, Origins: []string{extension.Origin(extension.ID)},
		}))
	for name, data := range files {
		err = errors.Join(err, os.WriteFile(filepath.Join(testbrowser.ExtensionDir(home), name), data, 0o600))
	}
	if err != nil {
		t.Fatal(err)
	}
	received, err := os.OpenFile(frames, os.O_RDWR, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer received.Close()
	deadline, _ := testbrowser.Context(t).Deadline()
	_ = received.SetReadDeadline(deadline) // macOS has none for a FIFO

	testbrowser.New(t, testbrowser.Options{InstalledHome: home})
	if hello, err := nativemsg.Read(received); !strings.Contains(string(hello), string(files[extension.StampFile])) {
		t.Errorf("got %s, %v; want this build's hello", hello, err)
	}
}
