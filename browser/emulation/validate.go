package emulation

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/origin"
)

var (
	languageTag = regexp.MustCompile(`^([a-zA-Z]{2,3}(-[a-zA-Z0-9]{2,8}){0,4})?$`)
	headerText  = regexp.MustCompile(`^[ -~]*$`)
)

// Validate checks all but the time zone, of which the browser is the judge.
func (s Settings) Validate() error {
	err := cmp.Or(
		oneOf("device", s.Device, Devices()...),
		oneOf("color_scheme", s.ColorScheme, "light", "dark"),
		oneOf("reduced_motion", s.ReducedMotion, "reduce", "no-preference"),
		oneOf("media", s.Media, "screen", "print"),
		within("cpu", cmp.Or(s.CPU, 1), 1, 20),
		within("latency_ms", s.LatencyMS, 0, 60_000),
		within("download_kbps", s.DownloadKbps, 0, 10_000_000),
		within("upload_kbps", s.UploadKbps, 0, 10_000_000),
	)
	if v := s.Viewport; v != nil {
		err = cmp.Or(err, within("width", v.Width, 1, 8192), within("height", v.Height, 1, 8192), within("scale", cmp.Or(v.Scale, 1), 0.25, 4))
		// In a thinner view, a tab in the background stops drawing.
		if err == nil && max(v.Width, v.Height) > 100*min(v.Width, v.Height) {
			err = fault.BadValue.Errorf("one side of a viewport is at most 100 times the other; nothing was changed")
		}
	}
	if p := s.Geolocation; p != nil {
		err = cmp.Or(err, within("latitude", p.Latitude, -90, 90), within("longitude", p.Longitude, -180, 180), within("accuracy", p.Accuracy, 0, 1e7))
	}
	for name, state := range s.Permissions {
		_, noOrigin := origin.Parse(s.Origin)
		err = cmp.Or(err, noOrigin,
			oneOf("a permission", cmp.Or(name, " "), "geolocation", "notifications", "camera", "microphone", "clipboard-read"),
			oneOf("a permission's state", cmp.Or(state, " "), "granted", "denied", "prompt"))
	}
	switch {
	case !languageTag.MatchString(s.Locale):
		return fault.BadValue.Errorf("the locale %.40q is no language tag, such as de-DE; nothing was changed", s.Locale)
	case len(s.UserAgent) > 1000 || !headerText.MatchString(s.UserAgent):
		return fault.BadValue.Errorf("a user agent is one line of ASCII, of at most 1,000 characters; nothing was changed")
	}
	return err
}

func oneOf(name, value string, choices ...string) error {
	if value == "" || slices.Contains(choices, value) {
		return nil
	}
	return fault.BadValue.Errorf("%s is one of %s, not %.40q; nothing was changed", name, strings.Join(choices, ", "), value)
}

func within[T int | float64](name string, value, least, most T) error {
	if value >= least && value <= most {
		return nil
	}
	return fault.BadValue.Errorf("%s is from %v to %v, not %v; nothing was changed", name, least, most, value)
}
