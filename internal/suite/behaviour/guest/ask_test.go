package guest

import (
	"fmt"
	"net/http"
	"os/exec"
	"testing"

	"github.com/espai/espai/internal/testkit/must"
	"github.com/espai/espai/internal/testkit/testbrowser"
)

func xdotool(t *testing.T, args ...string) {
	t.Helper()
	must.Do(t, exec.CommandContext(testbrowser.Context(t), "xdotool", args...).Run())
}

// pressInPopup opens the popup, and presses a button of its question.
func pressInPopup(t *testing.T, value string) {
	t.Helper()
	ctx := testbrowser.Context(t)
	popup, err := chrome.OpenPopup(ctx)
	must.Do(t, err)
	must.Do(t, popup.Until(ctx, "document.querySelector('.message')?.textContent === 'Please <b>sign in</b>'"))
	must.Do(t, popup.Press(ctx, fmt.Sprintf(".question [value=%q]", value)))
	must.Do(t, popup.Close(ctx))
}

func TestTheUserSignsInWhileAnAgentWaits(t *testing.T) {
	const password, question = "tr0ub4dor", `{"message":"Please <b>sign in</b>","timeout_ms":%d%s}`
	site.HandleFunc("/account", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, "Signed in: ", r.FormValue("word") == password)
	})
	tab := page(t, `<form method=post action=/account><input name=word type=password aria-label=Password style="width:100%;height:600px"></form>`)
	front := func() (id int) {
		inWorker(t, &id, "chrome.tabs.query({active: true}).then(tabs => tabs[0].id)")
		return id
	}
	theirs := front()
	defer inWorker(t, nil, "chrome.tabs.update(%d, {active: true})", theirs)

	tab.Post("ask", fmt.Sprintf(question, 1, "")).OK(`"waiting"`)
	until(t, "the notification", func() (shown bool) {
		inWorker(t, &shown, "chrome.notifications.getAll().then(all => %d in all)", tab.ID)
		return shown
	})
	if front() != theirs {
		t.Error("the question took the user's tab from the front")
	}
	pressInPopup(t, "declined")
	tab.Post("ask", fmt.Sprintf(question, 30_000, "")).OK(`"declined"`)
	tab.Post("ask", fmt.Sprintf(question, 1, "")).OK(`"waiting"`)
	pressInPopup(t, "done")
	tab.Post("ask", fmt.Sprintf(question, 30_000, "")).OK(`"done"`)

	const condition = `,"url":"/account","text":"signed in"`
	tab.Post("ask", fmt.Sprintf(question, 1, condition)).OK(`"waiting"`)
	tab.Get("snapshot").Is(http.StatusLocked, "not_allowed", "answered")
	tab.Post("eval", `{"js":"1"}`).Is(http.StatusLocked)
	tab.Post("ask", `{"message":"Never mind","url":"/"}`).Is(http.StatusLocked, "another question")
	host.Do(t, http.MethodGet, "/tabs", nil).OK(`"asking":true`)
	pressInPopup(t, "")
	until(t, "the popup to lead to the tab", func() bool { return front() == int(tab.ID) })
	until(t, "the user's click to reach the field", func() (focused bool) {
		xdotool(t, "mousemove", "300", "500", "click", "1")
		inWorker(t, &focused, "chrome.scripting.executeScript({target: {tabId: %d}, func: () => document.hasFocus() && "+
			"document.activeElement.name === 'word'}).then(frames => frames[0].result)", tab.ID)
		return focused
	})
	xdotool(t, "type", password+"\n")
	tab.Post("ask", fmt.Sprintf(question, 30_000, condition)).OK(`"done"`)
	tab.Get("text").OK("Signed in: true")
	tab.Get("network?secrets=1").OK().Lacks("POST", password)
}
