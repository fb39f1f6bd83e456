package outline

import (
	"regexp"
	"strconv"
	"strings"
)

// rank orders changes when there are too many to list: the lowest are kept.
type rank byte

const (
	unranked  rank = iota
	rankAlert      // alerts, status lines and errors
	rankDialog
	rankChanged
	rankAdded
	rankMoved
	rankRemoved
	rankRedrawn
	rankChrome // menus and toolbars
	rankGutter // line numbers
)

func (r rank) or(other rank) rank {
	if r == unranked {
		return other
	}
	return r
}

// isNotice reports whether the rank is of a line by which a page tells its user something.
func (r rank) isNotice() bool { return r == rankAlert || r == rankDialog }

var rowRoles = map[string]bool{"row": true, "listitem": true, "article": true}

// roleRanks hold for a line and all that is beneath it.
var roleRanks = map[string]rank{
	"alert": rankAlert, "status": rankAlert, "dialog": rankDialog, "alertdialog": rankDialog,
	"menu": rankChrome, "menubar": rankChrome, "menuitem": rankChrome, "menuitemcheckbox": rankChrome, "menuitemradio": rankChrome,
	"toolbar": rankChrome, "navigation": rankChrome, "banner": rankChrome, "contentinfo": rankChrome,
	"separator": rankChrome, "scrollbar": rankChrome,
}

// errorText is how an error with no role tends to begin. A wrong guess changes only what is listed first.
var errorText = regexp.MustCompile(`(?i)^\W*(\w+ )?(\w*error|failed|invalid|warning|could not|cannot|unable to)\b`)

// rankLines ranks the lines that matter more or less than a page's data, whatever has happened to them.
func rankLines(lines []line) []rank {
	ranks := make([]rank, len(lines))
	var inherited []rank // by depth
	for i, l := range lines {
		for len(inherited) <= l.depth {
			inherited = append(inherited, unranked)
		}
		own := roleRanks[l.role()]
		if l.flags&modal != 0 {
			own = rankDialog
		}
		if ranks[i] = own.or(inherited[l.depth]); inherited[l.depth] == rankAlert {
			ranks[i] = rankAlert
		}
		inherited = append(inherited[:l.depth+1], ranks[i])
	}
	rankLineNumbers(lines, ranks)
	return ranks
}

// isError reports whether a line is a field that is refused, or reads as an error message.
func (l line) isError() bool {
	name, states := l.name()
	return strings.Contains(states, " invalid") || l.role() == "text" && errorText.MatchString(name[:min(len(name), 60)])
}

// outcomeText is how a page tends to say what came of a form, where it gives that no role.
var outcomeText = regexp.MustCompile(`(?i)^successfully |\b\w+ed successfully\W*$|\b(has|have) been (saved|added|created|updated|deleted|sent)\W*$|^please (correct|fix) |\bfield is required\W*$`)

// rankOutcomes ranks as alerts the short sentences that say what came of a form.
func rankOutcomes(lines []line, ranks []rank) {
	const longest, mostParts = 160, 3
	for i, l := range lines {
		name, _ := l.name()
		prose := (l.role() == "text" || l.role() == "listitem") && len(name) <= longest
		if !prose || !outcomeText.MatchString(name) {
			continue
		}
		ranks[i] = rankAlert
		// A link in the sentence splits it into lines.
		for k := i; k > 0 && k > i-mostParts+1 && lines[k].flags&joined != 0; k-- {
			ranks[k-1] = rankAlert
		}
	}
}

// rankLineNumbers finds the runs of lines that only count up by one.
func rankLineNumbers(lines []line, ranks []rank) {
	const shortest = 4
	run, last := 0, 0
	for i, l := range lines {
		name, states := l.name()
		if name == "" || len(name) > 7 || name[0] < '0' || name[0] > '9' || strings.Contains(states, `"`) {
			run = 0
			continue
		}
		n, _ := strconv.Atoi(name)
		if run++; n != last+1 {
			run = 1
		}
		last = n
		for k := 0; run >= shortest && k < shortest; k++ {
			ranks[i-k] = rankGutter
		}
	}
}
