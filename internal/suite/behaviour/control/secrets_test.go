package control

import (
	"fmt"
	"image/color"
	"image/png"
	"net/http"
	"strings"
	"testing"

	"github.com/espai/espai/browser/proof"
	"github.com/espai/espai/internal/testkit/must"
	"github.com/espai/espai/internal/testkit/testbrowser"
)

const shopPassword = "open&sesame-42"

func TestANamedSecretIsEnteredAndNeverShown(t *testing.T) {
	h, ctx := start(t, testbrowser.Extension, 0), testbrowser.Context(t)
	other := h.site.CrossSite(h.site.Page(`<input aria-label=Foreign>`))
	tab := h.page(t, `<style>body { margin: 0 } #key, p { display: block; box-sizing: border-box; margin: 0; width: 200px; height: 40px }</style>
		<input id=key aria-label=Key oninput="echo.textContent = this.value"><p id=echo></p>
		<input aria-label=Again><input aria-label=Name><iframe src=%q></iframe><iframe sandbox srcdoc="<input aria-label=Boxed>"></iframe>`, other)
	h.get(t, "/secrets").OK(`"name":"shop"`, "127.0.0.1").Lacks("sesame")
	for _, name := range []string{"Foreign", "Boxed"} {
		tab.Post("fill", map[string]string{"name": name, "secret": "shop"}).Is(http.StatusLocked, "not_allowed", "[secrets.shop]")
	}
	tab.Post("fill", `{"name":"Key","secret":"bank"}`).Is(http.StatusUnprocessableEntity, "there are shop")
	tab.Post("fill", `{"name":"Key","secret":"shop","text":"x"}`).Is(http.StatusBadRequest)
	tab.Get("snapshot").OK().Lacks("••••")

	tab.Post("type", `{"name":"Key","secret":"shop"}`).OK().Lacks("sesame")
	tab.Post("fill", `{"fields":[{"name":"Name","text":"Kim"},{"name":"Again","secret":"shop"}]}`).OK("Kim").Lacks("sesame")
	tab.Shows(fmt.Sprintf("[...document.querySelectorAll('input')].map(el => el.value === %q)", shopPassword), "[true,true,false]")
	tab.Post("eval", `{"js":"[key.value, encodeURIComponent(key.value), {token: 'a1b2c3d4e5f6a7b8c9d0'}]"}`).OK("a1b2c3d4e5f6a7b8c9d0").Lacks("sesame")
	for _, read := range []string{"snapshot", "html", "text", "snapshot?secrets=1", "html?secrets=1"} {
		tab.Get(read).OK().Lacks("sesame")
	}
	picture, err := png.Decode(strings.NewReader(tab.Get("screenshot").OK().Body))
	must.Do(t, err)
	for i := range 190 * 70 {
		x, y := 5+i%190, 5+i/190
		if grey, _ := color.GrayModel.Convert(picture.At(x, y)).(color.Gray); grey.Y < 120 || grey.Y > 135 {
			t.Fatalf("the field and its echo are not one grey box: %v at %d,%d", grey, x, y)
		}
	}
	tab.Shows("document.getAnimations().length", "0")

	spec, err := proof.Parse(fmt.Appendf(nil, `{"version":"v0+espai","name":"sign_in","description":"Signs in.","target":{"url":%q},
		"act":[{"op":"fill","target":{"role":"textbox","name":"Name"},"value":"","x-secret":"shop"}]}`, h.listed(t, tab.ID).URL))
	must.Do(t, err)
	driven, err := h.browser.Tab(ctx, tab.ID)
	must.Do(t, err)
	_, err = proof.Run(ctx, driven, spec, nil)
	must.Do(t, err)
	tab.Shows(fmt.Sprintf("document.querySelector('[aria-label=Name]').value === %q", shopPassword), "true")
}
