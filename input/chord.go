package input

import (
	"runtime"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/nearest"
)

// Modifiers is a set of modifier keys.
type Modifiers int

// The modifiers, with the DevTools protocol's values.
const (
	Alt Modifiers = 1 << iota
	Control
	Meta
	Shift
)

// ParseModifiers reads names such as "Shift", "ctrl" and "Cmd". "ControlOrMeta"
// is Meta if this program runs on macOS, and Control elsewhere.
func ParseModifiers(names []string) (Modifiers, error) {
	var set Modifiers
	for _, name := range names {
		chord, _ := lookUp(strings.TrimSpace(name))
		if chord.key.modifier == 0 {
			return 0, fault.BadRequest.Errorf("unknown modifier %.40q: did you mean %q? The modifiers are Control, Alt, Shift, Meta and ControlOrMeta",
				name, nearest.Word(name, []string{"Control", "Alt", "Shift", "Meta", "ControlOrMeta"}))
		}
		set |= chord.key.modifier
	}
	return set, nil
}

// String returns the names joined by "+".
func (m Modifiers) String() string {
	var names []string
	for _, k := range modifierKeys {
		if m&k.modifier != 0 {
			names = append(names, k.name)
		}
	}
	return strings.Join(names, "+")
}

func shortcutKey() string {
	if runtime.GOOS == "darwin" {
		return "Meta"
	}
	return "Control"
}

// Chord is a key with the modifiers that are held for it. Make one with [ParseChord].
type Chord struct {
	Modifiers Modifiers

	key   key
	upper bool // named by its shifted character, such as "A" or "?"
}

// ParseChord reads a key after any modifiers: "Enter", "Control+a", "Shift++".
// A key is one character, a KeyboardEvent key or code in any letter case, or a
// common alias such as "Esc". "A" is Shift+a, but "Control+A" is Control+a, as
// on a menu.
func ParseChord(text string) (Chord, error) {
	if trimmed := strings.TrimSpace(text); trimmed != "" && (trimmed == "+" || !strings.HasSuffix(trimmed, "+")) {
		text = trimmed // but in "Shift+ " the space is the key
	}
	// The last character belongs to the key, even if it is a plus sign.
	split := strings.LastIndex(text[:max(len(text)-1, 0)], "+")
	name := text[split+1:]
	if trimmed := strings.TrimSpace(name); trimmed != "" {
		name = trimmed
	}
	chord, ok := lookUp(name)
	if !ok {
		return Chord{}, unknownKey(name)
	}
	if split < 0 {
		return chord, nil
	}
	var err error
	if chord.Modifiers, err = ParseModifiers(strings.SplitN(text[:split], "+", 2*len(modifierKeys))); err != nil {
		return Chord{}, err
	}
	return chord, nil
}

// String returns the chord as [ParseChord] reads it.
func (c Chord) String() string {
	name := c.key.name
	switch {
	case c.upper:
		name = c.key.shifted
	case c.key.location == keypad || name == " ":
		name = c.key.code
	}
	if c.Modifiers == 0 {
		return name
	}
	return c.Modifiers.String() + "+" + name
}

// held returns the modifiers that a person would hold for the chord.
func (c Chord) held() Modifiers {
	shortcut := c.Modifiers&^Shift != 0 && strings.HasPrefix(c.key.code, "Key")
	if c.upper && !shortcut {
		return c.Modifiers | Shift
	}
	return c.Modifiers
}

func lookUp(name string) (Chord, bool) {
	if alias, ok := aliases[strings.ToLower(name)]; ok {
		name = alias
	}
	if r, size := utf8.DecodeRuneInString(name); size > 0 && size == len(name) {
		return character(r), utf8.ValidString(name) && !unicode.IsControl(r)
	}
	for _, k := range layout {
		if strings.EqualFold(name, k.name) || strings.EqualFold(name, k.code) {
			return Chord{key: k}, true
		}
	}
	return Chord{}, false
}

// character returns the chord that types r. Off the US layout its key has no code.
func character(r rune) Chord {
	name := string(r)
	for _, k := range layout {
		if name == k.name || name == k.shifted {
			return Chord{key: k, upper: name == k.shifted}
		}
	}
	return Chord{key: key{name: name}}
}

func unknownKey(name string) error {
	const forms = `A key is one character or a name, after any modifiers: "Enter", "Control+a". To enter text, use type`
	if name == "" {
		return fault.BadRequest.Errorf("no key was given. %s", forms)
	}
	known := make([]string, len(layout))
	for i, k := range layout {
		known[i] = k.code
		if k.modifier != 0 {
			known[i] = k.name
		}
	}
	return fault.BadRequest.Errorf("unknown key %.40q: did you mean %q? %s", name, nearest.Word(name, known), forms)
}
