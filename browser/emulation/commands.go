package emulation

import (
	"cmp"
	"maps"
	"reflect"
	"slices"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	cdpemulation "github.com/chromedp/cdproto/emulation"

	"github.com/espai/espai/internal/protocol"
)

func changes(role Role, from, to Settings) []protocol.Command {
	var commands []protocol.Command
	if role != Worker && from.Timezone != "" && to.Timezone != "" && from.Timezone != to.Timezone {
		// The browser checks a time zone only while there is none.
		commands = append(commands, protocol.Bind(cdpemulation.SetTimezoneOverride, cdpemulation.SetTimezoneOverrideParams{}))
	}
	before := from.commands(role)
	for i, c := range to.commands(role) {
		if !reflect.DeepEqual(c, before[i]) {
			commands = append(commands, c)
		}
	}
	if role != Tab || from.Origin == to.Origin && maps.Equal(from.Permissions, to.Permissions) {
		return commands
	}
	if len(from.Permissions) > 0 {
		commands = append(commands, protocol.Bind(browser.ResetPermissions, browser.ResetPermissionsParams{}))
	}
	for _, name := range slices.Sorted(maps.Keys(to.Permissions)) {
		// cdproto's descriptor always sends flags such as sysex, which belong to single permissions.
		commands = append(commands, protocol.Command{Method: browser.SetPermission.Method, Params: protocol.Params{
			"permission": protocol.Params{"name": name}, "setting": to.Permissions[name], "origin": to.Origin,
		}})
	}
	return commands
}

// commands always returns the same subjects for a role, in the same order. Each sets its subject or clears it.
func (s Settings) commands(role Role) []protocol.Command {
	device := devices[s.Device]
	metrics := protocol.Bind(cdpemulation.ClearDeviceMetricsOverride, cdp.Empty{})
	if v := cmp.Or(s.Viewport, device.viewport); v != nil {
		metrics = protocol.Bind(cdpemulation.SetDeviceMetricsOverride, cdpemulation.SetDeviceMetricsOverrideParams{
			Width: int64(v.Width), Height: int64(v.Height), ScreenWidth: int64(v.Width), ScreenHeight: int64(v.Height),
			DeviceScaleFactor: v.Scale, Mobile: v.Mobile, ScreenOrientation: v.orientation(),
		})
	}
	position := protocol.Bind(cdpemulation.ClearGeolocationOverride, cdp.Empty{})
	if p := s.Geolocation; p != nil {
		position = protocol.Bind(cdpemulation.SetGeolocationOverride, cdpemulation.SetGeolocationOverrideParams{
			Latitude: new(p.Latitude), Longitude: new(p.Longitude), Accuracy: new(cmp.Or(p.Accuracy, 10)),
		})
	}
	agent := protocol.Params{"userAgent": s.UserAgent, "acceptLanguage": s.Locale}
	if s.UserAgent == "" {
		agent["userAgent"], agent["platform"] = device.userAgent, device.platform
	}
	// cdproto lacks these two commands.
	ofWorker := []protocol.Command{
		{Method: "Network.setUserAgentOverride", Params: agent},
		{Method: "Network.emulateNetworkConditions", Params: protocol.Params{
			"offline": s.Offline, "latency": s.LatencyMS,
			"downloadThroughput": throughput(s.DownloadKbps), "uploadThroughput": throughput(s.UploadKbps),
		}},
	}
	// A worker has these from its frame's process. Given its own, it would end the frame's as it ends.
	ofFrame := slices.Concat(ofWorker, []protocol.Command{
		protocol.Bind(cdpemulation.SetLocaleOverride, cdpemulation.SetLocaleOverrideParams{Locale: s.Locale}),
		protocol.Bind(cdpemulation.SetTimezoneOverride, cdpemulation.SetTimezoneOverrideParams{TimezoneID: s.Timezone}),
		protocol.Bind(cdpemulation.SetCPUThrottlingRate, cdpemulation.SetCPUThrottlingRateParams{Rate: max(s.CPU, 1)}),
		protocol.Bind(cdpemulation.SetTouchEmulationEnabled, cdpemulation.SetTouchEmulationEnabledParams{Enabled: s.Touch || device.touch, MaxTouchPoints: 5}),
		protocol.Bind(cdpemulation.SetEmulatedMedia, cdpemulation.SetEmulatedMediaParams{Media: s.Media, Features: []*cdpemulation.MediaFeature{
			{Name: "prefers-color-scheme", Value: s.ColorScheme},
			{Name: "prefers-reduced-motion", Value: s.ReducedMotion},
		}}),
	})
	return map[Role][]protocol.Command{Tab: slices.Concat(ofFrame, []protocol.Command{metrics, position}), Frame: ofFrame, Worker: ofWorker}[role]
}

func (v *Viewport) orientation() *cdpemulation.ScreenOrientation {
	if v.Mobile && v.Width > v.Height {
		return &cdpemulation.ScreenOrientation{Type: cdpemulation.ScreenOrientationTypeLandscapePrimary, Angle: 90}
	} else if v.Mobile {
		return &cdpemulation.ScreenOrientation{Type: cdpemulation.ScreenOrientationTypePortraitPrimary}
	}
	return &cdpemulation.ScreenOrientation{Type: cdpemulation.ScreenOrientationTypeLandscapePrimary}
}

// throughput returns bytes a second, or -1 for no limit.
func throughput(kbps int) int { return cmp.Or(kbps*1000/8, -1) }
