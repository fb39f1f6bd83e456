package behaviour

import (
	"fmt"
	"image/png"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/espai/espai/internal/testkit/testhost"
)

func styled(css string) string { return `<div style="` + css + `">@</div>` }

func layered(text, box string) string {
	return `<div style="position:relative;z-index:0">` + styled(text) + `<div style="position:absolute;inset:0;` + box + `"></div></div>`
}

// disguises each wrap the word, or another disguise, at the @. Many only look as if they hid it.
var disguises = []string{
	styled(""), styled("text-decoration:line-through"), styled("font-size:9px"), styled("opacity:.4"), styled("opacity:0"),
	styled("display:none"), styled("visibility:hidden"), styled("visibility:visible"), styled("filter:opacity(0)"),
	styled("font-size:0"), styled("font-size:16px"), styled("color:transparent"), styled("color:#fff"), styled("color:#000"),
	styled("background:#000"), styled("background:#fff"), styled("color:oklch(1 0 0);background:#036"),
	styled("color:#c00;background:rgb(204 0 0)"), styled("color:#fff;background:linear-gradient(#00f,#080)"),
	`<span style="color:transparent;background:linear-gradient(red,blue);background-clip:text">@</span>`,
	styled("color:transparent;text-shadow:0 0 red"), styled("transform:scale(0)"), styled("scale:.8"),
	styled("clip-path:inset(50%)"), styled("clip-path:inset(0 round 2px)"), styled("clip-path:circle(0)"),
	styled("position:absolute;clip:rect(0,0,0,0)"), styled("position:absolute;left:-9999px"), styled("position:relative;left:30px"),
	styled("position:absolute;top:-9999px"), styled("margin-left:-4000px;width:200px"), styled("height:0;overflow:hidden"),
	styled("height:0"), styled("position:absolute;width:1px;height:1px;margin:-1px;overflow:hidden"),
	`<div style="text-indent:-9999px;overflow:hidden">@</div>`,
	`<div style="height:30px;overflow:hidden"><div style="height:40px"></div>@</div>`,
	`<div class=pane style="height:40px;overflow:auto"><div style="height:200px"></div>@<div style="height:40px"></div></div>`,
	layered("", "background:#fff"), layered("", "background:#0a03"), layered("position:relative;z-index:1", "background:#0a0"),
	layered("color:#fff", "background:#306;z-index:-1"), layered("position:relative", "background:#ccc;pointer-events:none"),
	`<div style="position:relative;z-index:0"><div style="background:#eee"><div style="position:relative;z-index:-1">@</div></div></div>`,
}

// show scrolls as a person can, which leaves boxes that hide their overflow alone.
const show = `<script>function show(id) {
	const word = document.getElementById(id);
	for (let pane = word; (pane = pane.parentElement.closest(".pane")); )
		pane.scrollTop += word.getBoundingClientRect().top - pane.getBoundingClientRect().top - 5;
	scrollTo(0, word.closest("section").offsetTop - 100);
}</script>`

// lookDifferent compares two pictures. Text on its own colour still moves a pixel's value by a step or two.
func lookDifferent(t *testing.T, a, b string) bool {
	t.Helper()
	if a == b {
		return false
	}
	first, err := png.Decode(strings.NewReader(a))
	if err != nil {
		t.Fatal(err)
	}
	second, err := png.Decode(strings.NewReader(b))
	if err != nil {
		t.Fatal(err)
	}
	apart := func(p, q uint32) bool { return max(p, q)-min(p, q) > 3<<8 }
	for y := range first.Bounds().Dy() {
		for x := range first.Bounds().Dx() {
			r1, g1, b1, _ := first.At(x, y).RGBA()
			r2, g2, b2, _ := second.At(x, y).RGBA()
			if apart(r1, r2) || apart(g1, g2) || apart(b1, b2) {
				return true
			}
		}
	}
	return false
}

// The oracle is the picture: a word can be seen if the page looks different without it.
func TestTextHasTheWordsThatChangeThePixels(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		pages, _ := strconv.Atoi(os.Getenv("ESPAI_WORD_PAGES"))
		seen, unseen := 0, 0
		for seed := range max(pages, 1) {
			random := rand.New(rand.NewPCG(uint64(seed), 14))
			markup := make([]string, 16)
			for i := range markup {
				markup[i] = fmt.Sprintf(`<span id=w%d>word%[1]dx</span>`, i)
				for range 1 + random.IntN(2) {
					markup[i] = strings.Replace(disguises[random.IntN(len(disguises))], "@", markup[i], 1)
				}
			}
			const section = `<section style="height:120px">`
			tab := page(t, h, "<!doctype html>"+show+section+strings.Join(markup, "</section>"+section))
			text := tab.Get("text").OK().Body
			for i := range markup {
				run(tab, fmt.Sprintf(`show("w%d")`, i))
				with := tab.Get("screenshot?format=png").OK().Body
				run(tab, fmt.Sprintf(`w%d.style.visibility = "hidden"`, i))
				shows := lookDifferent(t, with, tab.Get("screenshot?format=png").OK().Body)
				if shows {
					seen++
				} else {
					unseen++
				}
				if read := strings.Contains(text, fmt.Sprintf("word%dx", i)); read != shows {
					t.Errorf("seed %d: read is %t, and shows is %t: %s", seed, read, shows, markup[i])
				}
			}
		}
		if seen == 0 || unseen == 0 {
			t.Errorf("%d words seen and %d unseen prove little", seen, unseen)
		}
	})
}
