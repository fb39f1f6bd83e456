// Package emulation makes a page believe that it runs on another device, in
// another place, or on another network.
//
// What [Apply] sets lasts as long as the debugger session, across navigations.
// A cross-site frame or a worker has a session of its own, and needs its own call.
package emulation

import (
	"cmp"
	"context"
	"maps"
	"reflect"
	"slices"

	"github.com/chromedp/cdproto/cdp"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/protocol"
)

// ErrBadValue means a setting that is unknown or out of range.
var ErrBadValue error = fault.BadValue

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
func (s Settings) IsZero() bool { return len(changes(Settings{}, s)) == 0 }

// Apply takes a session from one state to another, and sends only what differs. A new
// session's state is the zero Settings. Network conditions need the Network domain enabled.
func Apply(ctx context.Context, s cdp.Session, from, to Settings) error {
	if err := to.Validate(); err != nil {
		return err
	}
	return Explain(Start(ctx, s, from, to)())
}

// Explain gives the browser's refusal of a setting its cause.
func Explain(err error) error {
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

// Start is Apply without the checks and the wait, for a frame or worker that is
// paused: resume it before calling wait. These refuse what only a tab can do, and take the rest.
func Start(ctx context.Context, s cdp.Session, from, to Settings) (wait func() error) {
	return protocol.StartAll(ctx, s, changes(from, to)...)
}

func changes(from, to Settings) []protocol.Command {
	var commands []protocol.Command
	before := from.commands()
	for i, c := range to.commands() {
		if !reflect.DeepEqual(c, before[i]) {
			commands = append(commands, c)
		}
	}
	if from.Origin == to.Origin && maps.Equal(from.Permissions, to.Permissions) {
		return commands
	}
	if len(from.Permissions) > 0 {
		commands = append(commands, protocol.Command{Method: "Browser.resetPermissions"})
	}
	for _, name := range slices.Sorted(maps.Keys(to.Permissions)) {
		commands = append(commands, protocol.Command{Method: "Browser.setPermission", Params: protocol.Params{
			"permission": protocol.Params{"name": name}, "setting": to.Permissions[name], "origin": to.Origin,
		}})
	}
	return commands
}

// commands always returns the same subjects in the same order. Each sets its subject or clears it.
func (s Settings) commands() []protocol.Command {
	device := devices[s.Device]
	metrics := protocol.Command{Method: "Emulation.clearDeviceMetricsOverride"}
	if v := cmp.Or(s.Viewport, device.viewport); v != nil {
		metrics = protocol.Command{Method: "Emulation.setDeviceMetricsOverride", Params: protocol.Params{
			"width": v.Width, "height": v.Height, "screenWidth": v.Width, "screenHeight": v.Height,
			"deviceScaleFactor": v.Scale, "mobile": v.Mobile, "screenOrientation": v.orientation(),
		}}
	}
	position := protocol.Command{Method: "Emulation.clearGeolocationOverride"}
	if p := s.Geolocation; p != nil {
		position = protocol.Command{Method: "Emulation.setGeolocationOverride", Params: protocol.Params{
			"latitude": p.Latitude, "longitude": p.Longitude, "accuracy": cmp.Or(p.Accuracy, 10),
		}}
	}
	agent := protocol.Params{"userAgent": s.UserAgent, "acceptLanguage": s.Locale}
	if s.UserAgent == "" {
		agent["userAgent"], agent["platform"] = device.userAgent, device.platform
	}
	return []protocol.Command{
		metrics,
		position,
		{Method: "Emulation.setTouchEmulationEnabled", Params: protocol.Params{"enabled": s.Touch || device.touch, "maxTouchPoints": 5}},
		{Method: "Network.setUserAgentOverride", Params: agent}, // a worker has it in this domain only
		{Method: "Emulation.setLocaleOverride", Params: protocol.Params{"locale": s.Locale}},
		{Method: "Emulation.setTimezoneOverride", Params: protocol.Params{"timezoneId": s.Timezone}},
		{Method: "Emulation.setEmulatedMedia", Params: protocol.Params{"media": s.Media, "features": []protocol.Params{
			{"name": "prefers-color-scheme", "value": s.ColorScheme},
			{"name": "prefers-reduced-motion", "value": s.ReducedMotion},
		}}},
		{Method: "Emulation.setCPUThrottlingRate", Params: protocol.Params{"rate": max(s.CPU, 1)}},
		{Method: "Network.emulateNetworkConditions", Params: protocol.Params{
			"offline": s.Offline, "latency": s.LatencyMS,
			"downloadThroughput": throughput(s.DownloadKbps), "uploadThroughput": throughput(s.UploadKbps),
		}},
	}
}

func (v *Viewport) orientation() protocol.Params {
	if v.Mobile && v.Width > v.Height {
		return protocol.Params{"type": "landscapePrimary", "angle": 90}
	} else if v.Mobile {
		return protocol.Params{"type": "portraitPrimary", "angle": 0}
	}
	return protocol.Params{"type": "landscapePrimary", "angle": 0}
}

// throughput returns bytes a second, or -1 for no limit.
func throughput(kbps int) int { return cmp.Or(kbps*1000/8, -1) }
