package behaviour

import (
	"strings"
	"testing"

	"github.com/espai/espai/internal/testkit/testhost"
)

func TestFillCommits(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<form onchange="say(event.target.value)" onsubmit="say('sent'); return false">
<p><input aria-label=Seats value=2 onblur="value = Math.min(value, 9)"><p><input aria-label=Find type=search onblur="say('left')"><button>Go</button></form>
<p><input aria-label=Chore onchange="chores.append(value); value = ''"><p id=chores></p>
<p><input aria-label=Area onkeyup="seen.textContent = value; line.focus()"><input id=line><p id=seen>`)
		tab.Post("fill", `{"name":"Area","text":"020"}`).OK()
		tab.Shows("seen.textContent", `"020"`)
		tab.Post("fill", `{"name":"Seats","text":"4"}`).OK()
		tab.Post("key", `{"key":"Enter"}`).OK()
		tab.Post("fill", `{"name":"Find","text":"kale"}`).OK()
		tab.Shows("log", `["4","sent","kale"]`)
		tab.Post("fill", `{"name":"Chore","text":"weed"}`).OK("passed the text on")
		tab.Shows("[log, chores.textContent]", `[["4","sent","kale","left"],"weed"]`)
		tab.Post("fill", `{"name":"Seats","text":"40"}`).Is(409, `made it \"9\"`, "set back")
		tab.Shows("document.forms[0][0].value", `"4"`)
	})
}

func TestMasksTagsAndCodes(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<p><input id=keyed aria-label=Keyed onbeforeinput="return (event.data?.length ?? 0) < 2">
<p><input id=late aria-label=Late oninput="setSelectionRange(0, 0); setTimeout(() => this.setSelectionRange(99, 99), 30)">
<p><input id=euros aria-label=Euros value=3,00 oninput="value = value.replace(/[^\d,]/g, '')">
<form onsubmit="say('sent'); return false"><span id=made></span><input aria-label=Crops placeholder="Add a tag"
 onkeyup="if (event.key === 'Enter') { made.append(value + ' '); value = '' }"></form>
<div id=code role=group aria-label=Door>`+strings.Repeat(`<span><span><input maxlength=1 size=1 value=0></span></span>`, 4)+`</div>`)
		tab.Post("fill", `{"name":"Keyed","text":"4821"}`).OK()
		tab.Post("type", `{"name":"Late","text":"123456"}`).OK()
		tab.Post("fill", `{"name":"Euros","text":"12.50"}`).OK()
		tab.Post("fill", `{"name":"Crops","text":"kale, leek"}`).OK("tags")
		tab.Post("fill", `{"name":"Door","text":"12345"}`).Is(422, "4 parts")
		tab.Post("fill", `{"name":"Door","text":"7395"}`).OK(`"value":"7395"`)
		tab.Shows(`[keyed.value, late.value, euros.value, made.textContent, [...code.querySelectorAll("input")].map((box) => box.value).join(""), log]`,
			`["4821","123456","12,50","kale leek ","7395",[]]`)
	})
}

func TestADateInSegments(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<div id=due role=group aria-label=Sow><b role=spinbutton tabindex=0 aria-label=day>dd</b>.<b role=spinbutton tabindex=0
aria-label=month>mm</b>.<b role=spinbutton tabindex=0 aria-label=year>yyyy</b></div><script>let digits;
due.addEventListener("focusin", () => digits = "");
due.onkeydown = ({key, target}) => { if (/^\d$/.test(key) && (target.ariaLabel !== "month" || digits + key <= 12)) target.textContent = digits += key }</script>`)
		tab.Post("fill", `{"name":"Sow","text":"2031-03-09"}`).OK()
		tab.Post("fill", `{"name":"day","text":"21"}`).OK()
		tab.Post("fill", `{"name":"Sow","text":"30.14.2032"}`).Is(409, "set back")
		tab.Shows("due.textContent", `"21.03.2031"`)
	})
}

func TestFillTakesRangesAndDatesThatCannotBeTyped(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<input id=stay aria-label=Stay readonly onclick="show(2, (days) => value = days.join(' ~ '))">
<input id=trip aria-label=Trip onfocus="show(2, (days) => value = days.join(' ~ '))" onkeydown="if (event.key === 'Enter') { say(value); month.hidden = true }">
<input id=from aria-label=From readonly onclick="show(2, (days) => [value, until.value] = days)"><input id=until readonly>
<input id=one aria-label=One readonly onclick="show(1, ([day]) => value = day)">
<button id=due aria-label=Due onclick="show(1, ([day]) => textContent = day)">1 March 2031</button><button onclick="say('deleted')">Delete</button>
<input id=parts aria-label=Parts value=dd/mm/yyyy onbeforeinput="return false" onpaste="value = event.clipboardData.getData('text'); return false">
<div id=month hidden style="width:210px">March 2031<div id=grid style="display:grid;grid-template-columns:repeat(7,30px)"></div></div><script>
for (let day = 1; day <= 31; day++) grid.appendChild(document.createElement("button")).append(day);
function show(count, take) { const days = []; month.hidden = false;
  grid.onclick = ({target}) => { if (days.push(target.textContent + " March 2031") === count) { take(days); month.hidden = true } } }</script>`)
		tab.Post("fill", `{"name":"Stay","text":"03/09/2031 - 03/20/2031"}`).OK(`"value":"9 March 2031 ~ 20 March 2031"`)
		tab.Post("fill", `{"name":"Trip","text":"2031-03-09 to 2031-03-20"}`).OK()
		tab.Post("fill", `{"name":"From","text":"2031-03-09 - 2031-03-20"}`).OK("holds the first")
		tab.Post("fill", `{"name":"One","text":"2031-03-09 - 2031-03-20"}`).Is(409, "end of a range")
		tab.Post("fill", `{"name":"Due","text":"2031-03-09"}`).OK()
		tab.Post("fill", `{"name":"Delete","text":"2031-03-09"}`).Is(409, "not that kind")
		tab.Post("fill", `{"name":"Parts","text":"20/03/2031"}`).OK()
		tab.Shows("[log, until.value, due.textContent, parts.value]", `[["2031-03-09 to 2031-03-20"],"20 March 2031","9 March 2031","20/03/2031"]`)
	})
}

func TestATypedDateCountsOnlyIfItsCalendarTakesIt(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<input id=deaf aria-label=Deaf onfocus="show(this)"><input id=late aria-label=Late onfocus="show(this)" onblur="days.late = +value.slice(-2)">
<div id=month hidden style="width:210px" onmousedown="return false">March 2031<div id=grid style="display:grid;grid-template-columns:repeat(7,30px)"></div></div><script>
var days = {};
for (let day = 1; day <= 31; day++) grid.appendChild(document.createElement("button")).append(day);
addEventListener("focusout", () => month.hidden = true);
function show(field) {
  month.hidden = false;
  for (const day of grid.children) day.ariaSelected = +day.textContent === days[field.id];
  grid.onclick = ({target}) => { say(field.id); field.value = (days[field.id] = +target.textContent) + " March 2031"; field.blur() } }</script>`)
		tab.Post("fill", `{"name":"Deaf","text":"2031-03-09"}`).OK(`"value":"9 March 2031"`)
		tab.Post("fill", `{"name":"Late","text":"2031-03-20"}`).OK(`"value":"2031-03-20"`)
		tab.Post("fill", `{"name":"Deaf","text":"03/04/2031"}`).Is(409, "not_applied", "has not taken it")
		tab.Shows("[days, log]", `[{"deaf":9,"late":20},["deaf"]]`)
	})
}

func TestFillEditsACell(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<table><tr ondblclick="say(event.target.id)"><td>Bed 1<td id=crop>Kale</table><script>
crop.ondblclick = () => { crop.innerHTML = "<input>"; crop.firstChild.focus() };
crop.onkeydown = ({key, target}) => { if (key === "Enter") crop.textContent = target.value }</script>`)
		tab.Post("fill", `{"name":"Kale","text":"Leek"}`).OK(`"value":"Leek"`)
		tab.Post("fill", `{"name":"Bed 1","text":"Bed 2"}`).Is(409, "no sign of an editor")
		tab.Shows(`[crop.innerHTML, log.includes("")]`, `["Leek",false]`)
	})
}

func TestSelectTextReplaceAndRepeatedKeys(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<p>Water <i>the</i> beans</p><textarea id=plain aria-label=Plain>sow, hoe, sow</textarea>
<div id=rich contenteditable aria-label=Rich><p>Pick <b>ripe</b> figs</p><p>today</p></div>`)
		tab.Post("select_text", `{"text":"the beans"}`).OK(`"selection":"the beans"`)
		tab.Post("select_text", `{"name":"Plain","text":"sow"}`).Is(409, `"ambiguous"`, "2 times")
		tab.Post("select_text", `{"name":"Plain","text":"sow","nth":1}`).OK()
		tab.Shows("[plain.selectionStart, plain.selectionEnd]", `[10,13]`)
		tab.Post("key", `{"key":"Shift+ArrowLeft","times":2}`).OK(`"selection":`)
		tab.Post("fill", `{"name":"Plain","replace":"hoe","text":"rake"}`).OK()
		tab.Post("key", `{"name":"Plain","key":"!","times":3}`).OK()
		tab.Post("fill", `{"name":"Rich","replace":"plums","text":"x"}`).Is(422, "does not have")
		tab.Post("fill", `{"name":"Rich","replace":"ripe","text":"soft"}`).OK()
		tab.Shows("[plain.value, rich.innerHTML]", `["sow, rake, sow!!!","<p>Pick <b>soft</b> figs</p><p>today</p>"]`)
	})
}

func TestReplaceInALongTextDoesNotEchoItsBeginning(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<textarea id=plan aria-label=Plan></textarea><script>plan.value = "sow ".repeat(300) + "hoe"</script>`)
		tab.Post("fill", `{"name":"Plan","replace":"hoe","text":"rake"}`).OK().Lacks(`"value":`)
		tab.Shows("plan.value.slice(-8)", `"sow rake"`)
	})
}

func TestAnEditorThatGivesOnlyAPartSaysSo(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<div><textarea aria-label=Script style="width:1px;height:1px;padding:0;border:0"
 onkeydown="say(event.key); drawn.append(event.key); return false">stale</textarea><pre id=drawn>top</pre></div>`)
		tab.Get("snapshot").OK(`"top"`).Lacks("stale")
		tab.Get("get?what=value&name=Script").OK(`"value":"top"`, `"partial":true`)
		tab.Post("type", `{"name":"Script","text":"ab"}`).OK()
		tab.Shows("log", `["a","b"]`)
	})
}

func TestFlatpickrTakesADayFromItsCalendar(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		base := served(t, h, "flatpickr/dist")
		tab := page(t, h, `<link rel=stylesheet href="`+base+`flatpickr.css"><input id=sow aria-label=Sow><script src="`+base+`flatpickr.js"></script>
<script>flatpickr(sow, {dateFormat: "j M Y", defaultDate: "4 May 2027", weekNumbers: true, animate: false, disable: [new Date(2031, 0, 10)]})</script>`)
		tab.Post("fill", `{"name":"Sow","text":"2031-01-02"}`).OK(`"value":"2 Jan 2031"`)
		tab.Post("fill", `{"name":"Sow","text":"2031-01-10"}`).Is(422, "does not offer")
		tab.Shows("sow.value", `"2 Jan 2031"`)
	})
}

func TestNoUiSliderIsDraggedWhereItsKeysDoNotLead(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		base := served(t, h, "nouislider/dist")
		tab := page(t, h, `<link rel=stylesheet href="`+base+`nouislider.css"><div id=a style="margin:40px"></div><div id=b style="margin:40px"></div>
<script src="`+base+`nouislider.js"></script><script>
noUiSlider.create(a, {start: 20, range: {min: 0, max: 100}}); noUiSlider.create(b, {start: 20, step: 10, range: {min: 0, max: 100}})</script>`)
		tab.Post("fill", `{"role":"slider","nth":0,"text":"73"}`).OK()
		tab.Post("fill", `{"role":"slider","nth":1,"text":"73"}`).Is(409, "no nearer than 70")
		tab.Shows("[a, b].map((el) => Math.round(el.noUiSlider.get()))", `[73,20]`)
	})
}

func TestXtermGetsItsKeysOnceAndIsReadWhole(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		base := served(t, h, "@xterm/xterm")
		// Nothing in the page leads to the terminal's object, and its rows are not shown, as if they were on a canvas.
		tab := page(t, h, `<link rel=stylesheet href="`+base+`css/xterm.css"><style>.xterm-rows {display: none}</style><div id=box></div>
<script src="`+base+`lib/xterm.js"></script><button id=open_>Open</button><script>open_.onclick = () => { const terminal = new Terminal({rows: 3}); terminal.open(box); terminal.write("$ ");
terminal.onData((keys) => { say(keys); terminal.write(keys === "\r" ? "\r\nkale\r\nleek\r\nokra\r\n$ " : keys) }) }</script>`)
		tab.Post("click", `{"name":"Open"}`).OK("Terminal input").Lacks("partial")
		tab.Post("type", `{"name":"Terminal input","text":"ls -A","submit":true}`).OK(`text \"okra\"`)
		tab.Post("fill", `{"name":"Terminal input","text":"pwd"}`).OK()
		tab.Shows(`log.join("")`, `"ls -A\rpwd"`)
		tab.Get("text").OK("$ ls -A\nkale\nleek\nokra\n$ pwd")
	})
}
