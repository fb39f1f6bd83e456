package environment_test

import (
	"maps"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/espai/espai/internal/testkit/must"
	"github.com/espai/espai/internal/testkit/testbrowser"
	"github.com/espai/espai/internal/testkit/testhost"
	"github.com/espai/espai/internal/wire/launcher"
)

func TestCookies(t *testing.T) {
	onBoth(t, func(t *testing.T, h *testhost.Host, s *site) {
		own, below, alike := s.on("www.shop.test"), s.on("deep.www.shop.test"), s.on("myshop.test")
		tab := h.Open(t, own+"/frame")
		for _, cookie := range []args{
			{"name": "sid", "value": "hush", "http_only": true}, {"name": "wide", "value": "2", "domain": ".shop.test"},
			{"name": "sid", "value": "3", "path": "/far", "expires": 4e9},
			{"name": "below", "value": "4", "site": below}, {"name": "alike", "value": "5", "site": alike},
		} {
			tab.Post("cookie_set", cookie).OK()
		}
		tab.Shows("[document.cookie, await "+got("/echo/Cookie")+"]", `["wide=2","sid=hush; wide=2"]`)
		tab.Get("cookies").OK("sid", "wide", "/far", "secrets=1").Lacks("hush", "below", "alike")
		tab.Get("cookies?secrets=1&name=sid&limit=1").OK("hush", `"more":1`).Lacks("wide")

		for cause, bad := range map[string]args{
			"semicolon": {"value": "a; Domain=myshop.test"}, "name that site": {"domain": "myshop.test"}, "secure": {"same_site": "None"},
			"4,096": {"value": strings.Repeat("x", 5000)}, "expired": {"expires": 3600}, "Unix seconds": {"expires": 4e12},
		} {
			cookie := args{"name": "bad", "value": "1"}
			maps.Copy(cookie, bad)
			tab.Post("cookie_set", cookie).Is(http.StatusUnprocessableEntity, cause)
		}

		tab.Post("cookie_delete", args{"name": "sid"}).OK(`"removed":2`)
		tab.Shows("await "+got("/echo/Cookie"), `"wide=2"`)
		tab.Post("cookies_clear", nil).OK(`"removed":1`)
		tab.Shows("await "+got("/echo/Cookie"), `""`)
		h.Open(t, below+"/frame").Shows("document.cookie", `"below=4"`)
		h.Open(t, alike+"/frame").Shows("document.cookie", `"alike=5"`)
	})
}

func TestStorage(t *testing.T) {
	onBoth(t, func(t *testing.T, h *testhost.Host, s *site) {
		var requests atomic.Int32
		far := testbrowser.NewSite(t)
		far.HandleFunc("/", func(http.ResponseWriter, *http.Request) { requests.Add(1) })
		tab := h.Open(t, s.Page(`<script>localStorage.old = 1; const read = localStorage.getItem.bind(localStorage); Storage.prototype.setItem = null</script>`))
		tab.Post("storage_set", args{"name": "getItem", "value": `hush"</script>${1}é`}).OK()
		tab.Post("storage_set", args{"name": "s", "value": "2", "area": "session"}).OK()
		tab.Post("storage_set", args{"name": "far", "value": "3", "site": far.URL("")}).OK()
		tab.Shows(`[read("getItem"), sessionStorage.s, localStorage.length]`, `["hush\"</script>${1}é","2",2]`)
		tab.Get("storage").OK("getItem", "old").Lacks("hush")
		tab.Get("storage?secrets=1&name=getItem").OK("hush").Lacks("old")
		tab.Get("storage?area=session&site="+far.URL("")).Is(http.StatusUnprocessableEntity, "navigate there")
		tab.Post("storage_set", args{"name": "old", "value": strings.Repeat("x", 6<<20)}).Is(http.StatusConflict, "Quota")
		tab.Shows("localStorage.old", `"1"`)

		tab.Post("storage_delete", args{"name": []string{"old", "absent"}}).OK(`"removed":1`)
		tab.Post("storage_clear", nil).OK(`"removed":1`)
		tab.Shows("[localStorage.length, sessionStorage.length]", "[0,1]")
		tab.Post("storage_clear", args{"area": "session"}).OK(`"removed":1`)
		tab.Shows("sessionStorage.length", "0")
		h.Do(t, http.MethodGet, "/tabs", nil).OK().Lacks(far.URL(""))
		if n := requests.Load(); n != 0 {
			t.Errorf("the other site got %d requests", n)
		}
		h.Open(t, far.Page("")).Shows("localStorage.far", `"3"`)
	})
}

// The state goes from the extension's browser to Playwright's, and from that to both of ours.
func TestStateWithPlaywright(t *testing.T) {
	s, dir := newSite(t), t.TempDir()
	mine, unnamed, theirs := s.on("mine.test"), s.on("unnamed.test"), s.on("theirs.test")
	saved, returned := filepath.Join(dir, "ours.json"), filepath.Join(dir, "theirs.json")
	const fill = `(document.cookie = "c=" + location.hostname, localStorage.k = "é\ud800", 1)`
	extension.Open(t, mine+"/frame").Shows(fill, "1")
	tab := extension.Open(t, unnamed+"/frame")
	tab.Shows(fill, "1")
	tab.Post("cookie_set", args{"name": "sid", "value": "hush", "http_only": true, "expires": 4e9, "site": mine}).OK()

	tab.Post("state_save", args{"path": saved}).Is(http.StatusUnprocessableEntity, "sites")
	must.Do(t, os.WriteFile(saved, []byte(`{"cookies":[]}`), 0o644))
	tab.Post("state_save", args{"path": saved, "sites": mine}).OK(`"cookies":2`, `"origins":1`).Lacks("hush")
	data, err := os.ReadFile(saved)
	info, statErr := os.Stat(saved)
	must.Do(t, err, statErr)
	if strings.Contains(string(data), "unnamed") || runtime.GOOS != "windows" && info.Mode() != 0o600 {
		t.Errorf("mode %v: %s", info.Mode(), data)
	}

	chromium, err := launcher.Find()
	must.Do(t, err)
	node := exec.CommandContext(testbrowser.Context(t), "node", append([]string{"testdata/state.mjs", chromium, saved, returned, mine, theirs},
		append(testbrowser.QuietFlags(), options("").Flags[0])...)...)
	node.Env = append(os.Environ(), testbrowser.Env(dir)...)
	if out, err := node.CombinedOutput(); err != nil || !strings.Contains(string(out), `["c=mine.test; sid=hush","é\ud800"]`) {
		t.Fatalf("Playwright saw %s: %v", out, err)
	}

	data, err = os.ReadFile(returned)
	must.Do(t, err, os.WriteFile(returned, []byte("\ufeff"+strings.ReplaceAll(string(data), "\n", "\r\n")), 0o600))
	for _, h := range []*testhost.Host{extension, pipe} {
		tab := h.Open(t, "about:blank")
		tab.Post("state_load", args{"path": returned}).Is(http.StatusUnprocessableEntity, "theirs.test")
		tab.Post("state_load", args{"path": returned, "sites": theirs}).OK(`"cookies":1`, `"origins":1`, "cookies of mine.test")
		tab.Post("navigate", args{"url": theirs + "/frame"}).OK()
		tab.Shows(`[document.cookie, localStorage.p == "from Playwright \udc00"]`, `["p=1",true]`)
	}
	pipe.Open(t, mine+"/frame").Shows("[document.cookie, localStorage.length]", `["",0]`)
}

func TestBadStateChangesNothing(t *testing.T) {
	s, path := newSite(t), filepath.Join(t.TempDir(), "state.json")
	own := s.on("bad.test")
	tab := extension.Open(t, own+"/frame")
	const good = `{"name":"a","value":"1","domain":"bad.test","path":"/"}`
	for cause, text := range map[string]string{
		"JSON": `{"cookies":[` + good, "neither": `{"name":"a package"}`,
		"cookies[1]": `{"cookies":[` + good + `,{"name":"b","value":"1"}]}`,
		"origins[0]": `{"cookies":[` + good + `],"origins":[{"origin":"` + own + `","localStorage":[{"name":"a","value":1}]}]}`,
	} {
		must.Do(t, os.WriteFile(path, []byte(text), 0o600))
		tab.Post("state_load", args{"path": path, "sites": own}).Is(http.StatusUnprocessableEntity, cause)
		tab.Post("state_save", args{"path": path, "sites": own}).Is(http.StatusUnprocessableEntity, "left alone")
	}
	tab.Post("state_load", args{"path": "state.json", "sites": own}).Is(http.StatusBadRequest, "absolute")
	tab.Shows("[document.cookie, localStorage.length]", `["",0]`)

	partitioned := `{"name":"p","value":"1","domain":"bad.test","path":"/","secure":true,"sameSite":"None","partitionKey":"https://top.test"}`
	must.Do(t, os.WriteFile(path, []byte(`{"cookies":[`+partitioned+`,{"name":"x","value":"1","domain":"bad.test","expires":5}]}`), 0o600))
	tab.Post("state_load", args{"path": path, "sites": own}).OK(`"cookies":1`, "expired")
	tab.Get("cookies").OK(`"partitionKey":"https://top.test"`)
	tab.Post("cookies_clear", nil).OK()
	tab.Get("cookies").OK(`"items":[]`)
}
