// Package nearest finds the word that someone probably meant.
package nearest

import "strings"

// longest bounds the work for a word that is no slip of the hand.
const longest = 64

// Word returns the known word that the fewest edits make of word, letter case
// aside. A word that contains the other counts as close, and the first wins a
// tie. It returns "" only if known is empty.
func Word(word string, known []string) string {
	typed := []rune(strings.ToLower(word[:min(len(word), longest)]))
	best, least := "", -1
	for _, candidate := range known {
		lower := strings.ToLower(candidate)
		cost := 2 * edits(typed, []rune(lower))
		if contains(lower, string(typed)) || contains(string(typed), lower) {
			cost = min(cost, 3) // between one edit and two
		}
		if least < 0 || cost < least {
			best, least = candidate, cost
		}
	}
	return best
}

// Slip is [Word] if that is close enough to be what was meant, and otherwise "".
func Slip(word string, known []string) string {
	typed, best := strings.ToLower(word[:min(len(word), longest)]), Word(word, known)
	if lower := strings.ToLower(best); contains(lower, typed) || contains(typed, lower) || 2*edits([]rune(typed), []rune(lower)) <= len(typed) {
		return best
	}
	return ""
}

func contains(whole, part string) bool {
	return len(part) >= 3 && strings.Contains(whole, part)
}

// edits counts insertions, deletions, replacements and swaps of neighbours.
func edits(a, b []rune) int {
	older, last, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		older, last, row = last, row, older
		row[0] = i + 1
		for j := range b {
			replace := last[j]
			if a[i] != b[j] {
				replace++
			}
			row[j+1] = min(replace, last[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
