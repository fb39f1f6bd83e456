package settings

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/espai/espai/internal/safefile"
)

// FileName is the file's name in the install folder.
const FileName = "settings.toml"

const (
	maxSize = 256 << 10
	// savingTime is how long an editor may leave the file empty or absent while it saves.
	savingTime = 50 * time.Millisecond
)

// Dir returns the install folder. For an installed program that is its own, since
// a browser passes on no shell's variables. For any other it is ESPAI_PREFIX, or ~/espai.
func Dir() (string, error) {
	if dir, err := programDir(); err == nil {
		if _, err := os.Stat(filepath.Join(dir, "espai-install.json")); err == nil {
			return dir, nil
		}
	}
	dir := cmp.Or(os.Getenv("ESPAI_PREFIX"), "~/espai")
	if rest, ok := strings.CutPrefix(filepath.ToSlash(dir), "~/"); ok {
		home, err := os.UserHomeDir()
		return filepath.Join(home, rest), err
	}
	return filepath.Abs(dir)
}

var programDir = sync.OnceValues(func() (string, error) {
	program, err := os.Executable()
	if err == nil {
		program, err = filepath.EvalSymlinks(program)
	}
	return filepath.Dir(program), err
})

// File follows the settings file as it changes. The zero value is the one in [Dir],
// with no variables on top. It is safe for concurrent use.
type File struct {
	// Dir is the folder that holds the file.
	Dir string
	// Environ is the variables that go on top, such as [os.Environ].
	Environ []string
	// Logger gets each mistake once. Nil discards.
	Logger *slog.Logger

	mu      sync.Mutex
	last    reading
	current *Settings
}

// reading is what was in the file, or why that is not known.
type reading struct {
	found            bool
	content, problem string
}

// Load returns the settings as they are now. It reads the file each time, which
// takes microseconds, and parses it only if it has changed.
func (f *File) Load() *Settings {
	f.mu.Lock()
	defer f.mu.Unlock()
	now := f.read()
	if f.current != nil && now == f.last {
		return f.current
	}
	// A file that has shrunk may be half saved, and lack a restriction that it is about to have again.
	if len(now.content) < len(f.last.content) || f.last.problem != "" {
		time.Sleep(savingTime)
		now = f.read()
	}
	f.last, f.current = now, Parse([]byte(now.content), f.Environ)
	if f.current.Found = now.found; now.problem != "" {
		f.current.Mistakes = slices.Insert(f.current.Mistakes, 0, Mistake{Source: FileName, Message: now.problem})
	}
	for _, mistake := range f.current.Mistakes {
		cmp.Or(f.Logger, slog.New(slog.DiscardHandler)).Error("the settings have a mistake", "mistake", mistake.String())
	}
	return f.current
}

// Health returns the member "settings" for the reply of GET /health.
func (f *File) Health() map[string]any {
	s := f.Load()
	return map[string]any{"settings": struct {
		OK       bool      `json:"ok"`
		Found    bool      `json:"found"`
		Mistakes []Mistake `json:"mistakes,omitzero"`
	}{len(s.Mistakes) == 0, s.Found, s.Mistakes}}
}

func (f *File) read() reading {
	dir := f.Dir
	if dir == "" {
		var err error
		if dir, err = Dir(); err != nil {
			return reading{problem: "its folder is not known; set HOME or ESPAI_PREFIX"}
		}
	}
	path := filepath.Join(dir, FileName)
	// Lstat, because a link that leads nowhere is a file that cannot be read.
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		return misnamed(dir)
	}
	content, err := readBounded(path)
	if err != nil {
		if failed, ok := errors.AsType[*fs.PathError](err); ok {
			err = failed.Err // the path names the user
		}
		return reading{found: true, problem: fmt.Sprintf("it cannot be read (%v)", err)}
	}
	return reading{found: true, content: string(content)}
}

func readBounded(path string) ([]byte, error) {
	if info, err := os.Stat(path); err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() { // opening a pipe would block
		return nil, errors.New("not a regular file")
	}
	file, err := safefile.Open(path, os.O_RDONLY)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, maxSize+1))
	if len(content) > maxSize {
		return nil, errors.New("over 256 KiB")
	}
	return content, err
}

// misnamed looks for a file that was meant to be the settings, such as the one that Notepad saves.
func misnamed(dir string) reading {
	slips := []string{FileName, FileName + ".txt", FileName + ".toml", "setting.toml", "settings.tml", "settings.txt", "settings"}
	entries, _ := os.ReadDir(dir) // no folder, no file
	for _, entry := range entries {
		if entry.Name() != FileName && slices.Contains(slips, strings.ToLower(entry.Name())) {
			return reading{found: true, problem: fmt.Sprintf("there is none, but there is %s; rename or remove that", entry.Name())}
		}
	}
	return reading{}
}
