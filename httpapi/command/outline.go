package command

import (
	"context"
	"encoding/json"
	"strings"
	"time"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/snapshot"
)

const (
	shortOutlineBytes = 4000
	// shortOutlineLimit keeps a busy page from holding up the news that it has loaded.
	shortOutlineLimit = 5 * time.Second
)

// outlineArg is the argument of a command that loads a page.
type outlineArg struct {
	Outline any `json:"outline,omitzero" jsonschema:"the size of the reply's outline in bytes, 4000 by default; false leaves it out"`
}

// size is 0 for no outline.
func (a outlineArg) size() (bytes int, valid bool) {
	switch value := a.Outline.(type) {
	case nil:
		return shortOutlineBytes, true
	case bool:
		if value {
			bytes = shortOutlineBytes
		}
		return bytes, true
	case string: // the one type that an MCP schema gives it
		var written outlineArg
		if json.Unmarshal([]byte(value), &written.Outline) == nil && !strings.Contains(value, `"`) {
			return written.size()
		}
	case float64:
		return int(min(value, 1<<30)), value >= 0 && typeOf(value) == "integer"
	}
	return 0, false
}

func (a outlineArg) validate() error {
	if _, valid := a.size(); !valid {
		return fault.BadRequest.Errorf(`"outline" must be true, false or a number of bytes`)
	}
	return nil
}

// addOutline spares the caller a first look. The page has loaded, so one that cannot be read now is no error.
func (a outlineArg) addOutline(ctx context.Context, tab *browser.Tab, result *browser.Result) {
	size, _ := a.size()
	if size == 0 || result.Dialog != nil || result.Download != nil || result.Closed || result.URL == "about:blank" {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, shortOutlineLimit)
	defer cancel()
	result.Outline, _ = tab.Snapshot(ctx, &snapshot.ReadOptions{Max: size, SkipPDFs: true})
}
