package espai_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/espai/espai"
	"github.com/espai/espai/browser"
	"github.com/espai/espai/browser/storage"
	"github.com/espai/espai/internal/testkit/must"
	"github.com/espai/espai/internal/testkit/testbrowser"
	"github.com/espai/espai/snapshot"
)

func TestALaunchedBrowser(t *testing.T) {
	testbrowser.Need(t)
	downloads := 0
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/report":
			w.Header().Set("Content-Disposition", "attachment; filename=report.csv")
			downloads++
			fmt.Fprint(w, downloads)
		case "/popup":
			_, _ = io.WriteString(w, `<!doctype html><script>fetch("/first").then(() => document.body.append("loaded"))</script><body>`)
		default:
			_, _ = io.WriteString(w, `<!doctype html><a href=/report>Report</a> <a href=/popup target=_blank>Link</a> <button onclick="window.open('/popup')">Script</button>`)
		}
	}))
	defer site.Close()
	ctx, home := testbrowser.Context(t), t.TempDir()
	folder := filepath.Join(home, "saved")
	b, err := espai.Launch(ctx, &espai.LaunchOptions{
		Downloads: folder, Flags: testbrowser.QuietFlags(), Env: []string{"HOME=" + home},
	})
	must.Do(t, err)
	defer b.Close()
	user := func(name string) (*browser.Context, *browser.Tab) {
		c, err := b.NewContext(ctx)
		must.Do(t, err)
		tab, err := c.Open(ctx, site.URL)
		must.Do(t, err)
		_, err = tab.Eval(ctx, `(name) => { document.cookie = name + "=1"; localStorage.user = name }`, name)
		must.Do(t, err)
		return c, tab
	}
	first, ann := user("ann")
	_, bob := user("bob")

	t.Run("contexts are different users", func(t *testing.T) {
		var seen string
		if err := ann.EvalInto(ctx, &seen, `document.cookie + localStorage.user`); seen != "ann=1ann" {
			t.Errorf("the first sees %q, %v", seen, err)
		}
		elsewhere, err := first.Open(ctx, "")
		must.Do(t, err)
		state, err := storage.Save(ctx, elsewhere, browser.Visit(elsewhere), site.URL)
		must.Do(t, err)
		if got := fmt.Sprintf("%s", state.Origins); !strings.Contains(got, `"value":"ann"`) {
			t.Errorf("its saved storage is %s", got)
		}
	})

	t.Run("downloads", func(t *testing.T) {
		for i, c := range []struct {
			tab  *browser.Tab
			name string
		}{{ann, "report.csv"}, {bob, "report (1).csv"}} {
			_, err := c.tab.Click(ctx, snapshot.Named("link", "Report"), nil)
			must.Do(t, err)
			waited, err := c.tab.Wait(ctx, browser.Condition{For: browser.ForDownload})
			must.Do(t, err)
			if content, err := os.ReadFile(waited.Download.Path); waited.Download.Path != filepath.Join(folder, c.name) || string(content) != fmt.Sprint(i+1) {
				t.Errorf("%s holds %q, %v", waited.Download.Path, content, err)
			}
		}
	})

	t.Run("a popup's first requests", func(t *testing.T) {
		for _, name := range []string{"Link", "Script"} {
			_, err := bob.Click(ctx, snapshot.Named("", name), nil)
			must.Do(t, err)
			waited, err := bob.Wait(ctx, browser.Condition{For: browser.ForNewTab})
			must.Do(t, err)
			popup, err := b.Tab(ctx, waited.NewTab)
			must.Do(t, err)
			_, err = popup.Wait(ctx, browser.Condition{Text: "loaded"})
			must.Do(t, err)
			log, err := popup.Network(ctx)
			must.Do(t, err)
			listing, err := log.List(ctx, nil)
			must.Do(t, err)
			if items := listing.Items; len(items) < 2 || items[0].URL != site.URL+"/popup" {
				t.Errorf("%s: the log has %+v", name, items)
			}
		}
	})

	must.Do(t, first.Close())
	_, err = ann.Title(ctx)
	wantError(t, err, browser.ErrGone)
}
