package directory

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/safefile"
)

// Local is the local tier: a folder with a file for each entry, named by its id.
// The folder is made at the first save. Any number of processes may share it.
type Local struct{ Dir string }

// InRepository returns the tier .unsurf/directory of the repository that holds the folder
// start: the nearest folder upwards with .unsurf or .git in it, or else start itself.
func InRepository(start string) (Local, error) {
	start, err := filepath.Abs(start)
	if err != nil {
		return Local{}, err
	}
	if info, err := os.Stat(start); err != nil || !info.IsDir() {
		return Local{}, fault.BadRequest.Errorf("the repository %.200q is no folder", start)
	}
	root := start
	for !exists(filepath.Join(root, ".unsurf")) && !exists(filepath.Join(root, ".git")) {
		if filepath.Dir(root) == root {
			root = start
			break
		}
		root = filepath.Dir(root)
	}
	dir := filepath.Join(root, ".unsurf", "directory")
	// Whoever wrote a cloned repository chose where its links lead.
	for _, path := range []string{filepath.Dir(dir), dir} {
		if info, err := os.Lstat(path); err == nil && !info.IsDir() {
			return Local{}, fault.BadValue.Errorf("%s is a link or a file: make it a folder", path)
		}
	}
	return Local{dir}, nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// Save stores an entry in one step, and reports whether it replaced one with the same id.
// It leaves alone a file that it cannot read, such as one of a later format.
func (l Local) Save(e *Entry) (replaced bool, err error) {
	e, data, err := e.checked()
	if err != nil {
		return false, err
	}
	var file bytes.Buffer
	if err := json.Indent(&file, append(data, '\n'), "", "  "); err != nil || file.Len() > MaxBytes {
		file = *bytes.NewBuffer(data)
	}
	path := filepath.Join(l.Dir, e.ID+".json")
	if replaced = exists(path); replaced {
		if _, err := readFile(path); err != nil {
			return false, fault.BadValue.Errorf("%w; mend or remove that file, since nothing was saved over it", err)
		}
	}
	if err = os.MkdirAll(l.Dir, 0o700); err == nil {
		err = safefile.Write(path, &file, 0o600)
	}
	if err != nil {
		return false, fault.BadValue.Errorf("nothing was saved: %w", err)
	}
	return replaced, nil
}

// List returns the entries of a domain, or all for "", in the order of their files' names.
// A file may be a bare spec or map, under any name that ends in .json.
func (l Local) List(ctx context.Context, domain string) (*Listing, error) {
	domain, err := optionalDomain(domain)
	if err != nil {
		return nil, err
	}
	files, err := os.ReadDir(l.Dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fault.BadValue.Errorf("the directory cannot be read: %w", err)
	}
	listing := new(Listing)
	places := map[string]int{}
	for _, file := range files {
		id, isJSON := strings.CutSuffix(file.Name(), ".json")
		_, of, named := strings.Cut(id, "@")
		if !isJSON || strings.HasPrefix(id, ".") || named && domain != "" && of != slug(domain) {
			continue
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		e, err := readFile(filepath.Join(l.Dir, file.Name()))
		if err != nil {
			listing.skip(err)
			continue
		}
		if i, twice := places[e.ID]; twice && id == e.ID {
			listing.Entries[i] = e // what was saved is newer than a copy under another name
		} else if !twice && (domain == "" || e.Domain() == domain) {
			places[e.ID] = len(listing.Entries)
			listing.Entries = append(listing.Entries, e)
		}
	}
	return listing, nil
}

// readFile follows no link, and opens no pipe.
func readFile(path string) (*Entry, error) {
	info, err := os.Lstat(path)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fault.BadValue.Errorf("%s is not a plain file", path)
	case info.Size() > MaxBytes:
		return nil, fault.TooLarge.Errorf("%s is over %d MiB", path, MaxBytes>>20)
	}
	data, err := safefile.Read(path)
	if err != nil {
		return nil, err
	}
	e, err := Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return e, nil
}

func optionalDomain(text string) (string, error) {
	if text == "" {
		return "", nil
	}
	return domainOf(text)
}
