package settings_test

import (
	"strings"
	"testing"

	"github.com/espai/espai/registry/settings"
)

func TestNamedSecrets(t *testing.T) {
	got, err := settings.Parse([]byte("[secrets.shop]\nsites = ['shop.example']\nvalue = ' hush '\n"+
		"[secrets.bank-2]\nsites = ['bank.example']\ncommand = ['pass', 'show']\n"), nil).Secrets()
	if err != nil || got["shop"].Value != " hush " || len(got["bank-2"].Command) != 2 {
		t.Errorf("got %v, %v", got, err)
	}
	for content, want := range map[string]string{
		"[secrets.shop]\nvalue = 'hush'":                                         "line 1: [secrets.shop] needs sites",
		"[secrets.shop]\nsites = ['a.example']\nvalue = 'hush'\ncommand = ['x']": "either value or command",
		"[secrets.shop]\nsites = ['a.example']\nvalu = 'hush'":                   "line 3: unknown key; the nearest is value",
		"[secrets.shop]\nsites = 'a.example'\nvalue = 'hush'":                    "must be a list",
		"[secrets.shop.hush]\nvalue = 'hush'":                                    "unknown section",
		"[secrets]\nhush = 'hush'":                                               "[secrets.NAME]",
	} {
		if _, err := settings.Parse([]byte(content), nil).Secrets(); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hush") {
			t.Errorf("%q: got %v, want %q", content, err, want)
		}
	}
}
