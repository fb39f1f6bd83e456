package emulation

import (
	"cmp"
	"maps"
	"reflect"
	"slices"

	"github.com/espai/espai/internal/protocol"
)

func changes(role Role, from, to Settings) []protocol.Command {
	var commands []protocol.Command
	if role != Worker && from.Timezone != "" && to.Timezone != "" && from.Timezone != to.Timezone {
		// The browser checks a time zone only while there is none.
		commands = append(commands, protocol.Command{Method: "Emulation.setTimezoneOverride", Params: protocol.Params{"timezoneId": ""}})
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
		commands = append(commands, protocol.Command{Method: "Browser.resetPermissions"})
	}
	for _, name := range slices.Sorted(maps.Keys(to.Permissions)) {
		commands = append(commands, protocol.Command{Method: "Browser.setPermission", Params: protocol.Params{
			"permission": protocol.Params{"name": name}, "setting": to.Permissions[name], "origin": to.Origin,
		}})
	}
	return commands
}

// commands always returns the same subjects for a role, in the same order. Each sets its subject or clears it.
func (s Settings) commands(role Role) []protocol.Command {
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
	ofWorker := []protocol.Command{
		{Method: "Network.setUserAgentOverride", Params: agent},
		{Method: "Network.emulateNetworkConditions", Params: protocol.Params{
			"offline": s.Offline, "latency": s.LatencyMS,
			"downloadThroughput": throughput(s.DownloadKbps), "uploadThroughput": throughput(s.UploadKbps),
		}},
	}
	// A worker has these from its frame's process. Given its own, it would end the frame's as it ends.
	ofFrame := slices.Concat(ofWorker, []protocol.Command{
		{Method: "Emulation.setLocaleOverride", Params: protocol.Params{"locale": s.Locale}},
		{Method: "Emulation.setTimezoneOverride", Params: protocol.Params{"timezoneId": s.Timezone}},
		{Method: "Emulation.setCPUThrottlingRate", Params: protocol.Params{"rate": max(s.CPU, 1)}},
		{Method: "Emulation.setTouchEmulationEnabled", Params: protocol.Params{"enabled": s.Touch || device.touch, "maxTouchPoints": 5}},
		{Method: "Emulation.setEmulatedMedia", Params: protocol.Params{"media": s.Media, "features": []protocol.Params{
			{"name": "prefers-color-scheme", "value": s.ColorScheme},
			{"name": "prefers-reduced-motion", "value": s.ReducedMotion},
		}}},
	})
	return map[Role][]protocol.Command{Tab: slices.Concat(ofFrame, []protocol.Command{metrics, position}), Frame: ofFrame, Worker: ofWorker}[role]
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
