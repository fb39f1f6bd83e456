// Package registry keeps espai.toml, the file in which running hosts list themselves.
//
// The file is all that an agent needs to be told about: its header teaches how
// to find a port and call it. The stock host of the user's own browser comes first,
// and custom hosts last, so the first port in the file is the one that most callers want.
//
// Any number of goroutines and processes may use one file at once.
package registry

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/safefile"
)

const (
	lockTimeout = 10 * time.Second
	maxFileSize = 1 << 20 // about 5,000 entries; what lies beyond is damage
	// The names of espai's own extension and host. A store gives the extension another origin.
	stockHost   = "com.espai.host"
	stockOrigin = "chrome-extension://adhoffahpjbifdfalhocbdbkphfbobmk/"
)

// Kind says how a host reaches its browser.
type Kind string

// The kinds of host.
const (
	Extension Kind = "extension" // the user's own browser
	Launch    Kind = "launch"    // a browser that the host started
	Attach    Kind = "attach"    // a browser with a CDP endpoint
)

// Instance is a running host. PID and Port identify it; the rest is optional.
type Instance struct {
	PID       int    `toml:"pid"`
	Port      int    `toml:"port"`             // on 127.0.0.1
	StartedAt int64  `toml:"started_at"`       // Unix time in seconds
	Origin    string `toml:"origin,omitempty"` // of the extension that started the host
	Kind      Kind   `toml:"kind,omitempty"`
	Browser   string `toml:"browser,omitempty"`
	Host      string `toml:"host,omitempty"`    // the native host's name
	Profile   string `toml:"profile,omitempty"` // a name for the browser profile: see [Choose]
	Token     string `toml:"token,omitempty"`   // a secret: whoever has it can drive the browser
	// TokenRequired is set by a host that cannot tell its callers' OS user.
	TokenRequired bool `toml:"token_required,omitempty"`
}

// URL returns the base of the host's HTTP API, with no trailing slash.
func (in Instance) URL() string { return "http://" + in.address() }

func (in Instance) address() string { return fmt.Sprintf("127.0.0.1:%d", in.Port) }

func (in Instance) valid() bool {
	return in.PID > 0 && in.PID <= math.MaxInt32 && in.Port > 0 && in.Port <= math.MaxUint16
}

// File is the path of a registry. A file that does not exist lists no hosts.
type File string

// Default returns espai.toml in the user's home folder.
func Default() (File, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("find espai.toml: %w", err)
	}
	return File(filepath.Join(home, "espai.toml")), nil
}

// List returns the hosts that are running, the preferred one first. It writes nothing.
func (f File) List(ctx context.Context) ([]Instance, error) {
	listed, err := f.read()
	if err != nil {
		return nil, err
	}
	// A custom host that was built with an earlier version writes the file in its own order.
	slices.SortStableFunc(listed, byPreference)
	return living(ctx, listed), nil
}

// Register adds a host and prunes dead ones. The host must already be listening.
func (f File) Register(ctx context.Context, host Instance) error {
	if !host.valid() {
		return fmt.Errorf("cannot register pid %d with port %d: set both to those of a listening host", host.PID, host.Port)
	}
	return f.update(ctx, func(listed []Instance) []Instance {
		// Whoever had this port before is dead, though the port answers.
		listed = slices.DeleteFunc(listed, func(in Instance) bool { return in.Port == host.Port })
		return slices.Insert(living(ctx, listed), 0, host)
	})
}

// Remove takes a host off the list, if it is on it.
func (f File) Remove(ctx context.Context, host Instance) error {
	return f.update(ctx, func(listed []Instance) []Instance {
		return slices.DeleteFunc(listed, func(in Instance) bool { return in.PID == host.PID && in.Port == host.Port })
	})
}

// Prune removes the hosts that died. It creates the file, with its header, if there is none.
func (f File) Prune(ctx context.Context) error {
	return f.update(ctx, func(listed []Instance) []Instance { return living(ctx, listed) })
}

func (f File) update(ctx context.Context, change func([]Instance) []Instance) error {
	ctx, cancel := context.WithTimeout(ctx, lockTimeout)
	defer cancel()
	unlock, err := safefile.Lock(ctx, string(f))
	if err != nil {
		return fmt.Errorf("update the registry: %w", fault.WithDiskAdvice(runtime.GOOS, "espai-host", err))
	}
	defer unlock()

	listed, err := f.read()
	if err != nil {
		return err
	}
	listed = change(listed)
	slices.SortStableFunc(listed, byPreference)
	text, err := format(listed)
	if err == nil {
		err = safefile.Write(string(f), bytes.NewReader(text), 0o600)
	}
	if err != nil {
		return fmt.Errorf("update the registry: %w", fault.WithDiskAdvice(runtime.GOOS, "espai-host", err))
	}
	return nil
}

func (f File) read() ([]Instance, error) {
	file, err := safefile.Open(string(f), os.O_RDONLY)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("read the registry: %w", err)
	}
	defer file.Close()
	listed, err := parse(io.LimitReader(file, maxFileSize))
	if err != nil {
		return nil, fmt.Errorf("read the registry: %w", err)
	}
	return listed, nil
}

func byPreference(a, b Instance) int {
	return cmp.Or(cmp.Compare(a.rank(), b.rank()), cmp.Compare(b.StartedAt, a.StartedAt))
}

// Custom reports whether a custom host's extension started it. Such a host may offer only some of the commands.
func (in Instance) Custom() bool {
	return in.Kind == Extension && in.Origin != "" && in.Origin != stockOrigin && in.Host != stockHost
}

func (in Instance) rank() int {
	switch {
	case in.Kind != Extension:
		return 1
	case in.Custom():
		return 2
	}
	return 0
}
