package behaviour

import (
	"fmt"
	"testing"

	"github.com/espai/espai/internal/testkit/testhost"
)

func TestAnActionStaysOnItsSite(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		const namesake = `<button onclick="say('pressed')">Erase</button>`
		// The button is covered once the pointer comes, so the page leaves while the action waits.
		leavingFor := func(url string) string {
			return `<button onpointerover="this.disabled = true; location = '` + url + `'">Erase</button>`
		}
		for _, html := range []string{
			leavingFor(crossSite(h, namesake)),
			`<iframe src="` + sameSite(h, leavingFor(crossSite(h, namesake))) + `"></iframe>`,
		} {
			tab := page(t, h, html)
			tab.Post("click", `{"name":"Erase"}`).Is(410, "went from")
			tab.Shows("log", `[]`)
		}
		tab := page(t, h, leavingFor(sameSite(h, namesake)))
		tab.Post("click", `{"name":"Erase"}`).OK()
		tab.Shows("log", `["pressed"]`)
	})
}

func TestARefDoesNotFollowARowToAnotherItem(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<div id=host></div><script>
function show(tag, items) {
  const list = host.firstChild ?? host.appendChild(document.createElement("div"));
  while (list.children.length > items.length) list.lastChild.remove();
  items.forEach((item, i) => {
    const row = list.children[i] ?? list.appendChild(document.createElement(tag));
    if (!row.firstChild) row.innerHTML = "<span></span> <span></span> <button></button>";
    item.split("|").concat("Drop").slice(0, 3).forEach((text, n) => row.children[n].textContent = text);
  });
}</script>`)
		for name, c := range map[string]struct {
			tag, before, after string
			status             int
		}{
			"a row is put in front":   {"li", "ash|new,elm|old", "oak|new,ash|new,elm|old", 410},
			"the row is deleted":      {"div", "ash|new,elm|old", "elm|old", 410},
			"the next page":           {"div", "Order|17,Order|18", "Order|19,Order|20", 410},
			"the same sender":         {"li", "Ann|Lunch,Bo|Rent", "Ann|Trip,Cy|Keys", 410},
			"a search's only result":  {"li", "ash|new", "yew|new", 410},
			"a shared first column":   {"li", "Paid|ash,Paid|elm", "Paid|yew,Paid|elm", 410},
			"every status changes":    {"li", "ash|new,elm|new", "ash|felled,elm|felled", 200},
			"a count and a label":     {"li", "3|ash,5|elm", "4|ash|Dropped,5|elm", 200},
			"a count in the name":     {"li", "Inbox (3)|a,Sent|b", "Inbox (2)|a,Sent|b", 200},
			"another row is replaced": {"li", "ash|new,elm|old", "ash|new,yew|old,oak|old", 200},
			"one of two boxes":        {"div", "Waiting|a,Help|b", "Ready|a,Help|b", 200},
		} {
			t.Log(name)
			run(tab, fmt.Sprintf(`host.innerHTML = ""; show(%q, %q.split(","))`, c.tag, c.before))
			first := on(t, tab, `button "Drop"`, `"changes":false`)
			run(tab, fmt.Sprintf(`show(%q, %q.split(","))`, c.tag, c.after))
			tab.Post("click", first).Is(c.status)
		}
	})
}

func TestTheReplySaysWhatANameFound(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<p>Mark the <i>heron</i> below.</p><p>A heron waits in Oslo.</p><div>Oslo</div><label><input type=checkbox> Wet</label>`)
		tab.Post("click", `{"name":"heron"}`).Is(409, `"ambiguous"`, "A heron waits")
		tab.Post("click", `{"name":"heron","nth":1}`).OK(`] p \"A heron waits in Oslo.\""`)
		tab.Post("click", `{"name":"Oslo"}`).OK(`] div \"Oslo\""`)
		run(tab, `document.body.insertAdjacentHTML("beforeend", "<p>one swan, two swan</p>")`)
		tab.Post("click", `{"name":"swan"}`).Is(409, "2 matches")
		tab.Post("click", `{"name":"swan","nth":1,"clicks":2}`).OK()
		tab.Shows("getSelection().anchorOffset", `14`)
		box := refOf(t, tab.Get("snapshot").OK().Body, "Wet")
		for _, target := range []string{`{"name":"wet"}`, `{"sel":"input","changes":false}`} {
			tab.Post("click", target).OK(fmt.Sprintf(`"target":"[%d] checkbox \"Wet\""`, box))
		}
		tab.Post("click", withRef(box)).OK().Lacks(`"target"`)
	})
}

func TestCollectKeepsEqualRows(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		var got collection
		page(t, h, recycler+`<style>a{display:none}</style>`).Post("collect", `{"sel":"article","max":30,"timeout_ms":20000}`).OK(`"repeats":0`).Decode(&got)
		if len(got.Items) != 30 {
			t.Errorf("%d of 30 equal rows that are recycled", len(got.Items))
		}
		page(t, h, `<p>Tea</p><p>Tea</p><p>Jam</p>`).Post("collect", `{"sel":"p"}`).OK(`[{"text":"Tea"},{"text":"Tea"},{"text":"Jam"}]`, `"end"`)
	})
}
