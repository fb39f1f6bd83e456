// Package logfile is a log of bounded size that several processes can share.
package logfile

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/espai/espai/internal/safefile"
)

const (
	maxFileSize   = 1 << 20
	maxRecordSize = 16 << 10
	cutMark       = " [cut]\n"
)

// Writer appends to a log. At 1 MiB the file takes the suffix ".1", replacing the
// last such file. It is safe for concurrent use, and holds nothing open between
// writes, so it follows another process's rotation and needs no Close.
type Writer struct{ path string }

// New creates the log, for its owner's eyes only, and its folder.
func New(path string) (*Writer, error) {
	w := &Writer{path}
	err := os.MkdirAll(filepath.Dir(path), 0o700)
	if err == nil {
		err = errors.Join(w.append(nil), os.Chmod(path, 0o600))
	}
	if err != nil {
		return nil, fmt.Errorf("create the log: %w", err)
	}
	return w, nil
}

// Write appends one record, cut to 16 KiB.
func (w *Writer) Write(record []byte) (int, error) {
	size := len(record)
	if size > maxRecordSize {
		record = append(record[:maxRecordSize:maxRecordSize], cutMark...)
	}
	if w.full() {
		if err := w.rotate(); err != nil {
			return 0, err
		}
	}
	if err := w.append(record); err != nil {
		return 0, err
	}
	return size, nil
}

func (w *Writer) append(record []byte) error {
	file, err := safefile.Open(w.path, os.O_WRONLY|os.O_APPEND|os.O_CREATE)
	if err != nil {
		return err
	}
	_, err = file.Write(record)
	return errors.Join(err, file.Close())
}

func (w *Writer) full() bool {
	info, err := os.Stat(w.path)
	return err == nil && info.Size() >= maxFileSize
}

func (w *Writer) rotate() error {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	unlock, err := safefile.Lock(ctx, w.path)
	if err != nil {
		return err
	}
	defer unlock()
	if !w.full() { // another writer got here first
		return nil
	}
	return safefile.Rename(w.path, w.path+".1")
}
