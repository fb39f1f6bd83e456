package directory

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/espai/espai/browser/proof"
	"github.com/espai/espai/internal/budget"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/origin"
	"github.com/espai/espai/netcap/apimap"
)

const (
	// format is the version of an entry's JSON, in a file and from a hosted tier.
	format = 1
	// MaxBytes is the size of the largest entry, with room for indentation.
	MaxBytes = 4 << 20
)

// Kind is what an entry holds.
type Kind string

// The kinds.
const (
	Spec Kind = "spec"
	API  Kind = "api"
)

// Entry is a spec or an API map. Make one with [OfSpec], [OfAPI] or [Parse].
type Entry struct {
	Summary
	Spec *proof.Spec `json:"spec,omitzero"`
	API  *apimap.Map `json:"api,omitzero"`
}

// Summary describes an entry. It is always computed from the content, and never read.
type Summary struct {
	// ID is the same for one name on one URL, or for one site's API, such as log_in-5e1f03ab@example.com.
	ID          string     `json:"id"`
	Kind        Kind       `json:"kind"`
	Name        string     `json:"name"`
	URL         string     `json:"url"`
	Fingerprint string     `json:"fingerprint,omitzero"` // of the page, or of an API's methods and paths
	Description string     `json:"description,omitzero"`
	Risk        proof.Risk `json:"risk,omitzero"` // of a spec
}

var unsafeInName = regexp.MustCompile(`[^a-z0-9_.-]+`)

// slug makes text fit for a file's name on any system.
func slug(text string) string { return fmt.Sprintf("%.80s", unsafeInName.ReplaceAllString(text, "_")) }

func (s Summary) withID() Summary {
	sum := sha256.Sum256(fmt.Appendf(nil, "%s %s %s", s.Kind, s.Name, s.URL))
	// With no dot before the hash, Windows cannot take it for a device such as con.
	s.ID = fmt.Sprintf("%s-%x@%s", strings.ReplaceAll(slug(s.Name), ".", "_"), sum[:4], slug(s.Domain()))
	return s
}

// Domain returns the host of the entry's URL, without a port.
func (s Summary) Domain() string { return origin.Host(originOf(s.URL)) }

// originOf returns "" for what is no web address.
func originOf(address string) string {
	site, _ := origin.Parse(address)
	return site
}

// domainOf reads a domain or a URL.
func domainOf(text string) (string, error) {
	site := cmp.Or(originOf(text), originOf("http://"+text))
	if site == "" || !strings.Contains(text, "://") && strings.ContainsAny(text, `/\`) {
		return "", fault.BadRequest.Errorf("%.60q is no domain, such as example.com", text)
	}
	return origin.Host(site), nil
}

// OfSpec validates a spec, and returns the entry for a copy that states its computed risk.
func OfSpec(spec *proof.Spec) (*Entry, error) {
	spec, err := proof.FromValue(spec)
	if err != nil {
		return nil, err
	}
	return ofValidSpec(spec), nil
}

func ofValidSpec(spec *proof.Spec) *Entry {
	spec.Risk = proof.RiskOf(spec)
	line := budget.Clip(strings.Join(strings.Fields(spec.Description), " "), 200)
	s := Summary{Kind: Spec, Name: spec.Name, URL: spec.Target.URL, Fingerprint: spec.Target.Fingerprint, Description: line, Risk: spec.Risk}
	return &Entry{Summary: s.withID(), Spec: spec}
}

// OfAPI validates a map, and returns its entry.
func OfAPI(m *apimap.Map) (*Entry, error) {
	if err := m.Validate(); err != nil {
		return nil, err
	}
	endpoints := m.Endpoints()
	s := Summary{
		Kind: API, Name: "api", URL: m.Site(), Description: fmt.Sprint("operations: ", len(endpoints)),
		Fingerprint: fmt.Sprintf("sha256:%x", sha256.Sum256(fmt.Append(nil, m.Site(), endpoints))),
	}
	return &Entry{Summary: s.withID(), API: m}, nil
}

// Parse reads and validates an entry, or a bare spec or API map.
func Parse(data []byte) (*Entry, error) {
	if len(data) > MaxBytes {
		return nil, fault.TooLarge.Errorf("an entry is at most %d MiB", MaxBytes>>20)
	}
	data, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), data) // neither decoder fails
	var outer struct{ Format, Spec, API, OpenAPI, Version json.RawMessage }
	if json.Unmarshal(data, &outer) != nil || outer.Version != nil || outer.Format == nil && outer.OpenAPI == nil {
		return parseSpec(data) // which names the line of a mistake
	}
	switch {
	case outer.Format == nil:
		return parseAPI(data)
	case string(outer.Format) != fmt.Sprint(format):
		return nil, fault.BadRequest.Errorf("the entry has the format %.20s, and this espai reads %d: upgrade espai", outer.Format, format)
	case (outer.Spec == nil) == (outer.API == nil):
		return nil, fault.BadRequest.Errorf(`an entry holds either "spec" or "api"`)
	case outer.Spec != nil:
		entry, err := parseSpec(compact(outer.Spec))
		if bad, ok := errors.AsType[*proof.SpecError](err); ok {
			bad.Line = 0
		}
		return entry, err
	}
	return parseAPI(outer.API)
}

func parseSpec(data []byte) (*Entry, error) {
	spec, err := proof.Parse(data)
	if err != nil {
		return nil, err
	}
	return ofValidSpec(spec), nil
}

func parseAPI(data []byte) (*Entry, error) {
	m, err := apimap.Load(compact(data))
	if err != nil {
		return nil, err
	}
	return OfAPI(m)
}

// compact keeps a file's indentation from counting against its content's limit.
func compact(valid []byte) []byte {
	var out bytes.Buffer
	_ = json.Compact(&out, valid)
	return out.Bytes()
}

// MarshalJSON writes the entry with its format, as [Parse] reads it.
func (e *Entry) MarshalJSON() ([]byte, error) {
	type plain Entry
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(struct {
		Format int `json:"format"`
		*plain
	}{format, (*plain)(e)})
	return bytes.TrimSpace(out.Bytes()), err
}

// checked returns the entry as it would be read back, since its caller may have changed any field.
func (e *Entry) checked() (*Entry, []byte, error) {
	data, err := e.MarshalJSON()
	if err == nil {
		e, err = Parse(data)
	}
	if err == nil {
		data, err = e.MarshalJSON()
	}
	return e, data, err
}

// publishable refuses a spec that plainly holds a secret. It does not quote it.
func (e *Entry) publishable() error {
	if e.Spec == nil {
		return nil
	}
	if place := e.Spec.PlainSecret(); place != "" {
		return fault.BadValue.Errorf("%s seems to hold a secret: take it out, or make it an argument; nothing was published", place)
	}
	return nil
}
