package command

import (
	"runtime"
	"sync"
	"weak"

	"github.com/espai/espai/browser"
)

// moments remembers when each tab's last action began, so that a wait which
// follows it finds what it caused, and nothing older.
type moments struct {
	began sync.Map // browser.Moment by weak.Pointer[browser.Tab]
}

func (m *moments) note(tab *browser.Tab) {
	key := weak.Make(tab)
	if _, known := m.began.Swap(key, browser.Now(tab)); !known {
		runtime.AddCleanup(tab, m.began.Delete, any(key))
	}
}

func (m *moments) of(tab *browser.Tab) browser.Moment {
	value, _ := m.began.Load(weak.Make(tab))
	moment, _ := value.(browser.Moment)
	return moment
}
