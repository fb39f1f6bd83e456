package behaviour

import (
	"fmt"
	"html"
	"math/rand/v2"
	"net/http"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/espai/espai/internal/testkit/testhost"
)

// layoutMaker builds a random page. Everything in it that can be pressed logs each press and click.
type layoutMaker struct {
	*rand.Rand
	host    *testhost.Host
	buttons int
}

const recorder = `<script>for (const type of ["pointerdown", "click"]) addEventListener(type, (e) => e.told || say(type + " on the page"));
function tell(e, who) { if (!e.told) say(e.type + " " + who + (e.isTrusted ? "" : " untrusted")); e.told = true }</script>`

func telling(who string) string {
	return fmt.Sprintf(`onpointerdown="tell(event, '%s')" onclick="tell(event, '%[1]s')"`, who)
}

func (m *layoutMaker) between(least, most int) int { return least + m.IntN(most-least+1) }

func (m *layoutMaker) button() string {
	m.buttons++
	name := fmt.Sprint("b", m.buttons)
	return fmt.Sprintf(`<button %s style="width:%dpx;height:%dpx;margin:%dpx">%s</button>`,
		telling(name), m.between(24, 160), m.between(16, 90), m.between(0, 40), name)
}

func (m *layoutMaker) group(depth int) string {
	var b strings.Builder
	for range m.between(1, 3) {
		b.WriteString(m.part(depth))
	}
	return b.String()
}

func (m *layoutMaker) part(depth int) string {
	if depth == 0 {
		return m.button()
	}
	inner := m.group(depth - 1)
	switch m.IntN(8) {
	case 0:
		return fmt.Sprintf(`<div style="overflow:auto;width:%dpx;height:%dpx"><div style="padding:%dpx">%s</div></div>`,
			m.between(120, 400), m.between(80, 300), m.between(0, 400), inner)
	case 1:
		return fmt.Sprintf(`<div style="display:inline-block;transform:rotate(%ddeg) scale(%.1f) skewX(%ddeg)">%s</div>`,
			m.between(-180, 180), 0.5+m.Float64(), m.between(-20, 20), inner)
	case 2, 3:
		return fmt.Sprintf(`<div style="position:relative">%s<div %s style="position:absolute;inset:%d%% %d%% %d%% %d%%;background:#0003"></div></div>`,
			inner, telling("overlay"), m.between(0, 40), m.between(0, 70), m.between(0, 40), m.between(0, 10))
	case 4:
		mode := []string{"open", "closed"}[m.IntN(2)]
		return fmt.Sprintf(`<div><template shadowrootmode=%s>%s<slot></slot></template>%s</div>`, mode, inner, m.button())
	case 5:
		return fmt.Sprintf(`<iframe width=%d height=%d srcdoc="%s"></iframe>`, m.between(150, 500), m.between(100, 300), html.EscapeString(prelude+recorder+inner))
	case 6:
		return fmt.Sprintf(`<iframe width=%d height=%d src="%s"></iframe>`, m.between(150, 500), m.between(100, 300), crossSite(m.host, recorder+inner))
	}
	return fmt.Sprintf(`<div style="padding-top:%dpx">%s</div>`, m.between(0, 1200), inner)
}

// Either the target got one trusted click, or the call failed and nothing was pressed.
// ESPAI_LAYOUTS sets how many seeds to try.
func TestRandomLayoutsGetTheRightClickOrNone(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		seeds, _ := strconv.Atoi(os.Getenv("ESPAI_LAYOUTS"))
		clicked, refused := 0, 0
		for seed := range uint64(max(seeds, 6)) {
			t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
				m := &layoutMaker{Rand: rand.New(rand.NewPCG(seed, 1)), host: h}
				bar := fmt.Sprintf(`<div %s style="position:fixed;z-index:9;inset:0 0 %d%% 0;background:#0003"></div>`, telling("bar"), m.between(70, 100))
				tab := page(t, h, recorder+`<body style="padding:300px 200px">`+m.group(3)+bar)
				outline := tab.Get("snapshot?max=0").OK().Body
				want := []string{}
				for range 5 {
					name := fmt.Sprint("b", m.between(1, m.buttons))
					reply := tab.Post("click", withRef(refOf(t, outline, strconv.Quote(name)), `"changes":false`, `"timeout_ms":600`))
					if reply.Status == http.StatusOK {
						clicked++
						reply.Lacks("note")
						want = append(want, `"pointerdown `+name+`"`, `"click `+name+`"`)
					} else {
						refused++
						reply.Is(http.StatusConflict, "not_actionable")
						t.Log(reply.Body)
					}
					tab.Shows(fmt.Sprintf("await logged(%d)", len(want)), "["+strings.Join(want, ",")+"]")
				}
			})
		}
		if t.Logf("%d clicked, %d refused", clicked, refused); clicked < 2*refused {
			t.Error("so many refusals prove little")
		}
	})
}

// Both buttons are scrolled to the same place, where the page goes on hovering its own while the
// browser still routes the pointer to the frame. The shadow is slow to draw, which makes that last.
func TestInputAfterAScrollMissesTheFrameThatWasThere(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		const button = `<body style="margin:0"><button style="width:300px;height:150px;%s" onclick="say(innerText)">%s</button>`
		const gap = `<div style="height:3000px"></div>`
		frame := crossSite(h, fmt.Sprintf(button, "", "inner"))
		slow := "box-shadow:0 0 300px 300px red;filter:blur(1px) drop-shadow(0 0 9px blue)"
		tab := page(t, h, gap+fmt.Sprintf(button, slow, "outer")+gap+`<iframe style="border:0" src="`+frame+`"></iframe>`+gap)
		var want []string
		for _, verb := range []string{"click", "click", "tap"} {
			for _, name := range []string{"outer", "inner"} {
				tab.Post(verb, map[string]any{"name": name, "changes": false}).OK().Lacks("note")
				want = append(want, strconv.Quote(name))
			}
		}
		tab.Shows(fmt.Sprintf("await logged(%d)", len(want)), "["+strings.Join(want, ",")+"]")
	})
}
