package nearest

import (
	"slices"
	"strings"
)

// synonyms are what other tools call a command or an argument, and then what it may be here, the likeliest first.
var synonyms = [][2]string{
	{"goto go go_to visit load", "navigate"},
	{"new_tab new_page new", "open"},
	{"press press_key keypress keys send_keys", "key"},
	{"evaluate execute exec run_js script", "eval js"},
	{"code expression function javascript", "js eval"},
	{"select_option choose pick", "select"},
	{"set set_value input enter", "fill text"},
	{"read content", "text"},
	{"outline tree accessibility observe", "snapshot"},
	{"double_click", "dblclick"},
	{"sleep wait_for", "wait"},
	{"capture shot picture", "screenshot"},
	{"list list_tabs pages", "tabs"},
	{"value values", "text value checked"},
	{"text option label", "q value name"},
	{"query search", "q find sel"},
	{"x y point position coordinates", "at by"},
	{"element target id uid node", "ref within"},
	{"ref", "within"},
	{"css locator xpath", "sel"},
	{"path paths file filename", "files save"},
	{"href link address", "url"},
	{"count repeat", "times clicks limit max"},
	{"limit", "max"},
	{"index", "nth"},
}

// Meant returns the known word that word is another name for, or else a [Slip] of, or else "".
func Meant(word string, known []string) string {
	lower := strings.ToLower(word)
	for _, pair := range synonyms {
		if !slices.Contains(strings.Fields(pair[0]), lower) {
			continue
		}
		for candidate := range strings.FieldsSeq(pair[1]) {
			if slices.Contains(known, candidate) {
				return candidate
			}
		}
	}
	return Slip(word, known)
}
