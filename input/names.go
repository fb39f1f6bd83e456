package input

import (
	"unicode/utf8"

	cdpinput "github.com/chromedp/cdproto/input"
)

// KeyName returns the KeyboardEvent.key that a page sees for the chord's own key.
func (k *Keyboard) KeyName(chord Chord) string { return chord.key.nameWith(k.held | chord.held()) }

// KeyNames returns, for each part that [Split] makes of text, the KeyboardEvent.key
// that [Keyboard.Type] sends for it, or "" if it is inserted with no key.
func (k *Keyboard) KeyNames(text string) (names []string) {
	for piece, keyed := range pieces(text) {
		var name string
		if keyed {
			r, _ := utf8.DecodeRuneInString(piece)
			name = k.KeyName(character(r))
		} else if _, byKey := insertion(piece).press[0].Params.(cdpinput.DispatchKeyEventParams); byKey {
			name = unidentified
		}
		names = append(names, name)
	}
	return names
}
