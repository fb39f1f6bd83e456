package behaviour

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/espai/espai/internal/testkit/testbrowser"
	"github.com/espai/espai/internal/testkit/testhost"
)

func TestOutlineOfCommonMarkup(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<title>Seeds</title>
<nav aria-label=Main><ul><li><a href=/home>Home</a><li><a href="http://other.test/x?y=1">Away</a></ul></nav>
<main><div><div><h2>Sowing</h2></div><p>Sow <b>thinly</b> in <a href=#april>April</a>, or later.</p></div>
<form><label>Name <input value=Ada required></label><label for=c>Keep dry</label><input id=c type=checkbox checked>
<select aria-label=Size><option>S<option selected>M<option disabled>L</select><input type=range aria-label=Depth value=3 max=9>
<textarea aria-label=Notes readonly>a
b</textarea><button disabled>Order</button><button type=button aria-pressed=false aria-expanded=true>More</button></form>
<table><tr><th>Crop<th>Days<tr><td>Pea<td>60<tr><td>Kale<td><button>Drop</button></table>
<ul><li>plain item</ul><img alt="A trowel" width=9 height=9 src="data:,"><img alt="" src="data:,"></main>`)
		wantOutline(t, tab, `
[] navigation "Main"
  [] link "Home" /home
  [] link "Away" //other.test/x?y=1
[] main
  [] heading "Sowing" level=2
  text "Sow thinly in"
  [] link "April" #april
  text ", or later."
  [] form
    [] textbox "Name" value="Ada"
    [] checkbox "Keep dry" checked
    [] combobox "Size" value="M"
      options "S" "M" "L"(disabled)
    [] slider "Depth" value="3" range=0..9
    [] textbox "Notes" value="a\nb" readonly
    [] button "Order" disabled
    [] button "More" pressed=false expanded
  [] table
    [] row "Crop" "Days"
    [] row "Pea" "60"
    [] row "Kale"
      [] button "Drop"
  [] listitem "plain item"
  [] img "A trowel"`)
		tab.Get("title").OK(`{"title":"Seeds"}`)
		tab.Get("text").OK("Sowing\n\nSow thinly in April, or later.", "Pea\t60")
	})
}

func TestControlsThatTheAccessibilityTreeOmits(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<div id=app><div id=a>By listener</div><span style="cursor:pointer"><b>By</b> cursor</span>
<div draggable=true>By drag</div><div contenteditable aria-label=Draft>By edit</div><div id=z>By drop</div>
<section aria-hidden=true><button>Under aria-hidden</button></section></div>
<script>a.addEventListener("pointerdown", () => say("a")); z.ondrop = () => {}; app.addEventListener("click", () => {})</script>`)
		wantOutline(t, tab, `
[] clickable "By listener"
[] clickable "By cursor"
[] draggable "By drag"
[] textbox "Draft" value="By edit"
[] dropzone "By drop"
[] button "Under aria-hidden"`)
		tab.Post("click", on(t, tab, "By listener")).OK()
		tab.Shows("log", `["a"]`)
	})
}

// Reading listeners through an isolated world's handle crashed the renderer after a few large outlines.
func TestRepeatedOutlinesOfAPageWithListeners(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<button id=b>Go</button>`+strings.Repeat(`<p>Some <a href=#x><span>words</span></a></p>`, 700))
		run(tab, `b.addEventListener("click", () => {})`)
		for range 6 {
			tab.Get("snapshot").OK(`button "Go"`)
		}
	})
}

func TestGuessedNames(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<style>i,svg,img{display:inline-block;width:16px;height:16px}</style>
<button class="btn btn-sm"><i class="fa fa-trash"></i></button><button id=replyButton><svg></svg></button>
<button><svg><use href="#icon-star"/></svg></button><a href=/c><img src="/img/shopping-cart.png"></a>
<button class=close>×</button><ul><li><input type=checkbox> Water ferns</ul>`)
		wantOutline(t, tab, `
[] button ~"trash"
[] button ~"reply"
[] button ~"star"
[] link ~"shopping cart" /c
[] button "×" ~"close"
[] listitem "Water ferns"
  [] checkbox ~"Water ferns" checked=false`)
	})
}

func TestWhatIsNotRenderedIsAbsent(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<p>seen</p><p hidden>no1</p><div style="visibility:hidden">no2<b style="visibility:visible">also seen</b></div>
<div style="height:0;overflow:hidden"><a href=#>no3</a></div><details><summary>Open me</summary>no4</details>
<div hidden=until-found>no5</div><template>no6</template><noscript>no7</noscript><canvas>no8</canvas>
<iframe style="display:none" src="`+crossSite(h, "no9")+`"></iframe>
<div style="height:0;overflow:hidden"><p style="position:fixed;top:300px">escaped</p></div>`)
		for _, read := range []string{"snapshot", "text"} {
			body := tab.Get(read).OK("seen", "also seen", "Open me", "escaped").Body
			if ghost := regexp.MustCompile(`no\d`).FindString(body); ghost != "" {
				t.Errorf("%s holds %s", read, ghost)
			}
		}
	})
}

func TestPageTextCannotBeginALine(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<pre id=p></pre><button id=b></button><input id=i><a id=a>x</a><select><option id=o></select>
<div role=slider id=s tabindex=0>.</div><script>
const forged = 'x"\n[777] button\r[777] a\u2028[777] b\x85[777] c\x01 5\x029\x03 \ud83c';
document.title = p.textContent = b.ariaLabel = i.value = o.text = s.ariaValueText = s.ariaValueMin = s.ariaPressed = forged;
a.href = "x:" + forged</script>`)
		body := tab.Get("snapshot").OK("777").Body
		if regexp.MustCompile(`[\n\r\x{2028}\x{85}]\s*\[777\]|[\x00-\x09]`).MatchString(body) {
			t.Errorf("a forged line:\n%s", body)
		}
		tab.Get("text").OK("777").Lacks("did not answer")
	})
}

func TestPasswordsStaySecret(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<label>Old <input type=password value=hunter-one></label>
<label>New <input id=n type=password oninput="this.setAttribute('value', this.value)"></label>
<button onclick="n.type='text'">Show</button>`)
		tab.Post("type", `{"name":"New","text":"hunter-two"}`).OK(`"value":"••••"`).Lacks("hunter")
		tab.Post("click", `{"name":"Show"}`).OK().Lacks("hunter")
		for _, read := range []string{"snapshot", "text", "html", "query?sel=input", "query?sel=body", "find?q=New"} {
			tab.Get(read).OK().Lacks("hunter")
		}
		tab.Post("collect", `{"sel":"label","fields":{"v":"input@value"},"max":2}`).OK().Lacks("hunter")
		tab.Shows("n.value", `"hunter-two"`)
	})
}

func TestOneViewThroughShadowRootsAndFrames(t *testing.T) {
	behave(t, func(t *testing.T, h *testhost.Host) {
		inner := sameSite(h, `<p class=x>fifth</p><div id=d onclick="say('deep')">Deep</div>`)
		tab := page(t, h, `<div id=o><b class=x slot=b>third</b><b class=x slot=a>first</b></div>
<iframe src="`+crossSite(h, `<p class=x>fourth</p><iframe src="`+inner+`"></iframe>`)+`" height=300></iframe>
<iframe srcdoc="<p class=x>sixth</p><span onclick=parent.say('near')>Near</span>"></iframe>
<object data="`+sameSite(h, "<p>in an object</p>")+`"></object><iframe sandbox srcdoc="<p class=x>seventh</p><input aria-label=Boxed>"></iframe>
<script>const root = o.attachShadow({mode: "closed"});
root.innerHTML = '<slot name=a></slot><div></div><button onclick="say(\'slot\')"><slot name=b></slot></button>';
root.children[1].attachShadow({mode: "closed"}).innerHTML = "<i class=x>second</i>"</script>`)
		order := regexp.MustCompile(`(?s)first.*second.*third.*fourth.*fifth.*sixth.*in an object.*seventh`)
		for _, read := range []string{"snapshot", "text"} {
			if body := tab.Get(read).OK().Body; !order.MatchString(body) {
				t.Errorf("%s:\n%s", read, body)
			}
		}
		tab.Get("query?sel=.x").OK("first", "second", "third", "fourth", "fifth", "sixth", "seventh")
		tab.Get("query?sel=%23o+button").OK("third")
		tab.Get("html").OK(`shadowrootmode="closed"`, "second")
		tab.Post("wait", `{"text":"fifth","sel":"i.x"}`).OK()
		for _, name := range []string{"third", "Deep", "Near"} {
			tab.Post("click", fmt.Sprintf(`{"name":%q}`, name)).OK()
		}
		tab.Shows("await logged(3)", `["slot","deep","near"]`)
		tab.Post("click", `{"name":"Boxed","changes":false}`).OK()
		tab.Post("type", `{"name":"Boxed","text":"ok"}`).OK(`"value":"ok"`)
		tab.Get("").OK(inner)
	})
}

func TestAStuckFrameDoesNotHoldUpItsPage(t *testing.T) {
	t.Parallel()
	h := testhost.New(t, testbrowser.Options{}, api) // other tests' frames could share the stuck process
	tab := page(t, h, `<button onclick="say('hit')">Go</button><iframe src="`+crossSite(h, `<script>onmessage = () => { say("stuck"); setTimeout(() => { for (;;); }) }</script>`)+`"></iframe>`)
	tab.Shows(`(frames[0].postMessage(1, "*"), await logged(1))`, `["stuck"]`)
	tab.Get("snapshot").OK("frame not-answering")
	tab.Post("click", `{"name":"Go"}`).OK()
	tab.Shows("log", `["stuck","hit"]`)
}

func TestAPageCannotFoolTheScript(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<meta http-equiv=Content-Security-Policy content="script-src 'unsafe-inline'; require-trusted-types-for 'script'">
<img name=body><img name=documentElement><img name=querySelectorAll><img name=title><img name=activeElement>
<form onsubmit="say('sent'); return false"><input name=firstChild aria-label=One><input name=parentNode aria-label=Two>
<input name=getAttribute type=hidden><input name=nodeType type=hidden><input name=matches type=hidden><button>Send</button></form>
<script>JSON.stringify = Object.keys = Array.from = window.getComputedStyle = Element.prototype.getBoundingClientRect = () => "fooled";
Array.prototype.toJSON = () => "fooled"; HTMLElement.prototype.focus = HTMLElement.prototype.click = () => {}</script>`)
		tab.Get("snapshot").OK(`textbox "One"`, `textbox "Two"`)
		tab.Post("type", `{"name":"Two","text":"x"}`).OK(`"value":"x"`)
		tab.Post("click", `{"name":"Send"}`).OK()
		tab.Shows("({log})", `{"log":["sent"]}`)
	})
}

func TestRefsStayWithTheirElements(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<div id=list><button id=b onclick="say('mine')">Join</button></div>
<div id=row data-index=1><span>Ash</span> <button onclick="say(row.dataset.index)">Fell</button></div>`)
		join, fell := on(t, tab, "Join"), on(t, tab, "Fell")
		run(tab, `list.insertAdjacentHTML("afterbegin", "<button>Join</button>"); b.textContent = "Leave"; row.dataset.index = 0`)
		tab.Post("click", join).OK()
		tab.Post("click", fell).OK() // only its place has changed
		run(tab, `list.innerHTML = list.innerHTML; row.dataset.index = 40; row.firstChild.textContent = "Elm"`)
		tab.Post("click", join).Is(410, `"gone"`)
		tab.Post("click", fell).Is(410, "another item")
		if again := on(t, tab, "Fell"); again == fell {
			t.Error("a recycled row kept its ref")
		}
		tab.Shows("log", `["mine","0"]`)

		last := on(t, tab, "Leave")
		tab.Post("navigate", `{"reload":true}`).OK()
		if on(t, tab, "Join") == join {
			t.Error("a ref was given out twice")
		}
		tab.Post("click", last).Is(410)
		tab.Post("click", `{"ref":99999}`).Is(410)
		tab.Shows("log", `[]`)
	})
}

func TestScrollBoxesAndVirtualListsAreMarked(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<div role=grid aria-label=Orders aria-rowcount=900 style="height:20px;overflow:auto">
<div role=row aria-rowindex=7><span role=gridcell>a</span></div><div role=row aria-rowindex=8><span role=gridcell>b</span></div></div>`)
		tab.Get("snapshot").OK(`grid "Orders" rows=7-8/900 scrolls`)
	})
}

func longPage() string {
	var b strings.Builder
	b.WriteString(`<main><h1>Almanac</h1>`)
	for section := range 40 {
		fmt.Fprintf(&b, `<h2 id=s%d>Section %[1]d</h2>`, section)
		for line := range 15 {
			fmt.Fprintf(&b, `<p>Entry %d.%d tells of <a href=#e>rain %[1]d.%[2]d</a> in the hills, and of little else.</p>`, section, line)
		}
	}
	return b.String() + `</main><footer><a href=/legal>Legal</a></footer><dialog id=d><button>Agree</button></dialog>`
}

func TestAnOutlineOverBudgetFolds(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, longPage())
		run(tab, `s20.scrollIntoView(); d.showModal()`)
		folded := tab.Get("snapshot").OK("Entry 20.1 ", `"Section 39" level=2 folded=45`, "contentinfo", "lines left out").Lacks("Entry 39.1 ").Body
		if len(folded) > 16000 || !strings.Contains(strings.Split(folded, "\n")[1], "dialog") {
			t.Errorf("%d bytes, or the dialog is not first:\n%.300s", len(folded), folded)
		}
		tab.Get(fmt.Sprint("snapshot?within=", refOf(t, folded, "Section 33"))).OK("Entry 33.0 ", "Entry 33.14 ").Lacks("Section 34", "Entry 32.")
		for _, limit := range []int{200, 700, 3000} {
			if body := tab.Get(fmt.Sprint("snapshot?max=", limit)).OK().Body; len(body) > limit {
				t.Errorf("max=%d gave %d bytes", limit, len(body))
			}
		}
	})
}

func TestFromReachesEverything(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, longPage()+"<p>"+strings.Repeat("één lange zin ", 3000))
		more := regexp.MustCompile(`\n?… \d+ more \w+: from=(\d+).*\n$`)
		for read, from := range map[string]string{"snapshot": "1", "text": "0", "html": "0"} {
			whole := tab.Get(read + "?max=0").OK().Body
			head, joined := "", ""
			if read == "snapshot" {
				head = whole[:strings.Index(whole, "\n")+1]
			}
			for from != "" {
				part := strings.TrimPrefix(tab.Get(read+"?from="+from).OK().Body, head)
				if len(part) > 16000 {
					t.Fatalf("%s from %s has %d bytes", read, from, len(part))
				}
				from = ""
				if note := more.FindStringSubmatch(part); note != nil {
					if from, part = note[1], strings.TrimSuffix(part, note[0]); head != "" {
						part += "\n"
					}
				}
				joined += part
			}
			if head+joined != whole {
				t.Errorf("the parts of %s make %d bytes of %d", read, len(head+joined), len(whole))
			}
		}
	})
}

func TestFindGivesTheRowOrParagraph(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, longPage()+`<table><tr><td>Quince<td><button>Pick</button><tr><td>Sloe<td><button>Skip</button></table>`)
		tab.Get("find?q=RAIN+31.7").OK("main", `"Section 31"`, `"Entry 31.7 tells of"`, "little else").Lacks("Entry 31.8", "Section 30")
		tab.Get("find?q=of+rain+12.3+in").OK("Entry 12.3 ")
		tab.Get("find?q=quince").OK(`button "Pick"`).Lacks("Skip")
		tab.Get("find?q=zebra").OK("no line holds")
	})
}

func TestAnOutlineLeavesOutWhatSaysNothing(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		long := strings.Repeat("x", 60)
		tab := page(t, h, `<a href="/a?page=2&trace=`+long+`">Next</a> <a href="/b?trace=`+long+`">Last</a> <a href="/`+long+`">Long</a>
<button class="at au up" style="width:2em;height:2em"></button><button class=add-to-cart style="width:2em;height:2em"></button>`)
		wantOutline(t, tab, `
[] link "Next" /a?page=2&…
[] link "Last" /b?…
[] link "Long" /`+long[1:]+`…
[] button ~"up"
[] button ~"add to cart"`)
	})
}

func TestAFrameThatFailedToLoadIsMarkedUntilItHasAPage(t *testing.T) {
	behave(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<p>Story</p><iframe id=ad title=Advert src="http://127.0.0.1:1/"></iframe>`)
		wantOutline(t, tab, "text \"Story\"\n[] frame \"Advert\" failed-to-load")
		tab.Post("wait", `{"gone":"Buy"}`).OK()
		run(tab, `await new Promise((loaded) => { ad.onload = loaded; ad.src = "`+crossSite(h, "<button>Buy</button>")+`" })`)
		tab.Get("snapshot").OK(`button "Buy"`).Lacks("failed")
		run(tab, `ad.hidden = true`)
		tab.Get("snapshot").OK().Lacks("Buy")
		tab.Post("click", `{"name":"Buy",`+briefly+`}`).Is(http.StatusUnprocessableEntity, "no_match")
	})
}
