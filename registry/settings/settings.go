// Package settings reads the host's optional settings file, with environment variables on top.
//
// A mistake never loosens a restriction. A section is handed out only with an error,
// which is not nil while a mistake may have touched it, and whatever that section
// governs should then be refused. An absent file is no mistake. No message quotes
// the file, so any of them may be shown to anyone.
//
// Match its errors with errors.Is and browser.ErrBadValue.
package settings

import (
	"fmt"
	"slices"
	"strings"

	"github.com/espai/espai/internal/fault"
)

// sections is the file's layout. To add one, give it a field here and a method on [Settings].
//
// A key is a string, bool, int or []string. Its variable is ESPAI_ and its path in
// capitals, and the tag env names another. The tags range, oneof and form, on
// each item of a list, say which values it takes.
type sections struct {
	Port      int                    `toml:"port" range:"1 65535"`
	Extension Extension              `toml:"extension"`
	Sites     Sites                  `toml:"sites"`
	Files     Files                  `toml:"files"`
	Fetch     Fetch                  `toml:"fetch"`
	Search    Search                 `toml:"search"`
	Model     Model                  `toml:"model"`
	Directory Directory              `toml:"directory"`
	Secrets   map[string]NamedSecret `toml:"secrets"`
}

// Extension is the section [extension].
type Extension struct {
	// StoreID is the id under which a store has published the extension: see install.Options.
	StoreID string `toml:"store_id" form:"id"`
}

// Sites is the section [sites]. It converts to a browser.Sites, which says what it means.
type Sites struct {
	Allow []string `toml:"allow" form:"site"`
	Deny  []string `toml:"deny"  form:"site"`
}

// Files is the section [files]: see browser.Files.
type Files struct {
	Allow []string `toml:"allow" form:"place"`
}

// Fetch is the section [fetch]. Here and in the others, zero means the default.
type Fetch struct {
	MaxBytes   int  `toml:"max_bytes"  range:"1 100000000"`
	TimeoutMS  int  `toml:"timeout_ms" range:"1 3600000"`
	PublicOnly bool `toml:"public_only"`
}

// Search is the section [search], with those of its providers.
type Search struct {
	Provider  string `toml:"provider"   oneof:"auto native brave duckduckgo"`
	TimeoutMS int    `toml:"timeout_ms" range:"1 3600000"`
	Native    struct {
		Enabled bool   `toml:"enabled"`
		APIKey  Secret `toml:"api_key"  form:"word" env:"OPENAI_API_KEY"`
		Model   string `toml:"model"    form:"word"`
		BaseURL string `toml:"base_url" form:"url"  env:"OPENAI_BASE_URL"`
	} `toml:"native"`
	Brave struct {
		APIKey  Secret `toml:"api_key"  form:"word" env:"BRAVE_SEARCH_API_KEY"`
		BaseURL string `toml:"base_url" form:"url"`
	} `toml:"brave"`
	DuckDuckGo struct {
		Disabled bool   `toml:"disabled"`
		BaseURL  string `toml:"base_url" form:"url"`
	} `toml:"duckduckgo"`
}

// Model is the section [model]: an OpenAI-compatible chat endpoint, for proof specs.
type Model struct {
	BaseURL   string `toml:"base_url" form:"url"`
	APIKey    Secret `toml:"api_key"  form:"word"`
	Name      string `toml:"name"     form:"word"`
	TimeoutMS int    `toml:"timeout_ms" range:"1 3600000"`
}

// Directory is the section [directory]: a hosted directory of proof specs and API maps.
type Directory struct {
	URL   string `toml:"url"   form:"url"`
	Token Secret `toml:"token" form:"word"`
}

// NamedSecret is a section [secrets.NAME]: see browser.Secret. It has no variables.
type NamedSecret struct {
	Sites   []string `toml:"sites"   form:"site"`
	Value   Secret   `toml:"value"   form:"exact"`
	Command []string `toml:"command" form:"exact"`
}

// Secret is a key. It is masked when printed, logged or encoded: convert it to a string to use it.
type Secret string

// Format implements [fmt.Formatter].
func (Secret) Format(f fmt.State, _ rune) { _, _ = f.Write([]byte("[secret]")) }

// MarshalText implements [encoding.TextMarshaler].
func (Secret) MarshalText() ([]byte, error) { return []byte("[secret]"), nil }

// Settings is one reading of the file and the environment. It never changes.
type Settings struct {
	// Found reports that there is a file, readable or not.
	Found bool
	// Mistakes are in the order of their lines.
	Mistakes []Mistake

	values sections
}

// Port returns the key port: the one on which the host of the user's browser listens, or 0 for any.
func (s *Settings) Port() (int, error) { return section(s, "port", s.values.Port) }

// Extension returns the section [extension].
func (s *Settings) Extension() (Extension, error) { return section(s, "extension", s.values.Extension) }

// Sites returns the section [sites].
func (s *Settings) Sites() (Sites, error) { return section(s, "sites", s.values.Sites) }

// Files returns the section [files].
func (s *Settings) Files() (Files, error) { return section(s, "files", s.values.Files) }

// Fetch returns the section [fetch].
func (s *Settings) Fetch() (Fetch, error) { return section(s, "fetch", s.values.Fetch) }

// Search returns the section [search].
func (s *Settings) Search() (Search, error) { return section(s, "search", s.values.Search) }

// Model returns the section [model].
func (s *Settings) Model() (Model, error) { return section(s, "model", s.values.Model) }

// Directory returns the section [directory].
func (s *Settings) Directory() (Directory, error) { return section(s, "directory", s.values.Directory) }

// Secrets returns the sections [secrets.NAME], by name.
func (s *Settings) Secrets() (map[string]NamedSecret, error) {
	return section(s, "secrets", s.values.Secrets)
}

func section[T any](s *Settings, name string, values T) (zero T, _ error) {
	i := slices.IndexFunc(s.Mistakes, func(m Mistake) bool { return m.section == "" || m.section == name })
	if i >= 0 {
		return zero, fault.BadValue.Errorf("nothing was done, because the settings have a mistake, which the user must mend: %s", s.Mistakes[i])
	}
	return values, nil
}

// Mistake is something wrong in the settings.
type Mistake struct {
	// Source is the file's name, or an environment variable's.
	Source string `json:"source"`
	// Line counts from 1. It is 0 for a variable, and for the file as a whole.
	Line    int    `json:"line,omitzero"`
	Message string `json:"message"`

	// section is the only one that it touches. It is empty if that cannot be known:
	// an unknown key may be any section's, under the wrong heading.
	section string
}

// String names the place, then the mistake.
func (m Mistake) String() string {
	if m.Line == 0 {
		return m.Source + ": " + m.Message
	}
	return fmt.Sprintf("%s line %d: %s", m.Source, m.Line, m.Message)
}

func sectionOf(path string) string {
	name, _, _ := strings.Cut(path, ".")
	return name
}
