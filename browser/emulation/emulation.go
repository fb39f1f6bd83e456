// Package emulation makes a page believe that it runs on another device, in
// another place, or on another network.
//
// What [Apply] sets lasts as long as the debugger session, across navigations.
// A cross-site frame or a worker has a session of its own, and needs its own call.
//
// Match its errors with errors.Is and browser.ErrBadValue.
package emulation

import (
	"context"
	"maps"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	cdpemulation "github.com/chromedp/cdproto/emulation"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/protocol"
)

// Settings are what a page is made to believe. A zero field leaves the browser's own.
type Settings struct {
	// Device is one of [Devices]. It gives the viewport, touch and the user agent, where they are not set.
	Device    string    `json:"device,omitzero"`
	Viewport  *Viewport `json:"viewport,omitzero"`
	Touch     bool      `json:"touch,omitzero"`
	UserAgent string    `json:"user_agent,omitzero"`

	Locale      string    `json:"locale,omitzero"`      // a language tag, for Intl, navigator.language and Accept-Language
	Timezone    string    `json:"timezone,omitzero"`    // such as Europe/Oslo
	Geolocation *Position `json:"geolocation,omitzero"` // the page also needs the permission

	// Permissions maps geolocation, notifications, camera, microphone or clipboard-read to granted,
	// denied or prompt. A browser keeps permissions by origin, so they hold in all of Origin's tabs.
	Permissions map[string]string `json:"permissions,omitempty"`
	Origin      string            `json:"origin,omitzero"`

	ColorScheme   string `json:"color_scheme,omitzero"`   // light or dark
	ReducedMotion string `json:"reduced_motion,omitzero"` // reduce or no-preference
	Media         string `json:"media,omitzero"`          // screen or print

	CPU          float64 `json:"cpu,omitzero"` // how many times slower
	Offline      bool    `json:"offline,omitzero"`
	LatencyMS    int     `json:"latency_ms,omitzero"`
	DownloadKbps int     `json:"download_kbps,omitzero"`
	UploadKbps   int     `json:"upload_kbps,omitzero"`
}

// Viewport is the size of the page, in CSS pixels.
type Viewport struct {
	Width  int     `json:"width"`
	Height int     `json:"height"`
	Scale  float64 `json:"scale,omitzero"`  // device pixels to one of them; 0 is the screen's own
	Mobile bool    `json:"mobile,omitzero"` // lay out as a phone does, by the page's meta viewport
}

// Position is a place on Earth.
type Position struct {
	Latitude  float64 `json:"latitude"`
	Longitude float64 `json:"longitude"`
	Accuracy  float64 `json:"accuracy,omitzero"` // in metres; 10 by default
}

// Clone returns a copy that shares nothing with s.
func (s Settings) Clone() Settings {
	if s.Viewport != nil {
		s.Viewport = new(*s.Viewport)
	}
	if s.Geolocation != nil {
		s.Geolocation = new(*s.Geolocation)
	}
	s.Permissions = maps.Clone(s.Permissions)
	return s
}

// IsZero reports whether nothing is emulated.
func (s Settings) IsZero() bool { return len(changes(Tab, Settings{}, s)) == 0 }

// Role is what a session is attached to.
type Role int

// The roles. Each takes fewer settings than the one before.
const (
	Tab Role = iota
	Frame
	Worker
)

// Apply takes a tab's session from one state to another, and sends only what differs. A new
// session's state is the zero Settings. Network conditions need the Network domain enabled.
func Apply(ctx context.Context, s cdp.Session, from, to Settings) error {
	if err := to.Validate(); err != nil {
		return err
	}
	return Start(ctx, s, Tab, from, to)()
}

// Start is Apply for any session, without the checks. Resume a paused frame or worker before calling wait.
func Start(ctx context.Context, s cdp.Session, role Role, from, to Settings) (wait func() error) {
	started := protocol.StartAll(ctx, s, changes(role, from, to)...)
	return func() error { return explain(started()) }
}

// Shared returns the settings that the browser keeps for a whole process or profile.
// When one session's end, so do those of the others, which must then send theirs again.
func (s Settings) Shared() Settings {
	return Settings{Locale: s.Locale, Timezone: s.Timezone, Permissions: s.Permissions, Origin: s.Origin}
}

// Restore sends a session's shared settings again, and does not wait.
func Restore(ctx context.Context, s cdp.Session, role Role, settings Settings) {
	// A worker that was starting has missed the last change of locale. Another spelling counts as a new one.
	if settings.Locale != "" {
		protocol.Send(ctx, s, cdpemulation.SetLocaleOverride, cdpemulation.SetLocaleOverrideParams{Locale: strings.ToUpper(settings.Locale)})
	}
	rest := settings
	rest.Locale, rest.Timezone, rest.Permissions = "", "", nil
	Start(ctx, s, role, rest, settings)
}

// RestoreMedia sends a session's media settings again, and does not wait. They belong
// to the page, where the document that leaves may reset them after the new one has come.
func RestoreMedia(ctx context.Context, s cdp.Session, role Role, settings Settings) {
	rest := settings
	rest.Media, rest.ColorScheme, rest.ReducedMotion = "", "", ""
	Start(ctx, s, role, rest, settings)
}

// explain gives the browser's refusal of a setting its cause.
func explain(err error) error {
	switch protocol.ReasonOf(err) {
	case protocol.BadTimezone:
		return fault.BadValue.Errorf("the browser knows no such time zone: give an IANA name, such as Europe/Oslo")
	case protocol.OverrideTaken:
		return fault.NotApplied.Errorf("another tab in the same process emulates a locale or a time zone: reset that one first")
	case protocol.UnknownMethod:
		return fault.Unsupported.Errorf("this link to the browser cannot do that (%w); a browser from espai-host launch can", err)
	default:
		return err
	}
}
