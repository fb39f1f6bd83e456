package behaviour

import (
	"testing"

	"github.com/espai/espai/internal/testkit/testhost"
)

// Each part is a page of its own, in one tab.
func TestFormsAsApplicationsBuildThem(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<div id=host></div>`)
		show := func(what, html string) {
			t.Log(what)
			run(tab, "log.length = 0; host.innerHTML = `"+html+"`")
		}

		show("a closed menu that has kept :hover covers nothing", `<button onclick="say('saved')">Save</button>
<div onclick="this.hidden = true; this.offsetWidth; this.append(...this.children); this.offsetWidth"><button>Bold</button></div>`)
		tab.Post("click", `{"name":"Bold"}`).OK()
		tab.Post("click", `{"name":"Save"}`).OK()
		tab.Shows("log", `["saved"]`)

		show("a value goes to the field of a name", `<a href="#" aria-expanded=true>Soil</a>
<div><label>Soil</label> <a href="/help">Help</a> <select><option>Clay<option>Loam</select></div>
<input aria-label=Search><button>Search</button>`)
		tab.Post("select", `{"name":"Soil","value":"Loam"}`).OK(`combobox ~\"Soil\" value=\"Loam\"`)
		tab.Post("fill", `{"fields":[{"name":"Search","text":"pea"}]}`).OK(`value=\"pea\"`)
		tab.Post("click", `{"name":"Search"}`).Is(409, "ambiguous")

		show("a modal with no role", `<main style="height:100vh"><button>Sign in</button></main>
<div style="position:fixed;inset:0;background:#0008" onkeydown="event.key == 'Escape' && say('closed')">
<button aria-label="Apply credentials" onclick="say('applied')">Sign in</button>
<button aria-expanded=true>General</button></div>`)
		tab.Post("click", `{"name":"Sign in"}`).OK()
		tab.Post("select", `{"name":"General","value":"Loam",`+briefly+`}`).Is(409, "no list was seen")
		tab.Shows("log", `["applied"]`)

		show("fields under headings, and a drawn box", `<table><tr><th>Crop<th>Rows<th></tr>
<tr><td><input><td><input type=number value=1><td><a href="#">Remove</a></tr>
<tr><td>Rye<td><input type=number value=2><td></tr></table>
<div style="position:relative"><input type=checkbox id=wet style="position:absolute;margin:0;width:20px;height:20px;opacity:0"
><span style="display:inline-block;width:20px;height:20px;background:teal;cursor:pointer"></span></div><label for=wet>Wet</label>`)
		tab.Get("snapshot").OK(`textbox ~"Crop"`, `spinbutton ~"Rows" value="1"`, `spinbutton ~"Rye"`, `checkbox "Wet"`).Lacks("clickable")

		show("a closed list that is kept for screen readers", `<div role=combobox aria-label=Zone aria-expanded=false>Oslo</div>
<div role=listbox style="position:absolute;width:1px;height:1px;overflow:hidden;clip:rect(1px,1px,1px,1px)"><div role=option>Lima</div></div>`)
		tab.Get("snapshot").OK("Oslo").Lacks("Lima")

		show("a box in the place of a date input", `<label>Sown</label><div><input type=date hidden>
<div id=face tabindex=0 onclick="month.hidden = false">No date</div></div>
<div id=month hidden onclick="face.textContent = event.target.textContent + ' March 2031'; this.hidden = true">March 2031
<div style="display:grid;grid-template-columns:repeat(7,30px)">${Array.from({length: 31}, (_, i) => "<b>" + (i + 1) + "</b>").join("")}</div></div>`)
		tab.Post("fill", `{"name":"Sown","text":"2031-03-09"}`).OK(`"value":"9 March 2031"`)

		row := func(name string) string {
			return `<div ondragstart="window.held = this" ondragover="return false" ondrop="this.before(held); return false">
<div><a href="#` + name + `">` + name + `</a></div></div>`
		}
		show("a row is dragged by its link", "<div>"+row("Ash")+row("Elm")+row("Oak")+"</div>")
		tab.Post("drag", `{"name":"Oak","to":{"name":"Elm"},"place":"before"}`).OK(`moved, and is now after \"Ash\" and before \"Elm\"`)
	})
}
