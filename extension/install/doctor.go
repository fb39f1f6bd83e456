package install

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"unicode"

	"github.com/espai/espai/extension"
	"github.com/espai/espai/nativemsg"
	"github.com/espai/espai/registry"
)

// Diagnosis is what [Doctor] found: the links that hold, in order, and then the first broken one, if any.
type Diagnosis struct {
	Links []Link
}

// Link is one of the things that must hold for a caller to reach the browser.
type Link struct {
	// Name is browser, manifest, host, files, extension, health, version, policy, pause or settings.
	Name  string
	Found string // what was seen
	Fix   string // what the user should do; empty if the link holds
}

// OK reports whether every link holds.
func (d *Diagnosis) OK() bool { return len(d.Links) > 0 && d.Links[len(d.Links)-1].Fix == "" }

// String is the message for the user: a line for each link, and the fix.
func (d *Diagnosis) String() string {
	var text strings.Builder
	last := "Every link holds."
	for _, link := range d.Links {
		state := "ok"
		if link.Fix != "" {
			state, last = "BROKEN", "Fix: "+printable(link.Fix)
		}
		fmt.Fprintf(&text, "%-6s  %-9s  %s\n", state, link.Name, printable(link.Found))
	}
	return text.String() + "\n" + last
}

// printable keeps what files and replies say from steering a terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}

// Doctor checks each link from the browser's manifest to the running host's /health,
// for the install with the same Prefix and Identity, and stops at the first broken one.
// A broken link is no error. Doctor writes nothing; it starts the installed host once,
// with the argument "version", to see that it can run. opts may be nil.
func Doctor(ctx context.Context, opts *Options) (*Diagnosis, error) {
	e, err := newDiagnosis(cmp.Or(opts, &Options{}))
	if err != nil {
		return nil, err
	}
	diagnosis := &Diagnosis{}
	for _, step := range []struct {
		name  string
		check func(context.Context) Link
	}{
		{"browser", e.checkBrowsers},
		{"manifest", e.checkManifests},
		{"host", e.checkProgram},
		{"files", e.checkFiles},
		{"extension", e.checkExtension},
		{"health", e.checkHealth},
		{"version", e.checkVersions},
		{"policy", e.checkPolicy},
		{"pause", e.checkPause},
		{"settings", e.checkSettings},
	} {
		link := step.check(ctx)
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		link.Name = step.name
		if diagnosis.Links = append(diagnosis.Links, link); link.Fix != "" {
			break
		}
	}
	return diagnosis, nil
}

// diagnosis is one run of [Doctor].
type diagnosis struct {
	layout
	id         string
	storeID    string            // or empty
	files      map[string][]byte // the extension as this program would install it
	locations  []nativemsg.Location
	remembered []nativemsg.Location
	registry   registry.File

	// Earlier checks find these for later ones.
	stamp string // of the installed extension
	hosts []runningHost
}

func newDiagnosis(opts *Options) (e *diagnosis, err error) {
	e = &diagnosis{storeID: opts.StoreID}
	if e.layout, err = locate(opts); err != nil {
		return nil, err
	}
	if _, err = e.manifest(opts); err != nil {
		return nil, err
	}
	if e.id, err = extension.IDOf(cmp.Or(opts.Identity.Key, extension.Key)); err != nil {
		return nil, err
	}
	if e.files, err = extension.Files(opts.Identity); err != nil {
		return nil, err
	}
	if e.locations, err = e.browsers(opts.UserDataDirs); err != nil {
		return nil, err
	}
	rec, _ := readRecord(e.record) // a host works without it
	e.remembered = rec.browsers()
	e.locations = appendNew(e.locations, e.remembered...)
	e.registry, err = registry.Default()
	return e, err
}

// fromStore reports whether the store's copy of the extension started a host.
func (e *diagnosis) fromStore(in registry.Instance) bool {
	return e.storeID != "" && in.Origin == extension.Origin(e.storeID)
}

func (e *diagnosis) installCommand() string {
	if e.hostName == extension.HostName {
		return "espai-host install"
	}
	return "this host's install command"
}

func (e *diagnosis) reinstall() string { return "Run " + e.installCommand() + "." }

func holds(format string, args ...any) Link { return Link{Found: fmt.Sprintf(format, args...)} }

func broken(fix, format string, args ...any) Link {
	return Link{Found: fmt.Sprintf(format, args...), Fix: fix}
}
