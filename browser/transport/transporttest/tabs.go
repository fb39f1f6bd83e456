package transporttest

import (
	"errors"
	"os"
	"slices"

	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/protocol"
)

const (
	blank        = "about:blank"
	plainPage    = "/plain.html"
	downloadBody = "the whole file"
)

func tabChecks() []check {
	return []check{
		{"OpenAndActivate", openAndActivate},
		{"NavigatedWithoutSession", navigatedWithoutSession},
		{"PopupNamesItsOpener", popupNamesItsOpener},
		{"Remove", removeAfter(func(*fixture, transport.TabID) {})},
		{"RemoveDespiteBeforeUnload", removeAfter(guardUnload)},
		{"RemoveUnattachedDespiteBeforeUnload", removeAfter(guardUnload, detach)},
		{"RemoveDespiteDialog", removeAfter(guardUnload, openDialog)},
		{"RemoveDespiteLeaveDialog", removeAfter(guardUnload, openLeaveDialog)},
		{"RemoveUnattachedDespiteDialog", removeAfter(openDialog, detach)},
		{"RemoveDespiteEndlessLoop", removeAfter(guardUnload, hang)},
		{"RemoveCrashed", removeAfter(crash)},
		{"ReloadCrashed", reloadCrashed},
		{"Blank", blankWithoutSession},
		{"UnknownTabAndOperation", unknownTabAndOperation},
		{"Downloaded", downloaded},
	}
}

func openAndActivate(f *fixture) {
	wantFront := func(front, behind transport.TabID) {
		f.Helper()
		a, _ := f.listed(front)
		b, found := f.listed(behind)
		if !a.Active || b.Active || !found || a.URL != blank {
			f.Fatalf("got %+v and %+v, want only the first active", a, b)
		}
	}
	opened := func(tab transport.TabID) transport.Opened {
		return Next(f.T, f.events, func(e transport.Opened) bool { return e.Tab == tab })
	}
	first := f.open(true)
	second := f.open(false)
	if e := opened(second); e.Displaced != 0 || e.Opener != 0 {
		f.Errorf("a tab opened behind: %+v", e)
	}
	wantFront(first, second)
	f.must(f.tr.Do(f.ctx, second, transport.Activate))
	wantFront(second, first)
	third := f.open(true)
	if e := opened(third); e.Displaced != second || e.Opener != 0 {
		f.Errorf("a tab opened in front of %d: %+v", second, e)
	}
	wantFront(third, second)
}

func navigatedWithoutSession(f *fixture) {
	tab := f.load(plainPage)
	f.events.next = 0
	Want(f.T, f.events, transport.Navigated{Tab: tab, URL: f.site + plainPage})
	if got, _ := f.listed(tab); got.URL != f.site+plainPage {
		f.Errorf("listed as %+v", got)
	}
	f.wantText(tab, "", "sessionStorage.next = '#again'", "#again")
	detach(f, tab)
	f.must(f.tr.Do(f.ctx, tab, transport.Reload))
	Want(f.T, f.events, transport.Navigated{Tab: tab, URL: f.site + plainPage + "#again"})
}

func popupNamesItsOpener(f *fixture) {
	opener := f.load(plainPage)
	front := f.open(true)
	for _, features := range []string{"", "noopener", "popup,width=300,height=300"} {
		f.must(f.tr.Do(f.ctx, front, transport.Activate))
		f.start(opener, "", "void open('?popup', '_blank', '"+features+"')")
		popup := Next(f.T, f.events, func(e transport.Opened) bool { return e.Tab != front })
		f.closeLater(popup.Tab)
		if popup.Opener != opener || popup.Displaced != front {
			f.Errorf("with %q got %+v, want opener %d and displaced %d", features, popup, opener, front)
		}
		Want(f.T, f.events, transport.Navigated{Tab: popup.Tab, URL: f.site + plainPage + "?popup"})
	}
	var seen []transport.TabID
	for _, event := range f.events.Events() {
		if opened, ok := event.(transport.Opened); ok {
			seen = append(seen, opened.Tab)
		}
	}
	if len(seen) != 5 {
		f.Errorf("five tabs were reported as %v", seen)
	}
}

func guardUnload(f *fixture, tab transport.TabID) { f.wantText(tab, "", "guardUnload()", "guarded") }
func detach(f *fixture, tab transport.TabID)      { f.must(f.tr.Do(f.ctx, tab, transport.Detach)) }

func openDialog(f *fixture, tab transport.TabID) {
	f.start(tab, "", "confirm('stay?')")
	f.message(tab, "Page.javascriptDialogOpening", "confirm")
}

func openLeaveDialog(f *fixture, tab transport.TabID) {
	f.start(tab, "", "location.reload()")
	f.message(tab, "Page.javascriptDialogOpening", "beforeunload")
}

func hang(f *fixture, tab transport.TabID) {
	f.call(tab, "Runtime.enable", nil)
	f.start(tab, "", "hang()")
	f.message(tab, "Runtime.consoleAPICalled", "hanging")
}

func crash(f *fixture, tab transport.TabID) {
	f.send(tab, "", "Page.crash", nil)
	f.message(tab, "Inspector.targetCrashed", "")
}

func removeAfter(steps ...func(*fixture, transport.TabID)) func(*fixture) {
	return func(f *fixture) {
		tab := f.load(plainPage)
		for _, step := range steps {
			step(f, tab)
		}
		f.must(f.tr.Do(f.ctx, tab, transport.Remove))
		if !slices.Contains(f.events.Events(), transport.Event(transport.Closed{Tab: tab})) {
			f.Error("Remove returned before Closed")
		}
		if got, found := f.listed(tab); found {
			f.Errorf("still listed: %+v", got)
		}
	}
}

func reloadCrashed(f *fixture) {
	tab := f.load(plainPage)
	crash(f, tab)
	f.must(f.tr.Do(f.ctx, tab, transport.Reload))
	f.message(tab, "Page.loadEventFired", "")
	f.wantText(tab, "", "document.title", "plain")
}

func blankWithoutSession(f *fixture) {
	tab := f.load(plainPage)
	detach(f, tab)
	f.must(f.tr.Do(f.ctx, tab, transport.Blank))
	if got, _ := f.listed(tab); got.URL != blank {
		f.Errorf("listed as %+v", got)
	}
	f.must(f.tr.Do(f.ctx, tab, transport.Blank))
	f.must(f.tr.Attach(f.ctx, tab))
	f.wantText(tab, "", "location.href", blank)
}

func unknownTabAndOperation(f *fixture) {
	tab := f.open(false)
	if err := f.tr.Do(f.ctx, tab, "toString"); !errors.Is(err, fault.Unsupported) {
		f.Errorf("an unknown operation: got %v, want ErrUnsupported", err)
	}
	f.must(f.tr.Do(f.ctx, tab, transport.Remove))
	f.wantReason(f.tr.Attach(f.ctx, tab), protocol.NoTab)
	for _, op := range []transport.Op{transport.Activate, transport.Remove, transport.Reload, transport.Blank} {
		f.wantReason(f.tr.Do(f.ctx, tab, op), protocol.NoTab)
	}
	detach(f, tab)
}

func downloaded(f *fixture) {
	tab := f.load(plainPage)
	f.start(tab, "", "location.href = '/moved'")
	f.message(tab, "Page.downloadWillBegin", f.site+"/download")
	got := Next(f.T, f.events, func(transport.Downloaded) bool { return true })
	if got.URL != f.site+"/download" || got.Error != "" {
		f.Fatalf("got %+v", got)
	}
	body, err := os.ReadFile(got.Path)
	f.must(err)
	if string(body) != downloadBody {
		f.Errorf("%s holds %q", got.Path, body)
	}
	f.must(os.Remove(got.Path))
}
