package httpapi_test

import (
	"fmt"
	"net/http"
	"os"
	"testing"
)

func TestWaitForLoadStates(t *testing.T) {
	t.Parallel()
	picture, asked, release := held(t, fresh("slow.png"), http.NotFound)
	data, _, answer := held(t, fresh("data"), http.NotFound)
	next := host.Site.Page(`<body onload="fetch('` + data + `')"><img src="` + picture + `">`)
	p := open(t, `<p>first`)
	p.do("eval", fmt.Sprintf(`{"js":"location = '%s'"}`, next)).OK()
	<-asked
	p.do("wait", `{"for":"load","state":"domcontentloaded"}`).OK(next)
	p.do("wait_for_load", `{"timeout_ms":500}`).Is(504)
	release()
	p.do("wait_for_load", `{}`).OK()
	p.Shows("document.readyState", `"complete"`)
	p.do("wait", `{"for":"load","state":"networkidle","timeout_ms":900}`).Is(504, "in flight")
	answer()
	p.do("wait", `{"for":"load","state":"networkidle"}`).OK()
	p.do("wait", `{"for":"download","state":"load"}`).Is(400, "state")
}

func TestWaitForRequestsOfTheLastAction(t *testing.T) {
	t.Parallel()
	slow, _, release := held(t, fresh("slow"), func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusCreated) })
	quick := host.Site.File(fresh("quick"), "text/plain", "ok")
	broken := host.Site.HandleFunc(fresh("broken"), func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	p := open(t, `<button onclick="fetch('`+quick+`')">Quick</button><button onclick="fetch('`+slow+`', {method:'POST'})">Slow</button>
		<button onclick="fetch('`+broken+`')">Broken</button>`)
	p.do("click", `{"name":"Quick"}`).OK("quick 200")
	p.do("title", `{}`).OK()
	p.do("wait", `{"for":"response","url":"/quick"}`).OK(`"status":200`)
	p.do("wait_for_request", `{"url":"/quick"}`).OK(quick)

	p.do("click", `{"name":"Slow","changes":false}`).OK()
	p.do("wait_for_response", `{"url":"/quick","timeout_ms":200}`).Is(504, "no response")
	p.do("wait_for_request", `{"url":"/slow"}`).OK(`"method":"POST"`)
	p.do("wait_for_response", `{"url":"/slow","timeout_ms":200}`).Is(504, "in flight")
	release()
	p.do("wait_for_response", `{"url":"/slow"}`).OK(`"status":201`)

	p.do("click", `{"name":"Broken"}`).OK()
	p.do("wait_for_response", `{"url":"broken","timeout_ms":200}`).Is(504, "failed with")
}

func TestWaitForDownload(t *testing.T) {
	t.Parallel()
	file := host.Site.HandleFunc(fresh("file"), func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Disposition", `attachment; filename="report.csv"`)
		fmt.Fprint(w, "a,b")
	})
	p := open(t, `<a href="`+file+`">Export</a><button>Idle</button>`)
	p.do("downloads", `{}`).OK(`{"items":[]}`)
	p.do("click", `{"name":"Export"}`).OK()
	var waited struct{ Download struct{ Path string } }
	p.Post("wait_for_download", `{"url":"report.csv"}`).Decode(&waited)
	if data, err := os.ReadFile(waited.Download.Path); string(data) != "a,b" {
		t.Errorf("the file holds %q: %v", data, err)
	}
	p.do("downloads", `{}`).OK(waited.Download.Path, `"name":"report.csv"`)
	p.do("click", `{"name":"Idle"}`).OK()
	p.do("wait", `{"for":"download","timeout_ms":200}`).Is(504, "no download")
}

func TestWaitForNewTab(t *testing.T) {
	t.Parallel()
	popup := host.Site.PageAt(fresh("popup"), `<title>Popup</title>`)
	gate, _, release := held(t, fresh("gate"), http.NotFound)
	p := open(t, `<button onclick="window.open('`+popup+`')">Now</button><button onclick="fetch('`+gate+`').then(() => window.open('`+popup+`?late'))">Late</button>`)
	wait := func(part string) {
		t.Helper()
		var waited struct {
			NewTab int `json:"new_tab"`
		}
		p.Post("wait_for_new_tab", `{}`).OK(part).Decode(&waited)
		tab := fmt.Sprintf("/tabs/%d", waited.NewTab)
		host.Do(t, http.MethodPost, tab+"/wait", `{"for":"load","url":"popup"}`).OK()
		host.Do(t, http.MethodGet, tab+"/title", nil).OK("Popup")
		t.Cleanup(func() { host.Do(t, http.MethodDelete, tab+"?force=1", nil) })
	}
	p.do("click", `{"name":"Now"}`).OK()
	wait(popup)
	p.do("click", `{"name":"Late","changes":false}`).OK()
	p.do("wait", `{"for":"new_tab","timeout_ms":100}`).Is(504, "no new tab")
	release()
	wait("?late")
}
