package logfile

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
)

func TestWritersShareABoundedLog(t *testing.T) {
	const writers = 4
	path := filepath.Join(t.TempDir(), "logs", "host.log")
	record := []byte(strings.Repeat("x", 1023) + "\n")
	writeAll := func(count int) (kept int) {
		var group sync.WaitGroup
		for range writers {
			w, err := New(path)
			if err != nil {
				t.Fatal(err)
			}
			group.Go(func() {
				for range count / writers {
					if _, err := w.Write(record); err != nil {
						t.Error(err)
					}
				}
			})
		}
		group.Wait()
		for _, name := range []string{path, path + ".1"} {
			text, err := os.ReadFile(name)
			if err != nil {
				t.Fatal(err)
			}
			whole := bytes.Count(text, record)
			if whole*len(record) != len(text) || len(text) > maxFileSize+writers*len(record) {
				t.Errorf("%s has %d whole records in %d bytes", name, whole, len(text))
			}
			if info, _ := os.Stat(name); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
				t.Errorf("%s has mode %v", name, info.Mode())
			}
			kept += whole
		}
		return kept
	}
	if kept := writeAll(1600); kept != 1600 {
		t.Errorf("after one rotation, %d of 1600 records are left", kept)
	}
	if kept := writeAll(4000); kept < 1024 {
		t.Errorf("after several rotations, only %d records are left", kept)
	}
}

func TestLongRecordIsCut(t *testing.T) {
	path := filepath.Join(t.TempDir(), "host.log")
	w, err := New(path)
	if err != nil {
		t.Fatal(err)
	}
	record := bytes.Repeat([]byte("x"), 2*maxFileSize)
	if n, err := w.Write(record); n != len(record) || err != nil {
		t.Fatalf("Write gave %d, %v", n, err)
	}
	if text, _ := os.ReadFile(path); string(text) != strings.Repeat("x", maxRecordSize)+cutMark {
		t.Errorf("the log has %d bytes", len(text))
	}
	if bytes.Contains(record, []byte(cutMark)) {
		t.Error("Write changed the caller's record")
	}
}
