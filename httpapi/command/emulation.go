package command

import (
	"context"
	"maps"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/browser/emulation"
	"github.com/espai/espai/internal/fault"
)

type emulateArgs struct {
	Reset bool `json:"reset,omitzero" jsonschema:"first end all that is emulated"`

	Device    *string `json:"device,omitzero"     jsonschema:"iphone, iphone-se, ipad, android, android-tablet, laptop or desktop"`
	Width     *int    `json:"width,omitzero"      jsonschema:"of the viewport, with height; 0 for the window's own"`
	Height    *int    `json:"height,omitzero"`
	Scale     float64 `json:"scale,omitzero"      jsonschema:"device pixel ratio, with width and height"`
	Mobile    bool    `json:"mobile,omitzero"     jsonschema:"lay out as a phone does, with width and height"`
	Touch     *bool   `json:"touch,omitzero"`
	UserAgent *string `json:"user_agent,omitzero"`

	Locale      *string           `json:"locale,omitzero"      jsonschema:"such as de-DE"`
	Timezone    *string           `json:"timezone,omitzero"    jsonschema:"such as Asia/Tokyo"`
	Latitude    *float64          `json:"latitude,omitzero"    jsonschema:"with longitude; the page also needs the geolocation permission"`
	Longitude   *float64          `json:"longitude,omitzero"`
	Accuracy    float64           `json:"accuracy,omitzero"    jsonschema:"of the position, in metres"`
	Permissions map[string]string `json:"permissions,omitzero" jsonschema:"geolocation, notifications, camera, microphone or clipboard-read, each granted, denied or prompt; {} ends them"`
	Site        string            `json:"site,omitzero"        jsonschema:"the origin that the permissions are for; the tab's own by default"`

	ColorScheme   *string `json:"color_scheme,omitzero"   jsonschema:"light or dark"`
	ReducedMotion *string `json:"reduced_motion,omitzero" jsonschema:"reduce or no-preference"`
	Media         *string `json:"media,omitzero"          jsonschema:"screen or print"`

	CPU          *float64 `json:"cpu,omitzero"           jsonschema:"how many times slower, up to 20"`
	Offline      *bool    `json:"offline,omitzero"`
	LatencyMS    *int     `json:"latency_ms,omitzero"    jsonschema:"the least time that a request takes"`
	DownloadKbps *int     `json:"download_kbps,omitzero" jsonschema:"kilobits a second; 0 for no limit"`
	UploadKbps   *int     `json:"upload_kbps,omitzero"`
}

func (a emulateArgs) Validate() error {
	switch {
	case (a.Width == nil) != (a.Height == nil), a.Width == nil && (a.Scale != 0 || a.Mobile):
		return fault.BadRequest.Errorf("give width and height together, and scale or mobile only with them")
	case (a.Latitude == nil) != (a.Longitude == nil), a.Latitude == nil && a.Accuracy != 0:
		return fault.BadRequest.Errorf("give latitude and longitude together, and accuracy only with them")
	case a.Site != "" && a.Permissions == nil:
		return fault.BadRequest.Errorf("site goes only with permissions")
	}
	return nil
}

func given[T any](setting, argument *T) {
	if argument != nil {
		*setting = *argument
	}
}

func (a emulateArgs) edit(s *emulation.Settings, site string) {
	if a.Reset {
		*s = emulation.Settings{}
	}
	if a.Device != nil {
		s.Device, s.Viewport, s.UserAgent, s.Touch = *a.Device, nil, "", false
	}
	if a.Width != nil {
		if s.Viewport = nil; *a.Width != 0 || *a.Height != 0 {
			s.Viewport = &emulation.Viewport{Width: *a.Width, Height: *a.Height, Scale: a.Scale, Mobile: a.Mobile}
		}
	}
	if a.Latitude != nil {
		s.Geolocation = &emulation.Position{Latitude: *a.Latitude, Longitude: *a.Longitude, Accuracy: a.Accuracy}
	}
	if len(a.Permissions) > 0 && site == s.Origin {
		maps.Copy(s.Permissions, a.Permissions)
	} else if a.Permissions != nil {
		s.Permissions, s.Origin = a.Permissions, site
	}
	given(&s.Touch, a.Touch)
	given(&s.UserAgent, a.UserAgent)
	given(&s.Locale, a.Locale)
	given(&s.Timezone, a.Timezone)
	given(&s.ColorScheme, a.ColorScheme)
	given(&s.ReducedMotion, a.ReducedMotion)
	given(&s.Media, a.Media)
	given(&s.CPU, a.CPU)
	given(&s.Offline, a.Offline)
	given(&s.LatencyMS, a.LatencyMS)
	given(&s.DownloadKbps, a.DownloadKbps)
	given(&s.UploadKbps, a.UploadKbps)
}

func emulate(ctx context.Context, tab *browser.Tab, a emulateArgs) (_ *browser.Emulated, err error) {
	if len(a.Permissions) > 0 {
		if a.Site, err = browser.Origin(ctx, tab, a.Site); err != nil {
			return nil, err
		}
	}
	return tab.Overrides().Emulate(ctx, func(s *emulation.Settings) { a.edit(s, a.Site) })
}

func emulationRows() Table {
	all := OnTab(Spec{
		Name: "emulate", Group: groupEmulate, Example: `{"device":"iphone","color_scheme":"dark"}`,
		Summary: `Acts as a device. Also width and height, locale, timezone, offline and more, until {"reset":true} or release.`,
		Help: `It changes only what is given, and returns all that is in force; "", 0 or false ends one setting. ` +
			"Settings hold in frames and workers, and across navigations. A page that read one as it loaded needs a reload, as does a worker's user agent. " +
			"Permissions are the origin's, so they hold in its other tabs too. If any setting is refused, none changes.",
	}, emulate)
	part := func(name, summary string, arguments ...string) *Command {
		row := all.only(Spec{Name: name, Group: groupEmulate, Summary: summary, Help: "It is a part of emulate, and returns all that is in force."}, arguments...)
		if len(arguments) == 1 {
			return row.requiring(arguments...)
		}
		return row
	}
	return Table{
		all,
		part("viewport", "Sets the page's size.", "width", "height", "scale", "mobile", "touch"),
		part("device", "Sets a device's viewport, touch and user agent.", "device"),
		part("user_agent", "Sets the User-Agent header and navigator.userAgent.", "user_agent"),
		part("locale", "Sets the language and formats.", "locale"),
		part("timezone", "Sets the time zone.", "timezone"),
		part("geolocation", "Sets the position.", "latitude", "longitude", "accuracy", "permissions"),
		part("permissions", "Grants or denies permissions to one origin, in all its tabs, until this one is reset or released.", "permissions", "site"),
		part("media", "Sets what media queries see.", "color_scheme", "reduced_motion", "media"),
		part("cpu", "Slows the processor.", "cpu"),
		part("offline", "Cuts the tab off the network, or puts it back.", "offline"),
		part("throttle", "Slows the network.", "latency_ms", "download_kbps", "upload_kbps"),
		all.only(Spec{}, "reset").With(Spec{Name: "emulate_reset", Group: groupEmulate, Summary: "Ends all that emulate has set."}, map[string]any{"reset": true}),
	}
}
