package proof

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

const (
	mask = "••••"
	// A secret is looked for in pieces, since a pattern for a long one would not compile.
	pieceRunes = 500
	maxPieces  = 400
)

var (
	secretWords = regexp.MustCompile(`(?i)passw|passphrase|passcode|secret|token(\b|_)|api[-_ ]?key|(\b|_)(pwd?|pass|pin|otp|cvv|cvc)(\b|_)|` +
		`kennwort|wachtwoord|contrase[nñ]a|\bsenha|mot.de.passe|hasło|пароль|密码|密碼|パスワード|비밀번호`)
	// accessWords name the parameters of a URL that let its holder in, and oauthWords those that may.
	accessWords = regexp.MustCompile(`(?i)token|session|sessid|signature|credential|^(sid|sig|auth|jwt)$`)
	oauthWords  = regexp.MustCompile(`(?i)^(key|code|state)$`)
	urlField    = regexp.MustCompile(`[?&#;]([^=?&#;/]+)=([^?&#;]+)`)
	pathSession = regexp.MustCompile(`(?i);\w*sess\w*=[^/;]*`)
)

// isSecret reports whether an argument is known for a password before its field is found.
func (s *Spec) isSecret(key string) bool {
	if p := s.InputSchema.Properties[key]; secretWords.MatchString(key) || p != nil && (p.Format == "password" || p.WriteOnly) {
		return true
	}
	return slices.ContainsFunc(s.Act, func(a Action) bool {
		return (a.Op == "fill" || a.Op == "type") && strings.Contains(a.Value, key) && slices.Contains(keysIn(a.Value), key) && secretWords.MatchString(a.Target.Name)
	})
}

// PlainSecret returns the place, such as act[1].value, where a valid spec plainly holds a password or
// a token, or "" if there is none. It goes by names, so it does not replace reading a spec before sharing it.
func (s *Spec) PlainSecret() (place string) {
	literal := func(text string) bool { return placeholder.ReplaceAllString(text, "") != "" }
	for _, t := range s.templates() {
		if strings.HasSuffix(t.path, ".url") && slices.ContainsFunc(urlField.FindAllStringSubmatch(t.text, -1), func(field []string) bool {
			return (secretWords.MatchString(field[1]) || accessWords.MatchString(field[1])) && literal(field[2])
		}) {
			return t.path
		}
	}
	for i, a := range s.Act {
		if (a.Op == "fill" || a.Op == "type") && secretWords.MatchString(a.Target.Name) && literal(a.Value) {
			return fmt.Sprintf("act[%d].value", i)
		}
	}
	if s.InputSchema == nil {
		return ""
	}
	for _, key := range slices.Sorted(maps.Keys(s.InputSchema.Properties)) {
		p := s.InputSchema.Properties[key]
		if p != nil && (p.Default != nil || p.Examples != nil || p.Const != nil) && p.Type != "boolean" && s.isSecret(key) {
			return join("inputSchema.properties", key)
		}
	}
	return ""
}

// withoutAccess leaves out of an address what would give its reader the user's access.
func withoutAccess(address string) string {
	if site := authority.FindString(address); strings.Contains(site, "@") {
		scheme, _, _ := strings.Cut(site, "//")
		address = scheme + "//" + address[strings.LastIndex(site, "@")+1:]
	}
	address, fragment, _ := strings.Cut(address, "#")
	address, query, _ := strings.Cut(address, "?")
	address = pathSession.ReplaceAllString(address, "")
	harmless := func(parameter string) bool {
		name, _, _ := strings.Cut(parameter, "=")
		return !secretWords.MatchString(name) && !accessWords.MatchString(name) && !oauthWords.MatchString(name)
	}
	if query = strings.Join(only(strings.Split(query, "&"), harmless), "&"); query != "" {
		address += "?" + query
	}
	if fragment != "" && !strings.Contains(fragment, "=") {
		address += "#" + fragment
	}
	return address
}

// secrets are texts that must not leave.
type secrets struct {
	texts  []string
	pieces []*regexp.Regexp
}

func (s *secrets) add(text string) {
	if text = strings.TrimSpace(text); text == "" || slices.Contains(s.texts, text) {
		return
	}
	s.texts = append(s.texts, text)
	// Line by line, since a page or a message may spell a line break in another way.
	for line := range strings.Lines(text) {
		runes := []rune(strings.TrimSpace(line))
		even := len(runes)/(len(runes)/pieceRunes+1) + 1 // so that no piece is short enough to match by chance
		for part := range slices.Chunk(runes, even) {
			if !s.full() {
				s.pieces = append(s.pieces, regexp.MustCompile("(?i)"+spellings(string(part))))
			}
		}
	}
}

// full reports that some of a secret may have found no room.
func (s *secrets) full() bool { return len(s.pieces) > maxPieces }

// hide finds all the pieces before it masks any, since they may overlap.
func (s *secrets) hide(text string) string {
	var spans [][]int
	for _, piece := range s.pieces {
		spans = append(spans, piece.FindAllStringIndex(text, -1)...)
	}
	slices.SortFunc(spans, slices.Compare)
	var out strings.Builder
	end := 0
	for _, span := range spans {
		if span[0] > end || end == 0 {
			out.WriteString(text[end:span[0]] + mask)
		}
		end = max(end, span[1])
	}
	return out.String() + text[end:]
}

func (s *secrets) in(text string) bool { return s.hide(text) != text }
