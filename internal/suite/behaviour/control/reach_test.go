package control

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/browser/transport"
	"github.com/espai/espai/internal/testkit/must"
	"github.com/espai/espai/internal/testkit/testbrowser"
	"github.com/espai/espai/internal/wire/remote"
	"github.com/espai/espai/snapshot"
)

// asUser does what the user would, behind espai's back.
func (h *host) asUser(t *testing.T, result any, format string, args ...any) {
	t.Helper()
	must.Do(t, h.chrome.InWorker(testbrowser.Context(t), fmt.Sprintf(format, args...), result))
}

func (h *host) usersTab(t *testing.T, html string) (id browser.TabID) {
	t.Helper()
	h.asUser(t, &id, `new Promise(done => chrome.tabs.create({url: %q}, ({id}) =>
		chrome.tabs.onUpdated.addListener((changed, {status}) => changed === id && status === "complete" && done(id))))`, h.site.Page(html))
	return id
}

func (h *host) listed(t *testing.T, id browser.TabID) transport.Tab {
	t.Helper()
	var tabs []transport.Tab
	h.get(t, "/tabs").Decode(&tabs)
	if i := slices.IndexFunc(tabs, func(tab transport.Tab) bool { return tab.ID == id }); i >= 0 {
		return tabs[i]
	}
	return transport.Tab{}
}

func (h *host) setReach(t *testing.T, reach string, hasFollowed func() bool) {
	t.Helper()
	ctx := testbrowser.Context(t)
	popup, err := h.chrome.OpenPopup(ctx)
	must.Do(t, err)
	must.Do(t, popup.Press(ctx, fmt.Sprintf("[name=reach][value=%s]", reach)))
	until(t, "the reach to be "+reach, hasFollowed)
	must.Do(t, popup.Close(ctx))
}

func TestEachReachHoldsForEveryWayIn(t *testing.T) {
	h, ctx := start(t, testbrowser.Extension, 0), testbrowser.Context(t)
	const html = `<title>Mail</title><button onclick="this.textContent += '!'">Send</button><input aria-label=To><iframe srcdoc="<p>Framed"></iframe>`
	theirs, own := h.usersTab(t, html), h.page(t, html)
	path := fmt.Sprintf("/tabs/%d", theirs)
	const press = `document.querySelector('button').click()`
	post := func(command, body string) error {
		if reply := h.Do(t, http.MethodPost, path+command, body); reply.Status != http.StatusOK {
			return errors.New(reply.Body)
		}
		return nil
	}
	leased := func(method, params string) error {
		lease, err := h.browser.Lease()
		must.Do(t, err)
		defer lease.Close()
		if err = lease.Attach(ctx, theirs); err == nil {
			_, err = lease.Send(ctx, transport.Command{Tab: theirs, Method: method, Params: []byte(params)})()
		}
		return err
	}
	connected := func(use func(*browser.Tab) error) error {
		link, err := remote.Dial(ctx, h.URL, "")
		must.Do(t, err)
		b := browser.New(link, nil)
		defer b.Close()
		tab, err := b.Tab(ctx, theirs)
		if err != nil {
			return err
		}
		return use(tab)
	}
	presses := map[string]func() error{
		"click": func() error { return post("/click", `{"sel":"button"}`) },
		"eval":  func() error { return post("/eval", `{"js":"`+press+`"}`) },
		"cdp":   func() error { return post("/cdp", `{"method":"Runtime.evaluate","params":{"expression":"`+press+`"}}`) },
		"lease": func() error { return leased("Runtime.evaluate", `{"expression":"`+press+`"}`) },
		"Connect": func() error {
			return connected(func(tab *browser.Tab) error {
				_, err := tab.Click(ctx, snapshot.Target{Selector: "button"}, nil)
				return err
			})
		},
	}
	wantPresses := func(refusal string) {
		t.Helper()
		for way, press := range presses {
			if err := press(); (err == nil) != (refusal == "") || err != nil && !strings.Contains(err.Error(), refusal) {
				t.Errorf("by %s: got %v, want the refusal %q", way, err, refusal)
			}
		}
		own.Post("click", `{"sel":"button"}`).OK()
	}
	wantPresses("")

	h.setReach(t, "read", func() bool { return h.listed(t, theirs).ReadOnly })
	wantPresses("only read")
	for _, read := range []string{"", "/snapshot", "/text", "/html", "/find?q=Send", "/locate?name=Send", "/screenshot", "/screenshot?full=1", "/screenshot?refs=1", "/network"} {
		h.get(t, path+read).OK()
	}
	h.get(t, path+"/snapshot").OK(`"Send!!!!!"`, "Framed")
	must.Do(t, post("/wait", `{"text":"Framed"}`))
	must.Do(t, connected(func(tab *browser.Tab) error { _, err := tab.Snapshot(ctx, nil); return err }))
	for command, body := range map[string]string{"/fill": `{"name":"To","text":"x"}`, "/reload": "", "/navigate": `{"url":"about:blank"}`, "/key": `{"key":"a"}`} {
		h.Do(t, http.MethodPost, path+command, body).Is(http.StatusLocked, "not_allowed")
	}
	h.Do(t, http.MethodDelete, path, nil).Is(http.StatusLocked)

	h.setReach(t, "groups", func() bool { return h.listed(t, theirs).ID == 0 })
	wantPresses(fmt.Sprint("tab ", theirs))
	h.get(t, path+"/snapshot").Is(http.StatusGone)
	if err := leased("Page.getFrameTree", ""); !errors.Is(err, browser.ErrNotAllowed) {
		t.Errorf("a lease's read: %v", err)
	}
	unseen := h.usersTab(t, html)
	h.get(t, "/events").OK().Lacks(fmt.Sprint(unseen))

	h.asUser(t, nil, "chrome.tabs.get(%d).then(({groupId}) => chrome.tabs.group({groupId, tabIds: %d}))", own.ID, theirs)
	until(t, "the tab to be shared", func() bool { return h.listed(t, theirs).Shared })
	h.Do(t, http.MethodPost, path+"/click", `{"sel":"button"}`).OK(`Send!!!!!!\"`)
	h.asUser(t, nil, "chrome.tabs.ungroup(%d)", theirs)
	until(t, "the debugger to leave", func() bool { return !h.attached(t, theirs) })
	wantPresses(fmt.Sprint("tab ", theirs))
}

func TestEachAgentHasItsGroup(t *testing.T) {
	h, ctx := start(t, testbrowser.Extension, 0), testbrowser.Context(t)
	url := h.site.Page(`<a href="?next" target=_blank>Link</a><button onclick="window.open('?small', '', 'width=300,height=300')">Popup</button>`)
	tabs := map[string][]browser.TabID{}
	for _, name := range []string{"ann", "bob"} {
		calling, err := browser.WithAgent(ctx, name)
		must.Do(t, err)
		tab, err := h.browser.Open(calling, url)
		must.Do(t, err)
		tabs[name] = []browser.TabID{tab.ID()}
		for _, opener := range []string{"Link", "Popup"} {
			result, err := tab.Click(ctx, snapshot.Target{Name: opener}, nil)
			must.Do(t, err)
			tabs[name] = append(tabs[name], result.NewTab)
		}
		for _, id := range tabs[name][:2] {
			until(t, "the group of "+name, func() (grouped bool) {
				h.asUser(t, &grouped, "chrome.tabs.get(%d).then(async t => t.groupId > 0 && (await chrome.tabGroups.get(t.groupId)).title === 'espai: %s')", id, name)
				return grouped
			})
		}
	}
	shared, taken := h.usersTab(t, ""), tabs["ann"][1]
	h.asUser(t, nil, "chrome.tabs.get(%d).then(({groupId}) => chrome.tabs.group({groupId, tabIds: %d}))", tabs["ann"][0], shared)
	h.asUser(t, nil, "chrome.tabs.ungroup(%d)", taken)
	until(t, "both drags", func() bool { return h.listed(t, shared).Agent == "ann" && h.listed(t, taken).Agent == "" })
	h.Do(t, http.MethodPost, fmt.Sprintf("/tabs/%d/ask", shared), `{"message":"Anyone?"}`).Is(http.StatusNotImplemented, "nobody is there")

	must.Do(t, h.chrome.Reconnect(ctx))
	next := browser.New(h.chrome.Transport, nil)
	defer next.Close()
	calling, _ := browser.WithAgent(ctx, "ann")
	closing, err := next.CloseTabs(calling, nil)
	must.Do(t, err)
	if slices.Sort(closing.Closed); !slices.Equal(closing.Closed, []browser.TabID{tabs["ann"][0], tabs["ann"][2]}) || len(closing.Kept) > 0 {
		t.Errorf("of %v, got %+v", tabs, closing)
	}
	left, err := next.Tabs(ctx)
	must.Do(t, err)
	want := map[browser.TabID]string{shared: "ann", taken: "", tabs["bob"][0]: "bob", tabs["bob"][1]: "bob", tabs["bob"][2]: "bob"}
	for id, agent := range want {
		if !slices.ContainsFunc(left, func(tab transport.Tab) bool { return tab.ID == id && tab.Agent == agent }) {
			t.Errorf("want tab %d to be %q's among %+v", id, agent, left)
		}
	}

	h.asUser(t, nil, "chrome.tabs.remove(%d)", tabs["bob"][2]) // its window has no toolbar
	h.asUser(t, nil, "chrome.tabs.get(%d).then(tab => chrome.windows.update(tab.windowId, {focused: true}))", shared)
	popup, err := h.chrome.OpenPopup(ctx)
	must.Do(t, err)
	must.Do(t, popup.Eval(ctx, "profile.value = ' Work  mail '; profile.dispatchEvent(new Event('change'))", nil))
	<-next.Done()
	must.Do(t, h.chrome.Reconnect(ctx))
	if about := h.chrome.Transport.About(); about.Profile != "Work mail" || about.Host != "com.espai.host" {
		t.Errorf("after the profile was renamed: %+v", about)
	}
}

func TestALaunchedBrowserSaysWhoseEachTabIs(t *testing.T) {
	h := start(t, testbrowser.Pipe, 0)
	tab := h.page(t, "")
	request, err := http.NewRequestWithContext(t.Context(), http.MethodDelete, h.URL+"/tabs", nil)
	must.Do(t, err)
	request.Header.Set("X-Espai-Agent", "another")
	response, err := http.DefaultClient.Do(request)
	must.Do(t, err)
	must.Do(t, response.Body.Close())
	if got := h.listed(t, tab.ID); got.Agent != "espai" || response.StatusCode != http.StatusOK {
		t.Errorf("after another agent closed its own (%s): %+v", response.Status, got)
	}
	tab.Post("ask", `{"message":"Anyone?"}`).Is(http.StatusNotImplemented, "nobody is there")
	h.Do(t, http.MethodDelete, "/tabs", nil).OK(fmt.Sprintf(`"closed":[%d]`, tab.ID))
}
