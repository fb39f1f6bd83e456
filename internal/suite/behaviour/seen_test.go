package behaviour

import (
	"context"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/internal/testkit/testbrowser"
	"github.com/espai/espai/internal/testkit/testhost"
	"github.com/espai/espai/snapshot"
	"github.com/espai/espai/snapshot/markdown"
)

func wantText(t *testing.T, tab *testhost.Tab, want string) {
	t.Helper()
	if diff := cmp.Diff(strings.TrimSpace(want), strings.TrimSpace(tab.Get("text").OK().Body)); diff != "" {
		t.Errorf("text (-want +got):\n%s", diff)
	}
}

func markdownOf(t *testing.T, h *testhost.Host, tab *testhost.Tab) string {
	t.Helper()
	ctx := testbrowser.Context(t)
	inGo, err := h.Browser.Tab(ctx, tab.ID)
	if err != nil {
		t.Fatal(err)
	}
	doc, err := browser.Read(ctx, inGo, func(ctx context.Context, page *snapshot.Page) (*markdown.Document, error) {
		return markdown.FromPage(ctx, page, nil)
	})
	if err != nil {
		t.Fatal(err)
	}
	return doc.Text
}

func TestTablesKeepTheirColumns(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<table><tr><td><th colspan=2>Sown<th>Bed
<tr><td rowspan=2>Pea<td><div>2</div><div>May</div><td><td>north
<tr><td><a href=#j>June</a><td><td class=selected>south
<tr><td>Kale<td><img alt=Yes width=9 height=9><td><div style="width:9px;height:9px;background:red"></div><td></table>
<div role=grid onmouseover=""><div role=row><div role=gridcell></div><div role=gridcell aria-selected=true>1</div></div></div>`)
		wantOutline(t, tab, `
[] table
  [] row "" "Sown" "" "Bed"
  [] row "Pea" "2 May" "" "north"
  [] row "Pea"
    [] link "June" #j
    cells "" "south"(~selected)
  [] row "Kale"
    [] img "Yes"
    cells "(#ff0000)" ""
[] grid
  [] row "" "1"(selected)`)
		wantText(t, tab, "Sown\t\tBed\nPea\t2 May\t\tnorth\nPea\tJune\t\tsouth\nKale\t(Yes)\t(#ff0000)\t\n\n\t1")
	})
}

func TestStyleKeepsItsMeaning(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<style>.new::before{content:"New: "} .cost::before{content:"€"} .icon::before{content:"\e9a1"}
ol{counter-reset:step} ol li::before{counter-increment:step;content:"Step " counter(step) ": "}</style>
<div>Rake <span style="text-decoration:line-through">12 <b>euros</b></span> <span class=cost>9</span><small style="position:relative;top:-.5em">50</small></div>
<div>CO<sub>2</sub> on the 3<sup>rd</sup>, 5 m<sup>2</sup>&#xE0068;&#xE0069;</div>
<a href=#h class=new><i class=icon></i>Hoe <s>7</s> 5</a><ol><li>dig<li>sow</ol>
<div style="font-family:monospace;white-space:pre"><div>for bed:</div><div>  water()</div></div><div>&nbsp;&nbsp;<b>rest()</b></div>`)
		wantText(t, tab, "Rake ~~12 euros~~ €9^50\nCO_2 on the 3rd, 5 m^2\nNew: Hoe ~~7~~ 5\nStep 1: dig\nStep 2: sow\nfor bed:\n  water()\n  rest()")
		wantOutline(t, tab, `
text "Rake ~~12 euros~~ €9^50"
text "CO_2 on the 3rd, 5 m^2"
[] link "New: Hoe ~~7~~ 5" #h
[] listitem "Step 1: dig"
[] listitem "Step 2: sow"
text "for bed:"
text "  water()"
text "  rest()"`)
		tab.Get("find?q=CO2").OK("CO_2")
		if got := markdownOf(t, h, tab); !strings.Contains(got, "€9^50") || !strings.Contains(got, "New: Hoe ~~7~~ 5") {
			t.Errorf("markdown:\n%s", got)
		}
	})
}

func TestUnseenTextIsLeftOutOrMarked(t *testing.T) {
	const markup = `<style>.spoken{position:absolute;clip:rect(0,0,0,0)} .late{opacity:0;transition:opacity 1s}
.jobs :checked + span{text-decoration:line-through} .notes p:nth-child(2){color:white}</style>
<h2 class=spoken>Tools</h2><button><svg width=9 height=9></svg><span class=spoken>Close</span></button>
<a href=#m>More <span style="color:white">planted in a name</span></a><p style="opacity:0">planted</p>
<div class=notes><p>First note</p><p>planted at length, among paragraphs that are all alike but for their place</p></div>
<div class=jobs><div><input type=checkbox aria-label=A><span>weed</span></div><div><input type=checkbox aria-label=B checked><span>mow</span></div></div>
<p class=late style="margin-top:3000px">Fades in</p>`
	once(t, func(t *testing.T, h *testhost.Host) {
		// A large page's elements share what has been found out about their style.
		for _, padding := range []int{0, 300} {
			tab := page(t, h, markup+strings.Repeat("<div></div>", padding))
			wantOutline(t, tab, `
[] heading "Tools" level=2 unseen
[] button "Close"
[] link "More" #m
text "First note"
[] checkbox "A" checked=false
text "weed"
[] checkbox "B" checked
text "~~mow~~"
text "Fades in"`)
			tab.Get("text").OK("More", "First note", "Fades in").Lacks("planted", "Tools", "Close")
			if got := strings.Join(strings.Fields(markdownOf(t, h, tab)), " "); !strings.HasSuffix(got, "First note weed ~~mow~~ Fades in") || strings.Contains(got, "planted") {
				t.Errorf("markdown: %s", got)
			}
		}
	})
}

func TestStatesThatARIADoesNotTell(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<div inert><button>Asleep</button></div><canvas></canvas><video width=50></video>
<input aria-label=Crop list=c><datalist id=c><option value=Pea><option value=Rye label=Grain></datalist>
<input aria-hidden=true tabindex=-1 style="opacity:0"><div style="width:4px;height:90px" onmousedown=""></div>
<div role=combobox aria-label=Bed><span class=pick-placeholder>Choose</span></div>
<button class="size is-selected">M</button><button style="background:teal;width:20px;height:20px" id=tint></button>
<div role=menuitem><svg class=icon-check width=9 height=9></svg>Wrap</div>
<svg><rect width=20 height=20 fill=red style="cursor:pointer"/><text x=90 y=20>Far</text></svg>
<form><input aria-label=Rows required><button>Plant</button></form>`)
		tab.Post("click", `{"name":"Plant"}`).OK("Please fill")
		tab.Get("snapshot").OK(`button "Asleep" inert`, "canvas see-screenshot", "video paused", `options "Pea" "Rye"("Grain")`,
			`combobox "Bed" placeholder="Choose"`, `button "M" ~selected`, `button ~"tint" color=#008080`, `menuitem "Wrap" ticked`,
			"clickable shape=rect color=#ff0000", `textbox "Rows" invalid error="Please fill`).Lacks("] textbox ~", "] clickable ~", "] clickable\n")
	})
}

func TestAGridIsReadAsItIsDrawn(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		wantOutline(t, page(t, h, `<div role=grid>
<div role=row aria-rowindex=2 style="position:absolute;left:99px"><span role=gridcell>Pea</span><span role=gridcell>60</span></div>
<div role=row aria-rowindex=2><span role=rowheader>7</span></div>
<div role=row aria-rowindex=1><span role=columnheader>No.</span><span role=columnheader>Crop</span></div></div>
<div onpointerdown=""><div>Dig</div><div>Sow</div><div>Reap</div></div><div onclick=""><canvas></canvas></div>`), `
[] grid
  [] row "No." "Crop"
  [] row "7" "Pea" "60"
[] clickable "Dig"
[] clickable "Sow"
[] clickable "Reap"
[] clickable
  [] canvas see-screenshot`)
	})
}

func TestElementInternalsGiveRoleNameAndState(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<tick-box tabindex=0>Mulch</tick-box><script>customElements.define("tick-box", class extends HTMLElement {
	constructor() {
		super();
		const own = Object.assign(this.attachInternals(), {role: "checkbox", ariaChecked: "false"});
		this.onclick = () => own.ariaChecked = "true";
	}
})</script>`)
		wantOutline(t, tab, `[] checkbox "Mulch" checked=false`)
		tab.Post("check", `{"name":"Mulch"}`).OK(`checkbox \"Mulch\" checked`).Lacks("checked=false", "note")
	})
}

func TestAControlIsNamedOnceAndByItsPurpose(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		const options = `<div hidden><div role=option>Oak</div><div role=option>Elm</div></div>`
		tab := page(t, h, `<a href=#e onclick="say('edit')"><img alt=Edit width=9 height=9> Edit</a> <a href=#b><img alt="" width=9 height=9>Bora Bora</a>
<div><div role=combobox>Trees<div role=listbox><a href=#o>Oak</a></div></div><p>None yet</p></div>
<div><p>Wood</p><div role=combobox>Pick one`+options+`</div></div>
<section><div role=combobox id=kind>Elm`+options+`</div></section>
<div draggable=true><button>Quote <span style="cursor:grab;padding:5px"></span></button></div>
<h2 role=document aria-label=Block contenteditable tabindex=0>Sale</h2>`)
		tab.Get("snapshot").OK(`link "Edit" #e`, `link "Bora Bora"`, `combobox "Trees"`, `combobox ~"Wood" value="Pick one"`,
			`value="Elm"`, `button "Quote" draggable`, `document "Block" editable`).Lacks("] draggable")
		tab.Post("click", `{"name":"Edit Edit"}`).OK(`link \"Edit\"`)
	})
}

func TestASlotLendsItsContentToANameAndNotItsLabel(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		const shadow = `<template shadowrootmode=open><button>Sow <slot aria-label=crop>anything</slot></button></template>`
		wantOutline(t, page(t, h, `<div>`+shadow+`leeks</div><div>`+shadow+`</div>`), `
[] button "Sow leeks"
[] button "Sow anything"`)
	})
}

func TestTextThatLabelsAPartOfAControlIsInItsNameOnce(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		wantOutline(t, page(t, h, `<a href=#k>Buy <span role=img aria-labelledby=kale></span> <b><span id=kale>curly kale</span></b> today</a>
<button>Weigh <span role=img aria-labelledby=kale></span></button>
<button><span role=img aria-labelledby="bed row"></span><span id=bed>North</span> <span id=row>3</span></button>`), `
[] link "Buy curly kale today" #k
[] button "Weigh curly kale"
[] button "North 3"`)
	})
}

func TestOnlyAStripThatCanBeMovedHasALine(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<style>div{width:200px;height:4px;margin:9px}</style>
<div id=splitter style="cursor:ns-resize"></div><div id=edge></div><div id=locked style="pointer-events:none"></div>
<div id=scrollbar style="height:10px;pointer-events:none;opacity:0"><span style="display:block;width:40px;height:10px"></span></div>
<script>for (const strip of document.querySelectorAll("div")) strip.addEventListener("mousedown", () => {})</script>`)
		wantOutline(t, tab, `[] clickable ~"splitter"`)
	})
}
