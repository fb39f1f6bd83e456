package input

import (
	"fmt"
	"strings"
)

// A key is a physical key on the US layout, or a character that is not on it.
type key struct {
	name     string // KeyboardEvent.key
	shifted  string // the name with Shift held, if that differs
	code     string
	keyCode  int
	location int
	modifier Modifiers // what holding it sets
}

// Values of KeyboardEvent.location.
const (
	leftSide = 1
	keypad   = 3
)

// modifierKeys are in the order in which a chord presses them.
var modifierKeys = []key{
	{name: "Control", code: "ControlLeft", keyCode: 17, location: leftSide, modifier: Control},
	{name: "Alt", code: "AltLeft", keyCode: 18, location: leftSide, modifier: Alt},
	{name: "Shift", code: "ShiftLeft", keyCode: 16, location: leftSide, modifier: Shift},
	{name: "Meta", code: "MetaLeft", keyCode: 91, location: leftSide, modifier: Meta},
}

// layout lists every key. Where two have one name, the first is meant.
var layout = func() []key {
	var keys []key
	for _, k := range []struct {
		name    string
		keyCode int
	}{
		{"Enter", 13}, {"Tab", 9}, {"Escape", 27}, {"Backspace", 8}, {"Delete", 46}, {"Insert", 45},
		{"ArrowLeft", 37}, {"ArrowUp", 38}, {"ArrowRight", 39}, {"ArrowDown", 40},
		{"PageUp", 33}, {"PageDown", 34}, {"End", 35}, {"Home", 36},
		{"CapsLock", 20}, {"NumLock", 144}, {"ScrollLock", 145}, {"Pause", 19}, {"PrintScreen", 44}, {"ContextMenu", 93},
		{"AudioVolumeMute", 173}, {"AudioVolumeDown", 174}, {"AudioVolumeUp", 175},
		{"MediaTrackNext", 176}, {"MediaTrackPrevious", 177}, {"MediaStop", 178}, {"MediaPlayPause", 179},
	} {
		keys = append(keys, key{name: k.name, code: k.name, keyCode: k.keyCode})
	}
	keys = append(keys, modifierKeys...)
	for i := range 24 {
		name := fmt.Sprint("F", i+1)
		keys = append(keys, key{name: name, code: name, keyCode: 112 + i})
	}
	for letter := 'A'; letter <= 'Z'; letter++ {
		upper := string(letter)
		keys = append(keys, key{name: strings.ToLower(upper), shifted: upper, code: "Key" + upper, keyCode: int(letter)})
	}
	for i, symbol := range ")!@#$%^&*(" {
		digit := fmt.Sprint(i)
		keys = append(keys,
			key{name: digit, shifted: string(symbol), code: "Digit" + digit, keyCode: 48 + i},
			key{name: digit, code: "Numpad" + digit, keyCode: 96 + i, location: keypad})
	}
	return append(keys,
		key{name: " ", code: "Space", keyCode: 32},
		key{name: ";", shifted: ":", code: "Semicolon", keyCode: 186},
		key{name: "=", shifted: "+", code: "Equal", keyCode: 187},
		key{name: ",", shifted: "<", code: "Comma", keyCode: 188},
		key{name: "-", shifted: "_", code: "Minus", keyCode: 189},
		key{name: ".", shifted: ">", code: "Period", keyCode: 190},
		key{name: "/", shifted: "?", code: "Slash", keyCode: 191},
		key{name: "`", shifted: "~", code: "Backquote", keyCode: 192},
		key{name: "[", shifted: "{", code: "BracketLeft", keyCode: 219},
		key{name: `\`, shifted: "|", code: "Backslash", keyCode: 220},
		key{name: "]", shifted: "}", code: "BracketRight", keyCode: 221},
		key{name: "'", shifted: `"`, code: "Quote", keyCode: 222},
		key{name: "Enter", code: "NumpadEnter", keyCode: 13, location: keypad},
		key{name: "*", code: "NumpadMultiply", keyCode: 106, location: keypad},
		key{name: "+", code: "NumpadAdd", keyCode: 107, location: keypad},
		key{name: "-", code: "NumpadSubtract", keyCode: 109, location: keypad},
		key{name: ".", code: "NumpadDecimal", keyCode: 110, location: keypad},
		key{name: "/", code: "NumpadDivide", keyCode: 111, location: keypad},
	)
}()

// aliases maps other names in common use, in lower case, to the layout's.
var aliases = map[string]string{
	"ctrl": "Control", "ctl": "Control", "option": "Alt", "opt": "Alt",
	"cmd": "Meta", "command": "Meta", "super": "Meta", "win": "Meta", "windows": "Meta",
	"controlormeta": shortcutKey(), "cmdorctrl": shortcutKey(), "mod": shortcutKey(),
	"return": "Enter", "\n": "Enter", "\r": "Enter", "\t": "Tab", "esc": "Escape", "del": "Delete", "ins": "Insert",
	"left": "ArrowLeft", "up": "ArrowUp", "right": "ArrowRight", "down": "ArrowDown",
	"pgup": "PageUp", "pgdn": "PageDown", "page_up": "PageUp", "page_down": "PageDown",
	"spacebar": "Space", "plus": "+", "menu": "ContextMenu",
}

// macCommands are the edits that macOS makes outside the page, from its menus
// and key bindings, so that a key event has to name them.
var macCommands = map[string]string{
	"Meta+a": "selectAll", "Meta+c": "copy", "Meta+x": "cut", "Meta+v": "paste",
	"Meta+z": "undo", "Shift+Meta+z": "redo",
	"Meta+Backspace":        "deleteToBeginningOfLine",
	"Meta+ArrowLeft":        "moveToLeftEndOfLine",
	"Meta+ArrowRight":       "moveToRightEndOfLine",
	"Meta+ArrowUp":          "moveToBeginningOfDocument",
	"Meta+ArrowDown":        "moveToEndOfDocument",
	"Shift+Meta+ArrowLeft":  "moveToLeftEndOfLineAndModifySelection",
	"Shift+Meta+ArrowRight": "moveToRightEndOfLineAndModifySelection",
	"Shift+Meta+ArrowUp":    "moveToBeginningOfDocumentAndModifySelection",
	"Shift+Meta+ArrowDown":  "moveToEndOfDocumentAndModifySelection",
}
