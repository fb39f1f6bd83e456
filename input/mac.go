package input

// macAnywhere and macInText give macOS's chords for the edits that other systems make with Control.
// Blink binds none of these Control chords there (editing_behavior.cc), and editors give some another meaning.
var (
	macAnywhere = map[string]string{
		"Control+a": "Meta+a", "Control+c": "Meta+c", "Control+x": "Meta+x",
		"Control+v": "Meta+v", "Control+Shift+v": "Shift+Meta+v",
		"Control+z": "Meta+z", "Control+Shift+z": "Shift+Meta+z", "Control+y": "Shift+Meta+z",
	}
	macInText = map[string]string{
		"Control+b": "Meta+b", "Control+i": "Meta+i",
		"Control+Backspace": "Alt+Backspace", "Control+Delete": "Alt+Delete",
		"Control+ArrowLeft": "Alt+ArrowLeft", "Control+Shift+ArrowLeft": "Alt+Shift+ArrowLeft",
		"Control+ArrowRight": "Alt+ArrowRight", "Control+Shift+ArrowRight": "Alt+Shift+ArrowRight",
		"Control+Home": "Meta+ArrowUp", "Control+Shift+Home": "Shift+Meta+ArrowUp",
		"Control+End": "Meta+ArrowDown", "Control+Shift+End": "Shift+Meta+ArrowDown",
	}
)

// OnMac returns the chord that makes on macOS the edit that c makes on other systems, such as
// Meta+a for Control+a, or else c. Chords that move a caret or format text change only if
// inText is set, since a grid or a list takes them as they are on every system.
func (c Chord) OnMac(inText bool) Chord {
	name := c.held().String() + "+" + c.key.name
	text, found := macAnywhere[name]
	if !found && inText {
		text, found = macInText[name]
	}
	if !found {
		return c
	}
	chord, _ := ParseChord(text) // the tables' own
	return chord
}
