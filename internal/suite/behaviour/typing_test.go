package behaviour

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/espai/espai/internal/testkit/testhost"
)

func TestAnAmountThatAFieldChangesIsAnError(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<script>const cents = (box) => box.value = (box.value.replace(/\D/g, "") / 100).toFixed(2)</script>
<input aria-label=Till oninput="cents(this)"><input aria-label=Debit oninput="value = -Math.abs(value)"><input aria-label=Later onblur="cents(this)">
<p><input aria-label=Narrow style="width:50px" oninput="cents(this)"><input aria-label=Memo></p>`)
		tab.Post("fill", `{"name":"Till","text":"700"}`).Is(409, "7.00")
		tab.Post("fill", `{"name":"Till","text":"700.00"}`).OK(`"value":"700.00"`)
		tab.Post("fill", `{"name":"Debit","text":"700"}`).Is(409, "-700")
		tab.Post("fill", `{"name":"Narrow","text":"700"}`).Is(409, "7.00")
		tab.Post("fill", `{"fields":[{"name":"Later","text":"700"},{"name":"Memo","text":"rent"}]}`).Is(409, "7.00")
	})
}

func TestOnlyTheTextThatWasMeantIsSubmitted(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<body onkeydown="event.key === 'Enter' && say(event.target.value)">
<input aria-label=Word maxlength=4><input aria-label=Digits oninput="value = value.replace(/\D/g, '')">
<input aria-label=Leaves oninput="value.length > 1 && wipe.focus()"><button id=wipe>Wipe</button>
<input aria-label=Pairs oninput="value = value.replace(/(\d\d)(?=\d)/g, '$1 ')">`)
		for name, text := range map[string]string{"Word": "open!", "Digits": "1.5", "Leaves": "ab"} {
			tab.Post("type", fmt.Sprintf(`{"name":%q,"text":%q,"submit":true}`, name, text)).Is(409, "Enter was not pressed")
		}
		tab.Post("type", `{"name":"Pairs","text":"1234","submit":true}`).OK()
		tab.Shows("log", `["12 34"]`)
	})
}

func TestNoKeyFollowsTheFocus(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<textarea aria-label=Near oninput="value.length === 50 && thief.focus()"></textarea><input id=thief onkeydown="say('key')">
<textarea aria-label=Far oninput="value.length === 50 && frames[0].inner.focus()"></textarea>
<iframe src="`+sameSite(h, `<input id=inner aria-label=Inner>`)+`"></iframe>`)
		for _, name := range []string{"Near", "Far"} {
			tab.Post("type", map[string]string{"name": name, "text": strings.Repeat("x", 2000)}).Is(409, "after 50 keys")
		}
		tab.Post("type", `{"name":"Inner","text":"free"}`).OK()
		tab.Shows("[thief.value, frames[0].inner.value, log]", `["","free",[]]`)
	})
}

func TestTypingThatTimesOutTellsHowFarItCame(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		tab := page(t, h, `<textarea id=slow onkeydown="for (const end = Date.now() + 10; Date.now() < end; );"></textarea>`)
		reply := tab.Post("type", map[string]any{"sel": "#slow", "text": strings.Repeat("x", 5000), "timeout_ms": 300}).Is(504)
		told := regexp.MustCompile(`when (\d+) of 5000 characters`).FindStringSubmatch(reply.Body)
		if told == nil {
			t.Fatal(reply.Body)
		}
		tab.Shows("slow.value.length", told[1])
	})
}

func TestAPersonsKeysStayOutOfTheField(t *testing.T) {
	once(t, func(t *testing.T, h *testhost.Host) {
		var tab *testhost.Tab
		press := func() {
			tab.Post("cdp", `{"method":"Input.dispatchKeyEvent","params":{"type":"keyDown","key":"Q","text":"Q"}}`).OK()
		}
		pressed := make(chan struct{})
		midway := handle(h, func(http.ResponseWriter, *http.Request) {
			press()
			close(pressed)
		})
		// The action waits for the request, so the key comes before its end, whether or not the text is all in.
		tab = page(t, h, `<textarea id=note oninput="value.length === 1 && fetch('`+midway+`')"></textarea>`)
		text := strings.Repeat("é\u00a0e\u0301 ж🙂\n", 40)
		tab.Post("type", map[string]string{"sel": "#note", "text": text}).OK().Lacks("Q", "changed")
		<-pressed
		press()
		tab.Shows("[note.value.length, note.value.indexOf('Q')]", `[361,360]`)
	})
}
