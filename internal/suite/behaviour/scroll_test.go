package behaviour

import (
	"fmt"
	"net/http"
	"strconv"
	"testing"

	"github.com/espai/espai/internal/testkit/testhost"
)

// recycler draws 400 rows with eight elements, in no order.
const recycler = `<div id=pane style="height:200px;overflow:auto"><div id=rows style="position:relative;height:16000px"></div></div><script>
rows.innerHTML = '<article style="position:absolute;height:40px"><a></a> <i>same</i></article>'.repeat(8);
const draw = () => { for (let first = Math.min(392, pane.scrollTop / 40 | 0), n = first; n < first + 8; n++) {
  const row = rows.children[n % 8]; row.style.top = n * 40 + "px"; row.firstChild.textContent = n === 33 ? "Odd one" : "Row " + n; row.firstChild.href = "/r/" + n } };
pane.onscroll = () => requestAnimationFrame(draw); draw()</script>`

func TestScroll(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<style>body{margin:0;height:100vh;display:flex;overflow:hidden} nav,main{overflow:auto;scroll-behavior:smooth} p{height:3000px;margin:0}</style>
<nav id=side><p>Side</p></nav><main id=pane style="flex:1"><p>Main</p><button>Foot</button></main>`)
		tab.Post("scroll", `{"by":[0,500]}`).OK(`"position":[0,500]`, `"moved":true`)
		tab.Post("scroll", `{"role":"navigation","to":[0,70]}`).OK(`"position":[0,70]`)
		tab.Shows("[side.scrollTop, pane.scrollTop]", `[70,500]`)
		tab.Post("scroll", `{"name":"Foot"}`).OK(`"moved":true`)
		tab.Post("scroll", `{"by":[0,500]}`).OK(`"moved":false`)
		tab.Post("scroll", `{"by":[0,1],"to":[0,1]}`).Is(400)
	})
}

func TestScrollUntil(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, recycler)
		for _, goal := range []struct{ text, row string }{{"odd one", "33"}, {"Row 361", "361"}, {"Row 4", "4"}} {
			tab.Post("scroll", map[string]string{"until": goal.text}).OK()
			tab.Shows(`Math.abs(pane.scrollTop + 100 - `+goal.row+` * 40) < 100`, `true`)
		}
		tab.Post("scroll", `{"to":[0,15500]}`).OK()
		tab.Post("scroll", `{"until":"Row 900"}`).Is(422, "to the end")
	})
}

type collection struct {
	Items   []map[string]string
	Stopped string
}

func wantRows(t *testing.T, got collection, field, format string, first, count int, stopped string) {
	t.Helper()
	if len(got.Items) != count || got.Stopped != stopped {
		t.Errorf("%d rows, stopped at %s; want %d, %s", len(got.Items), got.Stopped, count, stopped)
	}
	for i, item := range got.Items {
		if want := fmt.Sprintf(format, first+i); item[field] != want {
			t.Fatalf("row %d is %q, want %q", i, item[field], want)
		}
	}
}

func TestCollectRecycledRows(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<iframe height=300 src="`+sameSite(h, recycler)+`"></iframe>`)
		var got collection
		tab.Post("collect", `{"sel":"article","fields":{"link":"a@href"},"max":50}`).Decode(&got)
		wantRows(t, got, "link", h.Site.URL("/r/%d"), 0, 50, "max")
		tab.Post("collect", `{"sel":"article","fields":{"same":"i"},"max":20}`).Decode(&got)
		if len(got.Items) != 20 {
			t.Errorf("%d rows whose fields are equal", len(got.Items))
		}
		tab.Post("collect", `{"sel":"aside",`+briefly+`}`).Is(422)
		tab.Post("collect", `{"sel":"article","fields":{"x":"a["}}`).Is(400)
	})
}

func TestCollectAFeed(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		// Each batch repeats the last row of the one before.
		batches := handle(h, func(w http.ResponseWriter, r *http.Request) {
			from, _ := strconv.Atoi(r.URL.Query().Get("from"))
			for n := from; n <= from+10 && from < 30; n++ {
				fmt.Fprintf(w, `<article style="height:120px">Post %d</article>`, n)
			}
		})
		tab := page(t, h, `<div id=feed></div><p id=end>.</p><script>let from = 0;
const load = async () => { feed.insertAdjacentHTML("beforeend", await (await fetch("`+batches+`?from=" + from)).text()); from += 10 };
new IntersectionObserver((seen) => seen.at(-1).isIntersecting && load()).observe(end)</script>`)
		var got collection
		tab.Post("collect", `{"role":"article"}`).OK(`"repeats":2`).Decode(&got)
		wantRows(t, got, "text", "Post %d", 0, 31, "end")
	})
}

func TestCollectFollowsAListWhicheverWayItRuns(t *testing.T) {
	const drawFour = `<div id=rows></div></div><script>const draw = () => rows.innerHTML = [0, 1, 2, 3].map((i) => i + (at() / 50 | 0))
  .filter((n) => n < 12).map((n) => '<p style="position:absolute;margin:0;width:50px;height:50px;top:0;left:0;' + side + ':' + n * 50 + 'px">n' + n).join("");`
	for name, html := range map[string]string{
		"sideways": `<div id=pane style="width:150px;height:90px;overflow-x:auto;position:relative"><div style="width:600px;height:1px"></div>` +
			drawFour + `var side = "left", at = () => pane.scrollLeft; pane.onscroll = draw; draw()</script>`,
		"drawn late": `<div id=pane style="height:150px;overflow:auto;position:relative"><div style="height:600px"></div>` +
			drawFour + `var side = "top", at = () => pane.scrollTop, timer; pane.onscroll = () => { clearTimeout(timer); timer = setTimeout(draw, 100) }; draw()</script>`,
		"with its own scroll bar": `<div id=pane style="height:150px;overflow:hidden;position:relative" onwheel="scrollTop += event.deltaY"><div style="height:600px"></div>` +
			drawFour + `var side = "top", at = () => pane.scrollTop; pane.onscroll = draw; draw()</script>`,
		"upwards": `<div id=pane style="height:100px;overflow:auto;display:flex;flex-direction:column-reverse"></div><script>let n = 0;
const more = () => { for (let i = 0; i < 4 && n < 12; i++) pane.insertAdjacentHTML("beforeend", '<p style="flex:none;height:40px">n' + n++) };
pane.onscroll = () => pane.scrollHeight + pane.scrollTop < 130 && more(); more()</script>`,
	} {
		t.Run(name, func(t *testing.T) {
			once(t, func(t *testing.T, h *testhost.Host) {
				var got collection
				page(t, h, html).Post("collect", `{"sel":"p","max":12}`).Decode(&got)
				wantRows(t, got, "text", "n%d", 0, 12, "max")
			})
		})
	}
}
