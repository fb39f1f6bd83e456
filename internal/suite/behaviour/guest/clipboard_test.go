package guest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/espai/espai/internal/testkit/testhost"
)

const private = "the user's own"

func press(tab *testhost.Tab, name string, keys ...string) {
	for _, key := range keys {
		tab.Post("key", map[string]string{"name": name, "key": key}).OK().Lacks(private)
	}
}

// userCopies fills the system's clipboard, and at the end of the test checks that it is unchanged.
func userCopies(t *testing.T) {
	t.Helper()
	tab := page(t, `<input id=field value="`+private+`">`)
	native := func(command, js string) {
		tab.Post("eval", map[string]string{"js": "field.focus(); " + js}).OK()
		tab.Post("cdp", fmt.Sprintf(`{"method":"Input.dispatchKeyEvent","params":{"type":"rawKeyDown","commands":[%q]}}`, command)).OK()
	}
	native("selectAll", "")
	native("copy", "")
	t.Cleanup(func() {
		native("paste", `field.value = ""`)
		tab.Shows("field.value", `"`+private+`"`)
	})
}

func TestClipboardKeys(t *testing.T) {
	userCopies(t)
	frame := site.CrossSite(site.Page(`<input aria-label=Framed>`))
	tab := page(t, `<input aria-label=From id=from value=ours><textarea aria-label=To id=to></textarea>
		<input aria-label=Password type=password value=hunter2><input aria-label=Locked id=locked onkeydown="return false">
		<div role=textbox aria-label=Rich id=rich contenteditable>a <b>bold</b> word</div>
		<div role=textbox aria-label=Blank id=blank contenteditable></div>
		<div role=grid aria-label=Grid id=grid tabindex=0 onpaste="this.textContent = event.clipboardData.getData('x/cells')"
			oncopy="event.clipboardData.setData('x/cells', 'A1'); return false">cells</div><iframe src="`+frame+`"></iframe>`)
	press(tab, "From", "Control+a", "Control+c")
	tab.Get("clipboard").OK(`{"text":"ours"}`)
	press(tab, "Password", "Control+a", "Control+c")
	press(tab, "To", "Control+v", "Shift+Insert", "Meta+v", "Control+Shift+v")
	press(tab, "Locked", "Control+v")
	tab.Shows("[to.value, locked.value]", `["`+strings.Repeat("ours", 4)+`",""]`)
	tab.Post("key", `{"name":"Framed","key":"Control+v"}`).OK("ours")

	press(tab, "To", "Control+a", "Control+x")
	tab.Post("click", `{"name":"To","button":"middle"}`).OK()
	tab.Shows("to.value", `""`)
	tab.Post("key_down", `{"key":"Control"}`).OK()
	press(tab, "To", "v")
	tab.Post("key_up", `{"key":"Control"}`).OK()
	tab.Shows("to.value.length", "16")

	press(tab, "Rich", "Control+a", "Control+Insert")
	press(tab, "Blank", "Control+v")
	tab.Shows(`blank.querySelector("b").textContent`, `"bold"`)
	press(tab, "Grid", "Control+c", "Control+v")
	tab.Shows("grid.textContent", `"A1"`)
}

func TestCopyButtons(t *testing.T) {
	userCopies(t)
	frame := site.CrossSite(site.Page(`<button onclick="navigator.clipboard.writeText('Framed')">Framed</button>`))
	tab := page(t, `<input id=field value=Selected><p id=out></p><iframe src="`+frame+`"></iframe>
		<button onclick="fetch('').then(() => navigator.clipboard.writeText('Late'))">Late</button>
		<button onclick="navigator.clipboard.write([new ClipboardItem({'text/plain': 'Item'})])">Item</button>
		<button onclick="field.select(); document.execCommand('copy')">Selected</button>
		<button onclick="navigator.clipboard.readText().then(text => out.append(text), e => out.append(e.name))">Paste</button>`)
	for _, name := range []string{"Late", "Item", "Selected", "Framed"} {
		tab.Post("click", map[string]string{"name": name, "role": "button"}).OK()
		tab.Get("clipboard").OK(`{"text":"` + name + `"}`)
	}
	tab.Post("emulate", `{"permissions":{"clipboard-read":"granted"}}`).OK()
	tab.Post("click", `{"name":"Paste"}`).OK("NotAllowedError").Lacks(private)

	// The user's first key gives the page its own functions back.
	tab.Shows("Object.getOwnPropertySymbols(window).length", "1")
	tab.Post("cdp", `{"method":"Input.dispatchKeyEvent","params":{"type":"rawKeyDown","key":"Shift"}}`).OK()
	tab.Shows("[Object.getOwnPropertySymbols(window).length, String(navigator.clipboard.writeText).includes('writeText')]", "[0,true]")
}
