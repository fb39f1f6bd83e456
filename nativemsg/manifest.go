package nativemsg

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"github.com/espai/espai/internal/fault"
)

var (
	validName   = regexp.MustCompile(`^[a-z0-9_]+(\.[a-z0-9_]+)*$`)
	validOrigin = regexp.MustCompile(`^chrome-extension://[a-p]{32}/$`)
)

// Manifest tells a browser how to start a host, and for which extensions.
type Manifest struct {
	Name        string   `json:"name"` // such as "com.example.host"
	Description string   `json:"description"`
	Path        string   `json:"path"`            // the executable, absolute
	Origins     []string `json:"allowed_origins"` // each "chrome-extension://ID/"
}

// Validate returns an browser.ErrBadValue for a manifest that a browser would ignore in silence.
func (m Manifest) Validate() error {
	if err := ValidateName(m.Name); err != nil {
		return err
	}
	switch {
	case m.Description == "":
		return fault.BadValue.Errorf("host %s needs a description", m.Name)
	case !filepath.IsAbs(m.Path):
		return fault.BadValue.Errorf("host %s needs an absolute path, not %q", m.Name, m.Path)
	case len(m.Origins) == 0:
		return fault.BadValue.Errorf("host %s needs the origin of at least one extension", m.Name)
	}
	for _, origin := range m.Origins {
		if !validOrigin.MatchString(origin) {
			return fault.BadValue.Errorf("origin %q is not of the form chrome-extension://ID/", origin)
		}
	}
	return nil
}

// ValidateName returns an browser.ErrBadValue for a name that a host cannot have.
func ValidateName(name string) error {
	if !validName.MatchString(name) {
		return fault.BadValue.Errorf("host name %q must be lowercase letters, digits and underscores, with single dots between", name)
	}
	return nil
}

// File returns the path of the named host's manifest.
func (l Location) File(name string) string {
	return filepath.Join(l.ManifestDir, name+".json")
}

// Register writes the manifest, and on Windows the key that points to it.
func (l Location) Register(m Manifest) error {
	if err := m.Validate(); err != nil {
		return err
	}
	data, err := json.MarshalIndent(struct {
		Manifest
		Type string `json:"type"`
	}{m, "stdio"}, "", "  ")
	if err != nil {
		return fmt.Errorf("encode the manifest: %w", err)
	}
	if err := os.MkdirAll(l.ManifestDir, 0o700); err != nil {
		return err
	}
	if err := os.WriteFile(l.File(m.Name), append(data, '\n'), 0o600); err != nil {
		return err
	}
	return l.link(m.Name)
}

// Unregister removes the named host's manifest and key, if they are there.
func (l Location) Unregister(name string) error {
	if err := ValidateName(name); err != nil {
		return err
	}
	for _, err := range []error{l.unlink(name), os.Remove(l.File(name))} {
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// Lookup reads the manifest that the browser would find for the named host.
// If there is none, the error matches fs.ErrNotExist.
func (l Location) Lookup(name string) (Manifest, error) {
	if err := ValidateName(name); err != nil {
		return Manifest{}, err
	}
	file, err := l.linked(name)
	if err != nil {
		return Manifest{}, err
	}
	data, err := os.ReadFile(file) //nolint:gosec // the name is validated
	if err != nil {
		return Manifest{}, err
	}
	var m Manifest
	if err := json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &m); err != nil {
		return Manifest{}, fault.BadValue.Errorf("%s is not a host manifest: %w", file, err)
	}
	return m, nil
}
