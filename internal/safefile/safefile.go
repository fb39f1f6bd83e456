// Package safefile changes files that several processes share.
package safefile

import (
	"context"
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
func Write(path string, content io.Reader, mode fs.FileMode) error {
	draft, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*")
	if err != nil {
		return err
	}
	_, err = io.Copy(draft, content)
	if err = errors.Join(err, draft.Chmod(mode), draft.Close()); err == nil {
		err = replace(draft.Name(), path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(draft.Name()))
	}
	return nil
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
