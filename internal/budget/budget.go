// Package budget cuts text to a size, and says what it left out.
package budget

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/espai/espai/internal/fault"
)

const (
	// Default is the size of a reply to an agent, in bytes, unless it asks for another.
	Default = 16_000
	// Least is the smallest budget that has room for some text and for the note on the rest.
	Least = 200

	noteRoom = 80
	// listRoom is what a list needs beside its items, for its counts and its note.
	listRoom = 640
)

// Resolve returns the budget that an option stands for: 0 or less is no limit.
func Resolve(option int) int {
	if option <= 0 {
		return 1 << 30
	}
	return max(option, Least)
}

// Cut returns the part of text that starts at byte from and fits the budget that
// option stands for. If there is more, a last line says how much and how to get it.
func Cut(text string, from, option int) (string, error) {
	if from < 0 || from > len(text) {
		return "", fault.BadRequest.Errorf("from=%d is outside the text, which has %d bytes; read again from 0", from, len(text))
	}
	from = runeStart(text, from)
	limit := Resolve(option)
	if len(text)-from <= limit {
		return text[from:], nil
	}
	end := runeStart(text, from+limit-noteRoom)
	// End at a line or a word, if one ends near the limit.
	for _, edge := range []byte{'\n', ' '} {
		if i := strings.LastIndexByte(text[from:end], edge); i > (end-from)*9/10 {
			end = from + i + 1
			break
		}
	}
	return fmt.Sprintf("%s\n… %d more bytes: from=%d reads on, max=0 gives all\n", text[from:end], len(text)-end, end), nil
}

// ForItems returns how much of the budget that option stands for a list's items may take.
func ForItems(option int) int { return Resolve(option) - min(listRoom, Resolve(option)/2) }

// Clip cuts text to at most size bytes, and marks the cut with an ellipsis.
func Clip(text string, size int) string {
	if len(text) <= size {
		return text
	}
	return text[:runeStart(text, size-len("…"))] + "…"
}

// Head returns at most size bytes of text, in whole characters.
func Head(text string, size int) string {
	return text[:runeStart(text, min(size, len(text)))]
}

// Shorten cuts text to about size bytes, and says by how much.
func Shorten(text string, size int) string {
	const slack = 24 // room for the mark, so that nothing is cut twice
	if len(text) <= size+slack {
		return text
	}
	head := Head(text, size)
	return fmt.Sprintf("%s…(+%d bytes)", head, len(text)-len(head))
}

func runeStart(text string, i int) int {
	for i > 0 && i < len(text) && !utf8.RuneStart(text[i]) {
		i--
	}
	return i
}
