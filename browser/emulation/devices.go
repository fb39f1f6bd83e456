package emulation

import (
	"maps"
	"slices"
)

const (
	androidPhone  = "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/156.0.0.0 Mobile Safari/537.36"
	androidTablet = "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/156.0.0.0 Safari/537.36"
	iPhone        = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_6 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.6 Mobile/15E148 Safari/604.1"
	iPad          = "Mozilla/5.0 (iPad; CPU OS 18_6 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.6 Mobile/15E148 Safari/604.1"
)

type device struct {
	viewport            *Viewport
	touch               bool
	userAgent, platform string
}

var devices = map[string]device{
	"iphone":         {&Viewport{393, 852, 3, true}, true, iPhone, "iPhone"},
	"iphone-se":      {&Viewport{375, 667, 2, true}, true, iPhone, "iPhone"},
	"ipad":           {&Viewport{820, 1180, 2, true}, true, iPad, "iPad"},
	"android":        {&Viewport{412, 915, 2.625, true}, true, androidPhone, "Linux armv81"},
	"android-tablet": {&Viewport{800, 1280, 2, true}, true, androidTablet, "Linux armv81"},
	"laptop":         {viewport: &Viewport{1440, 900, 2, false}},
	"desktop":        {viewport: &Viewport{1920, 1080, 1, false}},
}

// Devices returns the names that [Settings.Device] takes.
func Devices() []string { return slices.Sorted(maps.Keys(devices)) }
