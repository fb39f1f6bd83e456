package safefile

import (
	"crypto/rand"
	"errors"
	"io"
	"os"
	"path/filepath"
)

// Create makes a private file of what write writes, and returns its size. The file appears whole or not at all.
// Unless overwrite is set, one that is there by then is an [io/fs.ErrExist].
func Create(path string, overwrite bool, write func(io.Writer) error) (size int64, err error) {
	draft, err := create(filepath.Join(filepath.Dir(path), ".espai-"+rand.Text()[:10]), 0o600)
	if err != nil {
		return 0, err
	}
	if err = write(draft); err == nil {
		size, err = draft.Seek(0, io.SeekCurrent)
	}
	if err = errors.Join(err, draft.Close()); err == nil && !overwrite {
		var claim *os.File
		if claim, err = create(path, 0o600); err == nil {
			err = claim.Close()
		}
	}
	if err == nil {
		err = Rename(draft.Name(), path)
	}
	if err != nil {
		return 0, errors.Join(err, os.Remove(draft.Name()))
	}
	return size, nil
}
