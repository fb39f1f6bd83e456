package input

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/chromedp/cdproto/cdp"
	cdpinput "github.com/chromedp/cdproto/input"

	"github.com/espai/espai/internal/protocol"
)

// batch is how many characters are in flight at once. It bounds both the memory
// and what still arrives after a context has ended. At 64, the pauses between
// batches made typing a tenth slower.
const batch = 256

// Keyboard sends keys and text to whatever has the focus in a tab.
type Keyboard struct {
	session cdp.Session
	held    Modifiers // by Down
	down    []Chord

	clipboard ClipboardFunc
}

// NewKeyboard returns a keyboard with a US layout for the tab of s.
func NewKeyboard(s cdp.Session) *Keyboard { return &Keyboard{session: s} }

// Held returns the modifiers that [Keyboard.Down] has left down.
func (k *Keyboard) Held() Modifiers { return k.held }

// Press presses a chord's modifiers and then its key, and releases them in reverse.
func (k *Keyboard) Press(ctx context.Context, chord Chord) error {
	if chord.key.name == "" {
		return unknownKey("")
	}
	s := chord.stroke(k.held)
	if k.held&chord.key.modifier != 0 {
		s.release = s.release[1:] // the key itself was down before, and stays so
	}
	if edit := k.editOf(chord); edit != "" {
		err := k.pressEdit(ctx, edit, s)
		released := release(ctx, k.session, s.release...) // the keys come up whatever happened
		return cmp.Or(err, released)
	}
	return play(ctx, k.session, s)
}

// Down presses a chord and holds it until [Keyboard.Up]. Its modifiers apply to
// the keys pressed meanwhile. If it fails, nothing stays down.
func (k *Keyboard) Down(ctx context.Context, chord Chord) error {
	if chord.key.name == "" {
		return unknownKey("")
	}
	if err := context.Cause(ctx); err != nil {
		return err
	}
	stroke := chord.stroke(k.held)
	var err error
	if edit := k.editOf(chord); edit != "" {
		err = k.pressEdit(ctx, edit, stroke)
	} else {
		err = protocol.Run(ctx, k.session, stroke.press...)
	}
	if err != nil {
		_ = release(ctx, k.session, stroke.release...) // the first error says more
		return err
	}
	k.held |= chord.held() | chord.key.modifier
	if !slices.Contains(k.down, chord) {
		k.down = append(k.down, chord)
	}
	return nil
}

// Up releases a chord, even if ctx has ended.
func (k *Keyboard) Up(ctx context.Context, chord Chord) error {
	if chord.key.name == "" {
		return unknownKey("")
	}
	k.held &^= chord.held() | chord.key.modifier
	k.down = slices.DeleteFunc(k.down, func(c Chord) bool { return c.key == chord.key && c.held()&k.held == 0 })
	return release(ctx, k.session, chord.stroke(k.held).release...)
}

// Type enters text with a key down and up for each character. What no key
// sends, such as an emoji, is inserted as by [Keyboard.Insert]. So are line
// breaks and tabs: Type never submits a form or moves the focus.
func (k *Keyboard) Type(ctx context.Context, text string) error {
	strokes := make([]stroke, 0, batch)
	for piece, keyed := range pieces(text) {
		r, _ := utf8.DecodeRuneInString(piece)
		switch chord := character(r); {
		case !keyed:
			strokes = append(strokes, insertion(piece))
		case k.held != 0 && k.editOf(chord) != "":
			if err := play(ctx, k.session, strokes...); err != nil {
				return err
			}
			strokes = strokes[:0]
			if err := k.Press(ctx, chord); err != nil {
				return err
			}
		default:
			held := k.held | chord.held()
			strokes = append(strokes, stroke{
				press:   []protocol.Command{chord.key.down(held)},
				release: []protocol.Command{chord.key.up(held)},
			})
		}
		if len(strokes) == batch {
			if err := play(ctx, k.session, strokes...); err != nil {
				return err
			}
			strokes = strokes[:0]
		}
	}
	return play(ctx, k.session, strokes...)
}

// Insert enters text at once, as an input method does. No key events fire,
// but for a line break on its own, which comes with a key that is not Enter.
func (k *Keyboard) Insert(ctx context.Context, text string) error {
	return play(ctx, k.session, insertion(text))
}

const unidentified = "Unidentified"

// withEdit makes a key event run an editing command.
func withEdit(keyEvent protocol.Command, command string) protocol.Command {
	params, _ := keyEvent.Params.(cdpinput.DispatchKeyEventParams)
	params.Commands = []string{command}
	return protocol.Bind(cdpinput.DispatchKeyEvent, params)
}

func insertion(text string) stroke {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	if text == "\n" {
		// Inserted alone, it would submit a one-line field's form. So it goes as an
		// edit on a key with no name, as from a phone's keyboard.
		nameless := key{name: unidentified}
		return stroke{press: []protocol.Command{withEdit(nameless.down(0), "insertParagraph")}, release: []protocol.Command{nameless.up(0)}}
	}
	return stroke{press: []protocol.Command{protocol.Bind(cdpinput.InsertText, cdpinput.InsertTextParams{Text: text})}}
}

// Split cuts text at the places where typing may pause: never within an emoji or a line break.
func Split(text string) (parts []string) {
	for piece := range pieces(text) {
		parts = append(parts, piece)
	}
	return parts
}

// pieces splits text into single characters that a key sends (true), and the
// runs between them (false).
func pieces(text string) iter.Seq2[string, bool] {
	const joiner = '\u200d'
	return func(yield func(string, bool) bool) {
		start, previous := 0, rune(0)
		for i, r := range text {
			_, size := utf8.DecodeRuneInString(text[i:])
			next, _ := utf8.DecodeRuneInString(text[i+size:])
			joined := previous == joiner || next == joiner || decorates(r) || decorates(next)
			previous = r
			if joined || r > 0xffff || !unicode.IsGraphic(r) {
				continue
			}
			if start < i && !yield(text[start:i], false) || !yield(text[i:i+size], true) {
				return
			}
			start = i + size
		}
		if start < len(text) {
			yield(text[start:], false)
		}
	}
}

// decorates reports whether r makes an emoji of the character before it.
func decorates(r rune) bool {
	const firstSkinTone, lastSkinTone = 0x1f3fb, 0x1f3ff
	return unicode.In(r, unicode.Variation_Selector, unicode.Me) || firstSkinTone <= r && r <= lastSkinTone
}

// stroke returns the chord's events on a keyboard where some modifiers are already held.
func (c Chord) stroke(held Modifiers) stroke {
	var s stroke
	add := func(k key) {
		s.release = append(s.release, k.up(held))
		held |= k.modifier
		s.press = append(s.press, k.down(held))
	}
	for _, k := range modifierKeys {
		if (c.held()&^held&^c.key.modifier)&k.modifier != 0 {
			add(k)
		}
	}
	add(c.key)
	slices.Reverse(s.release)
	return s
}

func (k key) down(held Modifiers) protocol.Command {
	event := k.event(cdpinput.DispatchKeyEventTypeRawKeyDown, held)
	text := k.nameWith(held)
	if text == "Enter" {
		text = "\r"
	}
	if held&^Shift == 0 && utf8.RuneCountInString(text) == 1 {
		event.Type, event.Text = cdpinput.DispatchKeyEventTypeKeyDown, text
	}
	if held&Meta != 0 {
		if command, ok := macCommands[held.String()+"+"+k.name]; ok {
			event.Commands = []string{command}
		}
	}
	return protocol.Bind(cdpinput.DispatchKeyEvent, event)
}

func (k key) up(held Modifiers) protocol.Command {
	return protocol.Bind(cdpinput.DispatchKeyEvent, k.event(cdpinput.DispatchKeyEventTypeKeyUp, held))
}

func (k key) event(kind cdpinput.DispatchKeyEventType, held Modifiers) cdpinput.DispatchKeyEventParams {
	event := cdpinput.DispatchKeyEventParams{Type: kind, Key: k.nameWith(held), Code: k.code, WindowsVirtualKeyCode: int64(k.keyCode), Modifiers: int64(held)}
	switch k.location {
	case leftSide:
		event.Location = int64(leftSide)
	case keypad:
		event.IsKeypad = new(true)
	}
	return event
}

func (k key) nameWith(held Modifiers) string {
	if held&Shift != 0 && k.shifted != "" {
		return k.shifted
	}
	return k.name
}

// Pressed reports whether [Keyboard.Down] has left any key down.
func (k *Keyboard) Pressed() bool { return len(k.down) > 0 }

// Reset releases every key that is down, the last one first, even if ctx has ended.
func (k *Keyboard) Reset(ctx context.Context) (err error) {
	for _, chord := range slices.Backward(slices.Clone(k.down)) {
		released := k.Up(ctx, chord) // also after an error
		err = cmp.Or(err, released)
	}
	return err
}
