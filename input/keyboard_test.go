package input_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/espai/espai/input"
	"github.com/espai/espai/internal/testkit/must"
	"github.com/espai/espai/internal/testkit/testbrowser"
)

func TestTypeSendsRealKeys(t *testing.T) {
	s := open(t, `<input id=f onkeydown="seen.push([event.key, event.code, event.keyCode, +event.shiftKey, +event.isTrusted].join(' '))"><script>f.focus()</script>`)
	must.Do(t, input.NewKeyboard(s).Type(testbrowser.Context(t), `qW/%.ж`))
	expect(t, s, "f.value", `qW/%.ж`)
	expect(t, s, "seen", "q KeyQ 81 0 1,W KeyW 87 1 1,/ Slash 191 0 1,% Digit5 53 1 1,. Period 190 0 1,ж  0 0 1")
}

func TestTextArrivesUnchanged(t *testing.T) {
	var ascii strings.Builder
	for r := ' '; r <= '~'; r++ {
		ascii.WriteRune(r)
	}
	text := ascii.String() + "\tüße\u0301 漢字\u3000𩸽 مرحبا क्षि\u00a0\n\n👨‍👩‍👧 ❤️‍🔥 ✌🏾 7️⃣ 🇯🇵\n" + strings.Repeat("a🙂", 80)
	s := open(t, `<textarea id=f></textarea><div id=e contenteditable style="white-space: pre-wrap"></div>
		<script>onkeydown = (e) => { if (["Enter", "Tab"].includes(e.key)) seen.push(e.key) }</script>`)
	keyboard, ctx := input.NewKeyboard(s), testbrowser.Context(t)
	s.Eval("f.focus()", nil)
	must.Do(t, keyboard.Type(ctx, strings.Replace(text, "\n", "\r\n", 1)))
	expect(t, s, "f.value", text)
	s.Eval("f.select()", nil)
	must.Do(t, keyboard.Insert(ctx, "x"+text))
	expect(t, s, "f.value", "x"+text)
	s.Eval("e.focus()", nil)
	must.Do(t, keyboard.Type(ctx, "one\r\ntwo\n🙂"))
	expect(t, s, "e.innerText", "one\ntwo\n🙂")
	s.Eval("e.textContent = ''; e.contentEditable = 'plaintext-only'; e.focus()", nil)
	must.Do(t, keyboard.Type(ctx, "one\ntwo"))
	expect(t, s, "e.innerText", "one\ntwo")
	expect(t, s, "seen", "")
}

func TestLineBreaksSubmitNothing(t *testing.T) {
	s := open(t, `<form onsubmit="seen.push('submit'); return false"><input id=f><button>Send</button></form><script>f.focus()</script>`)
	keyboard, ctx := input.NewKeyboard(s), testbrowser.Context(t)
	for _, text := range []string{"a\nb", "\n", "\r\n", "\r", "\n\n", "🙂\n🙂", "\t"} {
		must.Do(t, keyboard.Type(ctx, text))
		must.Do(t, keyboard.Insert(ctx, text))
		expect(t, s, "[seen.splice(0), document.activeElement.id]", ",f")
	}
}

func TestChords(t *testing.T) {
	s := open(t, `<form onsubmit="submitted = true; return false"><input id=a><input id=b value="old words"><button>Send</button></form>
		<script>b.focus(); onkeydown = onkeyup = (e) => seen.push(e.type.slice(3) + " " + e.key + " " + +e.ctrlKey + +e.shiftKey)</script>`)
	keyboard, ctx := input.NewKeyboard(s), testbrowser.Context(t)
	press := func(chords ...string) {
		for _, text := range chords {
			must.Do(t, keyboard.Press(ctx, chord(t, text)))
		}
	}
	press("End", "Ctrl+Shift+Left")
	expect(t, s, "seen.slice(2)", "down Control 10,down Shift 11,down ArrowLeft 11,up ArrowLeft 11,up Shift 10,up Control 00")
	press("N", "Shift+1", "Space", "Numpad4", "Backspace", "Alt+q", "é")
	expect(t, s, "b.value", "old N! é")
	press("Control+A", "Control+x", "Shift+Tab", "Control+v", "Meta+a", "Delete", "Meta+z", "End")
	must.Do(t, keyboard.Down(ctx, chord(t, "Shift")))
	press("k")
	must.Do(t, keyboard.Up(ctx, chord(t, "Shift")))
	press("k", "Enter")
	expect(t, s, "[a.value, b.value, submitted]", "old N! éKk,,true")
}

// cancelling ends a context as the nth command leaves.
type cancelling struct {
	*testbrowser.Session
	n      int
	cancel context.CancelFunc
}

func (c *cancelling) Start(ctx context.Context, method string, params any) func(any) error {
	wait := c.Session.Start(ctx, method, params)
	if c.n--; c.n == 0 {
		c.cancel()
	}
	return wait
}

func TestCancellingLeavesNothingDown(t *testing.T) {
	s := open(t, `<input id=f style="width: 300px; height: 300px"><script>f.focus(); down = new Set()
		onkeydown = onmousedown = (e) => { down.add(e.code); seen.push(e.type) }
		onkeyup = onmouseup = (e) => down.delete(e.code)</script>`)
	p := input.Point{X: 50, Y: 50}
	for name, act := range map[string]func(context.Context, *cancelling) error{
		"type": func(ctx context.Context, c *cancelling) error { return input.NewKeyboard(c).Type(ctx, "abcdef") },
		"press": func(ctx context.Context, c *cancelling) error {
			return input.NewKeyboard(c).Press(ctx, chord(t, "Ctrl+Shift+Home"))
		},
		"click": func(ctx context.Context, c *cancelling) error {
			return input.NewMouse(c).Click(ctx, p, &input.ClickOptions{Clicks: 2})
		},
		"drag": func(ctx context.Context, c *cancelling) error {
			_, err := input.NewMouse(c).Drag(ctx, p, towards(p))
			return err
		},
	} {
		for n := 1; n <= 4; n++ {
			ctx, cancel := context.WithCancel(testbrowser.Context(t))
			if err := act(ctx, &cancelling{s, n, cancel}); err != nil && !errors.Is(err, context.Canceled) {
				t.Errorf("%s, cancelled at %d: %v", name, n, err)
			}
			cancel()
			must.Do(t, input.NewMouse(s).Move(testbrowser.Context(t), p, 0)) // answered after all earlier input
			expect(t, s, "down.size", "0")
		}
		expect(t, s, "seen.splice(0).length > 0", "true")
	}
}

func BenchmarkType200(b *testing.B) {
	s := open(b, `<textarea id=f></textarea>`)
	keyboard, text := input.NewKeyboard(s), strings.Repeat("Pack my box with 60 jugs.", 8)
	for b.Loop() {
		s.Eval("f.value = ''; f.focus()", nil)
		must.Do(b, keyboard.Type(b.Context(), text))
	}
	expect(b, s, "f.value", text)
}
