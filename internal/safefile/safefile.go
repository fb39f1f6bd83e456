// Package safefile changes files that several processes share.
package safefile

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

const retryInterval = 2 * time.Millisecond

// Write replaces the file at path in one step: a reader sees the old content or the new.
// If mode gives others nothing, the file is private from its first moment, on Windows too.
func Write(path string, content io.Reader, mode fs.FileMode) error {
	draft, err := create(filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+"."+rand.Text()[:10]), mode)
	if err != nil {
		return err
	}
	_, err = io.Copy(draft, content)
	if err = errors.Join(err, draft.Chmod(mode), draft.Close()); err == nil {
		err = Rename(draft.Name(), path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(draft.Name()))
	}
	return nil
}

// Rename is [os.Rename] for a file that a reader or a virus scanner may have open.
func Rename(from, to string) error { return retry(func() error { return os.Rename(from, to) }) }

// Open is [os.OpenFile] for a file that another process may be replacing. One that it makes has the mode 0600.
func Open(path string, flag int) (file *os.File, err error) {
	err = retry(func() (err error) {
		file, err = os.OpenFile(path, flag, 0o600)
		return err
	})
	return file, err
}

// Read is [os.ReadFile] for such a file.
func Read(path string) (data []byte, err error) {
	err = retry(func() (err error) {
		data, err = os.ReadFile(path)
		return err
	})
	return data, err
}

// MkdirPrivate makes a folder, and its missing parents, for this user alone.
// On Windows the files that are made in it inherit that. A folder that exists is left as it is.
func MkdirPrivate(dir string) error {
	if info, err := os.Stat(dir); err == nil && info.IsDir() {
		return nil
	}
	if parent := filepath.Dir(dir); parent != dir {
		if err := MkdirPrivate(parent); err != nil {
			return err
		}
	}
	return mkdirPrivate(dir)
}

// Lock waits until no other caller, in any process, holds the lock of path.
// The system releases the lock of a process that dies.
//
// The lock is on a hidden file beside path, because path itself gets replaced.
// That file stays: removing it would let two callers lock different files.
func Lock(ctx context.Context, path string) (unlock func(), err error) {
	name := filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".lock")
	file, err := os.OpenFile(name, os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return nil, err
	}
	for {
		locked, err := tryLock(file)
		if locked {
			return func() { _ = file.Close() }, nil
		}
		if err == nil {
			select {
			case <-time.After(retryInterval):
				continue
			case <-ctx.Done():
				err = fmt.Errorf("another process still holds it: %w", ctx.Err())
			}
		}
		return nil, errors.Join(fmt.Errorf("lock %s: %w", name, err), file.Close())
	}
}
