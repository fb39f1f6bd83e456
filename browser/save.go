package browser

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/safefile"
)

// SaveTo names a file to write. The zero value means that nothing is saved.
type SaveTo struct {
	Path      string // absolute, in a folder that exists
	Overwrite bool   // replace a file that is there
}

// Saved is a file that was written.
type Saved struct {
	Path  string `json:"path,omitzero"`
	Bytes int64  `json:"bytes,omitzero"`
}

// CheckSave reports why [Browser.Save] would refuse a file. Ask before the work that makes its content.
func (b *Browser) CheckSave(to SaveTo) error {
	if !filepath.IsAbs(to.Path) {
		return fault.BadValue.Errorf("%.200q is not an absolute path; nothing was saved", to.Path)
	}
	if err := b.CheckFile(to.Path); err != nil {
		return err
	}
	if folder, err := os.Stat(filepath.Dir(to.Path)); err != nil || !folder.IsDir() {
		return fault.BadValue.Errorf("there is no folder %.200q; nothing was saved", filepath.Dir(to.Path))
	}
	switch info, err := os.Lstat(to.Path); {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return fault.BadValue.Errorf("%w; nothing was saved", err)
	case !info.Mode().IsRegular():
		return fault.BadValue.Errorf("%.200q is not a plain file; nothing was saved", to.Path)
	case !to.Overwrite:
		return fault.BadValue.Errorf(`%.200q exists, and was left as it is; to replace it, add "overwrite":true`, to.Path)
	}
	return nil
}

// SaveUnaltered is [Browser.Save] for bytes that must stay as they are. If they hold the value of a named secret, nothing is saved.
func (b *Browser) SaveUnaltered(to SaveTo, write func(io.Writer) error) (Saved, error) {
	return b.Save(to, func(file io.Writer) error {
		if mask := b.host.Secrets.Named(); mask != nil {
			file = &secretGuard{file: file, mask: mask.Text}
		}
		return write(file)
	})
}

// secretGuard refuses to write a named secret, also one that two writes share.
type secretGuard struct {
	file io.Writer
	mask func(string) string
	tail string
}

func (g *secretGuard) Write(p []byte) (int, error) {
	const longest = 16 << 10
	text := g.tail + string(p)
	if g.mask(text) != text {
		return 0, fault.NotAllowed.Errorf("it holds the value of one of the user's [secrets]; nothing was saved")
	}
	g.tail = text[max(0, len(text)-longest):]
	return g.file.Write(p)
}

// Browser returns the browser that the tab is in.
func (t *Tab) Browser() *Browser { return t.browser }

// Save makes a file, for this user alone, of what write writes. If that fails, nothing has changed.
func (b *Browser) Save(to SaveTo, write func(io.Writer) error) (Saved, error) {
	if err := b.CheckSave(to); err != nil {
		return Saved{}, err
	}
	size, err := safefile.Create(to.Path, to.Overwrite, write)
	if err != nil && fault.KindOf(err) == "" {
		err = fault.BadValue.Errorf("%w; nothing was saved", err)
	}
	if err != nil {
		return Saved{}, err
	}
	return Saved{to.Path, size}, nil
}
