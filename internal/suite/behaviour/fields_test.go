package behaviour

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/espai/espai/internal/script"
	"github.com/espai/espai/internal/testkit/testbrowser"
	"github.com/espai/espai/internal/testkit/testhost"
)

func TestTypeSendsRealKeysAtTheEnd(t *testing.T) {
	behave(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<form onsubmit="say('submit'); return false"><input id=a aria-label=A value=x onkeydown="event.key.length > 1 || say(event.code + event.isTrusted)"></form>
<input id=b aria-label=B type=email value=me@host><textarea id=c aria-label=C>one
two</textarea><div id=d contenteditable aria-label=D><p>up</p><p>down</p></div>`)
		tab.Post("type", `{"name":"A","text":"Q;"}`).OK(`"value":"xQ;"`)
		tab.Post("type", `{"name":"B","text":".test"}`).OK(`"value":"me@host.test"`)
		tab.Post("type", `{"name":"C","text":"\nß 語 🧑‍🌾\t!"}`).OK().Lacks("note")
		tab.Post("type", `{"name":"D","text":"hill"}`).OK().Lacks("note")
		tab.Post("type", `{"name":"A","text":"a\nb"}`).Is(422, "one line")
		tab.Post("type", `{"name":"A","text":"z","clear":true,"submit":true}`).OK(`"value":"z"`)
		tab.Shows("[c.value, d.textContent, log]", `["one\ntwo\nß 語 🧑‍🌾\t!","updownhill",["KeyQtrue","Semicolontrue","KeyZtrue","submit"]]`)
	})
}

func TestTypingThatDoesNotTakeIsAnError(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<input aria-label=Shuts onfocus="this.disabled = true"><input aria-label=Deaf onkeydown="return false">
<input aria-label=Undoes oninput="requestAnimationFrame(() => this.value = '')"><input aria-label=Fixed readonly><button>Knob</button>
<p><input id=thief aria-label=Thief></p><input aria-label=Robbed onfocus="thief.focus()">
<input aria-label=Midway oninput="this.value.length > 1 && thief.focus()"><input aria-label=Short maxlength=3>`)
		for _, verb := range []string{"type", "fill"} {
			for _, name := range []string{"Shuts", "Undoes", "Robbed"} {
				run(tab, `document.querySelector("input").disabled = false; document.activeElement.blur()`)
				tab.Post(verb, fmt.Sprintf(`{"name":%q,"text":"abcd"}`, name)).Is(409, `"not_applied"`)
			}
			tab.Post(verb, `{"name":"Fixed","text":"abcd",`+briefly+`}`).Is(409, "read-only")
			tab.Post(verb, `{"name":"Knob","text":"abcd"}`).Is(409, "not that kind")
		}
		tab.Post("type", `{"name":"Deaf","text":"abcd"}`).Is(409, `"not_applied"`)
		tab.Post("type", `{"name":"Midway","text":"abcd"}`).Is(409, "Thief", "after 2 keys")
		tab.Post("fill", `{"name":"Short","text":"abcd"}`).Is(422, "at most 3")
		tab.Post("type", `{"name":"Short","text":"abcd"}`).OK(`"value":"abc"`, `"note"`)
		tab.Shows("thief.value", `""`)
	})
}

func TestAValueThatThePageSetsBackIsAnError(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<form oninput="fetch('`+replying(h, 500, "")+`').then(() => this.reset())">
<input aria-label=Text><input type=checkbox aria-label=Box><select aria-label=List><option>a<option>b</select></form>`)
		tab.Post("fill", `{"name":"Text","text":"x"}`).Is(409, `"not_applied"`)
		tab.Post("check", `{"name":"Box"}`).Is(409, `"not_applied"`)
		tab.Post("select", `{"name":"List","value":"b"}`).Is(409, `"not_applied"`)
	})
}

func TestTypeFollowsTheBoxesOfACode(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<p id=p>`+
			strings.Repeat(`<input maxlength=1 size=1>`, 4)+`</p><script>p.oninput = ({target}) => setTimeout(() => target.nextSibling?.focus())</script>`)
		tab.Post("type", `{"sel":"input","nth":0,"text":"4821"}`).OK(`"value":"4821"`)
		tab.Shows("[...p.children].map((box) => box.value)", `["4","8","2","1"]`)
	})
}

// combobox opens on a key, and lists its options after a debounce.
const combobox = `<input id=box role=combobox aria-label=Tree aria-expanded=false aria-controls=list><ul id=list role=listbox hidden></ul><script>
let timer; const show = (names) => { list.innerHTML = names.map((n) => "<li role=option>" + n).join(""); list.hidden = !names.length; box.ariaExpanded = !list.hidden };
box.onkeydown = (e) => { clearTimeout(timer); if (e.key === "Escape") return show([]);
  timer = setTimeout(() => show(["Oak", "Oak, holm", "Olive"].filter((n) => box.value && n.startsWith(box.value))), 100) };
list.onclick = (e) => { box.value = e.target.textContent; say(box.value); show([]) }</script>`

func TestTypingOpensACombobox(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, combobox)
		tab.Post("type", `{"name":"Tree","text":"Ol"}`).OK(`option \"Olive\"`, "expanded")
	})
}

func TestAFieldInAnotherSitesFrameGetsFocusEvents(t *testing.T) {
	behave(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<iframe src="`+crossSite(h, `<input aria-label=Card onfocus="say('focus')">`)+`"></iframe>`)
		tab.Post("fill", `{"name":"Card","text":"4242"}`).OK()
		tab.Shows("(await logged(1))[0]", `"focus"`)
	})
}

func TestAFrameThatIsOneEditor(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<iframe srcdoc="<p>Dear</p><script>document.designMode = 'on'</script>"></iframe>`)
		tab.Post("type", on(t, tab, "textbox", `"text":" Sam"`)).OK(`"value":"Dear Sam"`)
		tab.Post("wait", `{"text":"Dear Sam"}`).OK()
	})
}

func TestKey(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<input id=a aria-label=A><input id=b aria-label=B value=old>
<iframe src="`+crossSite(h, `<input aria-label=Far onkeydown="say(event.key)">`)+`"></iframe>`)
		tab.Post("key", `{"name":"B","key":"Control+a"}`).OK()
		tab.Post("key", `{"key":"n"}`).OK(`value=\"n\"`)
		tab.Post("key", `{"key":"Tab","modifiers":["Shift"]}`).OK()
		tab.Shows("[b.value, document.activeElement.id]", `["n","a"]`)
		tab.Post("click", `{"name":"Far"}`).OK()
		tab.Post("key", `{"key":"F2"}`).OK()
		tab.Shows("await logged(1)", `["F2"]`)
		tab.Post("key", `{"key":"Entr"}`).Is(400, "Enter")
	})
}

func TestFill(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<form id=f oninput="seen[event.target.ariaLabel] = event.target.value ?? event.target.innerText">
<input aria-label=Line value=old><input aria-label=Day type=date><input aria-label=Level type=range step=5><input aria-label=Count type=number>
<select aria-label=Soil><option>clay<option>loam</select><input aria-label=Wet type=checkbox><div aria-label=Rich contenteditable><p>a</p><p>b</p></div>
<input aria-label=Phone oninput="this.value = this.value.replace(/(\d\d)(?=\d)/g, '$1 ')"></form>
<div id=s role=slider tabindex=0 aria-label=Heat aria-valuenow=10 aria-valuemin=0 aria-valuemax=50 style="height:9px"
 onkeydown="this.ariaValueNow = +this.ariaValueNow + ({ArrowRight: 2, ArrowLeft: -2}[event.key] ?? 0)"></div><script>var seen = {}</script>`)
		for name, text := range map[string]string{"Day": "2031-02-30", "Level": "7", "Count": "many", "Soil": "sand", "Wet": "yes", "Heat": "51"} {
			tab.Post("fill", fmt.Sprintf(`{"name":%q,"text":%q}`, name, text)).Is(422, `"bad_value"`)
		}
		tab.Post("fill", `{"fields":[{"name":"Line","text":"new"},{"name":"Day","text":"soon"}]}`).Is(422, "field 1")
		tab.Shows("seen", `{}`)
		tab.Post("fill", `{"fields":[{"name":"Line","text":""},{"name":"Day","text":"2031-02-28"},{"name":"Level","text":"15"},{"name":"Count","text":"2.5"},
			{"name":"Soil","text":"loam"},{"name":"Wet","text":"true"},{"name":"Rich","text":"fresh"},{"name":"Phone","text":"1234"},{"name":"Heat","text":"36"}]}`).OK()
		tab.Shows("[seen, s.ariaValueNow]", `[{"Line":"","Day":"2031-02-28","Level":"15","Count":"2.5","Soil":"loam","Wet":"on","Rich":"fresh","Phone":"12 34"},"36"]`)
	})
}

func TestCheck(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<input id=a type=checkbox hidden><label for=a>I accept <a href=#t onclick="say('link')">all the terms of this long lease</a> now</label>
<button id=b role=switch aria-checked=false onclick="say('switch'); setTimeout(() => b.ariaChecked = true, 50)">Lamp</button>
<input type=checkbox aria-label=Stuck onclick="return false"><input type=radio aria-label=Only checked>`)
		tab.Post("check", on(t, tab, `checkbox "I accept`)).OK()
		for range 2 {
			tab.Post("check", `{"name":"Lamp","checked":true}`).OK(`"value":"true"`)
		}
		tab.Post("check", `{"name":"Stuck"}`).Is(409, `"not_applied"`)
		tab.Post("check", `{"name":"Only","checked":false}`).Is(422, "radio")
		tab.Shows("[a.checked, log]", `[true,["switch"]]`)
	})
}

func TestSelect(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<select id=a aria-label=Bird onchange="say(this.value)"><option value=1>Great tit<option value=2>Tit<option value=3 disabled>Dodo</select>
<select id=m aria-label=Many multiple><option selected>x<option>y<option value=Z>z</select>
<div id=c role=combobox aria-label=Fruit tabindex=0 onclick="pop.hidden = !pop.hidden">Pick one</div>
<div id=pop hidden style="height:60px;overflow:auto" onclick="c.textContent = event.target.textContent; this.hidden = true">`+
			strings.Repeat(`<div role=option>Apple</div>`, 20)+`<div role=option>Pear</div></div>`+combobox)
		tab.Post("select", `{"name":"Bird","value":"Dodo"}`).Is(422, "disabled")
		tab.Post("select", `{"name":"Bird","value":"Great"}`).Is(422, "Great tit")
		tab.Post("select", `{"name":"Bird","value":"Tit"}`).OK(`"value":"Tit"`)
		tab.Post("select", `{"name":"Many","value":["y","Z"]}`).OK(`"value":"y, z"`)
		tab.Post("select", `{"name":"Fruit","value":"Pear"}`).OK(`"value":"Pear"`)
		tab.Post("select", `{"name":"Tree","value":"Oak"}`).OK(`"value":"Oak"`)
		tab.Post("select", `{"name":"Tree","value":"Elm"}`).Is(422, "no option")
		tab.Shows("[log, c.textContent, box.value]", `[["2","Oak"],"Pear","Oak"]`)
	})
}

func testUpload(t *testing.T, h *testhost.Host) {
	dir := t.TempDir()
	one, two := filepath.Join(dir, `it's "one".txt`), filepath.Join(dir, "two.txt")
	for path, content := range map[string]string{one: "1", two: strings.Repeat("2", 1_200_000)} {
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	tab := page(t, h, `<label>Scan <input type=file hidden onchange="took(this.files)"></label><button id=b>Attach</button>
<div ondragover="return false" ondrop="took(event.dataTransfer.files); return false">Tray</div><p>Wall</p>
<script>async function took(files) { for (const f of [...files]) say(f.name + (await f.text()).length + f.type) }
b.onclick = () => Object.assign(window.input = document.createElement("input"), {type: "file", multiple: true, onchange() { took(this.files) }}).click()</script>`)
	upload := func(name string, files ...string) testhost.Reply {
		return tab.Post("upload", map[string]any{"name": name, "files": files})
	}
	upload("Scan", filepath.Join(dir, "absent")).Is(422, "nothing was uploaded")
	upload("Scan", dir).Is(422, "not a file")
	upload("Scan", one, two).Is(422, "takes one file")
	upload("Wall", one).Is(409, "did not take")
	tab.Post("click", `{"name":"Attach"}`).OK("use upload")
	upload("Scan", one).OK()
	tab.Shows("await logged(1)", `["it's \"one\".txt1text/plain"]`)
	upload("Attach", one, two).OK()
	tab.Shows("(await logged(3))[2]", `"two.txt1200000text/plain"`)
	upload("Tray", one).OK()
	tab.Shows("(await logged(4)).length", `4`)
	h.Do(t, "GET", "/tabs", nil).OK().Lacks("file://")
}

func TestUpload(t *testing.T) { everyWay(t, testUpload) }

func TestUploadWithoutFileAccess(t *testing.T) {
	t.Parallel()
	h := testhost.New(t, testbrowser.Options{NoFileAccess: true}, api)
	testUpload(t, h)

	huge := filepath.Join(t.TempDir(), "huge")
	if err := errors.Join(os.WriteFile(huge, nil, 0o600), os.Truncate(huge, script.MaxCopiedBytes+1)); err != nil {
		t.Fatal(err)
	}
	tab := page(t, h, `<input type=file id=scan>`)
	tab.Post("upload", map[string]any{"sel": "#scan", "files": huge}).Is(413, "Allow access to file URLs")
	tab.Shows("scan.files.length", `0`)
}

func TestFieldsThatNeedAMoment(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		cities := replying(h, 200, "<option>-<option>Oslo")
		tab := page(t, h, `<input aria-label=Stored id=stored><input aria-label=User readonly onfocus="readOnly = false">
<select aria-label=Country onchange="fetch('`+cities+`').then((r) => r.text()).then((html) => city.innerHTML = html)"><option>-<option>Norway</select>
<select aria-label=City id=city><option>-<option>Paris</select><script>let store = "";
stored.oninput = () => { const typed = stored.value; stored.value = store; requestAnimationFrame(() => stored.value = store = typed) }</script>`)
		tab.Post("type", `{"name":"Stored","text":"hello you"}`).OK(`"value":"hello you"`)
		tab.Post("type", `{"name":"User","text":"ada"}`).OK(`"value":"ada"`)
		tab.Post("fill", `{"fields":[{"name":"Country","text":"Norway"},{"name":"City","text":"Oslo"}]}`).OK()
		tab.Shows("[stored.value, city.value]", `["hello you","Oslo"]`)
	})
}

func TestAFieldThatIsRedrawnIsReadFromItsHeir(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<div id=stubborn></div><div id=willing><input aria-label=Query></div><script>
const draw = () => stubborn.innerHTML = "<input type=checkbox aria-label=Gift><input aria-label=Name value=old><select aria-label=Size><option>S<option>L</select>";
stubborn.oninput = draw; draw();
willing.oninput = ({target: {value}}) => { willing.innerHTML = "<input aria-label=Query>"; willing.firstChild.value = value; willing.firstChild.focus() }</script>`)
		tab.Post("check", `{"name":"Gift"}`).Is(409, "not_applied")
		tab.Post("fill", `{"name":"Name","text":"new"}`).Is(409, "not_applied", "old")
		tab.Post("select", `{"name":"Size","value":"L"}`).Is(409, "not_applied")
		tab.Post("type", `{"name":"Query","text":"hello"}`).OK(`"value":"hello"`)
	})
}

func TestWhatAFieldMakesOfItsValue(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		next := sameSite(h, "<h1>Arrived</h1>")
		tab := page(t, h, `<input aria-label=Digits oninput="value = value.replace(/\D/g, '')">
<input aria-label=Price oninput="value = (+value).toLocaleString('de', {minimumFractionDigits: 2})">
<input aria-label=Link value=abc onfocus="setTimeout(() => this.select())"><input aria-label=Jump oninput="location = '`+next+`'">`)
		tab.Post("fill", `{"name":"Digits","text":"-12.50"}`).Is(409, "1250")
		tab.Post("fill", `{"name":"Price","text":"1250.5"}`).OK("1.250,50")
		tab.Post("type", `{"name":"Link","text":"def"}`).OK(`"value":"abcdef"`)
		tab.Post("fill", `{"name":"Jump","text":"x"}`).OK(next)
	})
}
