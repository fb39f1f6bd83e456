package secret

import (
	"net/url"
	"regexp"
	"strings"
)

var (
	userInfo = regexp.MustCompile(`^([a-zA-Z][a-zA-Z0-9+.-]*://)[^/?#]*@`)
	// In prose a user's name alone stays, as in ssh://git@example.com.
	password = regexp.MustCompile(`://([^\s/?#@:"'<>]*:[^\s/?#"'<>]+)@`)

	// Each has the groups: a field's name, and its value. They go by the text
	// alone, since pages send JSON and forms under any content type.
	formField      = regexp.MustCompile(`(?:^|[?&#])([^\s"=&?#]+)=([^&#\r\n]+)`)
	jsonField      = regexp.MustCompile(`"((?:[^"\\]|\\.)*)"(?:\s*:\s*("(?:[^"\\]|\\.)*"?|-?[0-9][0-9.eE+-]*|\[(?:\s*"(?:[^"\\]|\\.)*"\s*,?)+\]))?`)
	multipartField = regexp.MustCompile(`(?s)[; ]name="([^"]*)"\r\n(?:[^\r\n]+\r\n)*?\r\n(.*?)\r\n--`)

	tags      = []*regexp.Regexp{regexp.MustCompile(`<input\s(?:"[^"]*"|'[^']*'|[^<>"'])*`), regexp.MustCompile(`<meta\s(?:"[^"]*"|'[^']*'|[^<>"'])*`)}
	attribute = regexp.MustCompile(`([\w:-]+)\s*=\s*(?:\\?"([^"]*?)\\?"|'([^']*)'|([^\s"'\\]+))`) // also within JSON
	secretUse = regexp.MustCompile(`(?i)password|cc-number|cc-csc|one-time-code`)
)

// URL masks an address's user and password, and the secrets in its query and fragment.
func URL(address string) string {
	if strings.Contains(address, "@") {
		address = userInfo.ReplaceAllString(address, "${1}"+Stars+"@")
	}
	if i := strings.IndexAny(address, "?#"); i >= 0 {
		address = address[:i] + maskFields(address[i:], formField, Stars)
	}
	return byName(address, nil)
}

// Header masks the value of a header, whose name is in lower case.
func Header(name, value string) string {
	switch {
	case headerName.MatchString(name) && !pagingName.MatchString(name):
		return Stars
	case name == "referer" || name == "location" || name == ":path":
		return URL(value)
	}
	return value
}

// Body masks the secret fields of a request's or a response's body, and leaves the rest as it was sent.
func Body(text string) string {
	start := strings.TrimSpace(text)
	if strings.HasPrefix(start, "<") {
		return byName(text, nil)
	}
	text = maskFields(text, jsonField, `"`+Stars+`"`)
	if strings.IndexAny(start, "{[") != 0 {
		text = maskFields(maskFields(text, multipartField, Stars), formField, Stars)
	}
	return byName(text, nil)
}

// Content is [Body] for data, and for code, which that would break, only what [Mask.Text] knows by name.
func Content(mediaType, text string) string {
	if containsAny(mediaType, []string{"script", "style", "css", "html"}) {
		return byName(text, nil)
	}
	return Body(text)
}

func maskFields(text string, field *regexp.Regexp, replacement string) string {
	var found []span
	for _, match := range field.FindAllStringSubmatchIndex(text, -1) {
		if match[4] >= 0 && isSecret(unescaped(text[match[2]:match[3]]), strings.Trim(text[match[4]:match[5]], `"`)) {
			found = append(found, span{match[4], match[5]})
		}
	}
	return replace(text, found, replacement)
}

func unescaped(text string) string {
	if plain, err := url.QueryUnescape(text); err == nil {
		return plain
	}
	return text
}

// byName masks what any text gives away by a name: a URL's parameters, a quoted
// credential in code or JSON, and fields in markup. A parameter whose value is in weak goes too.
func byName(text string, weak map[string]bool) string {
	var found []span
	if strings.Contains(text, "@") {
		for _, match := range password.FindAllStringSubmatchIndex(text, -1) {
			found = append(found, span{match[2], match[3]})
		}
	}
	// Regular expressions are too slow for this on megabytes.
	for at := 0; ; {
		i := strings.IndexAny(text[at:], "=:%")
		if i < 0 {
			break
		}
		at += i
		value, ok := parameterAt(text, at, weak)
		if !ok {
			value, ok = quotedAt(text, at)
		}
		if at++; ok {
			found, at = append(found, value), value.end
		}
	}
	return inTags(replace(text, found, Stars))
}

// nameBefore returns where the name that ends at end begins.
func nameBefore(text string, end int, marks string) int {
	start := end
	for start > 0 && end-start <= maxName && (isWordByte(text[start-1]) || strings.IndexByte(marks, text[start-1]) >= 0) {
		start--
	}
	return start
}

func isWordByte(b byte) bool { return b < 0x80 && isAlphanumeric(rune(b)) }

// parameterAt reads ?name=value around an equals sign, also in a URL that is encoded within another.
func parameterAt(text string, at int, weak map[string]bool) (value span, secret bool) {
	nested := strings.HasPrefix(text[at:], "%3D") || strings.HasPrefix(text[at:], "%3d")
	if text[at] != '=' && !nested {
		return value, false
	}
	start := nameBefore(text, at, "_-.[]%$")
	name := text[start:at]
	if value.start = at + 1; nested {
		name = unescaped(name)
		i := strings.LastIndexAny(name, "?&#")
		if name, value.start = name[i+1:], at+3; i < 0 {
			return value, false
		}
	} else if start > 0 && text[start-1] == '\\' && strings.HasPrefix(name, "u0026") {
		name = name[len("u0026"):]
	} else if start == 0 || strings.IndexByte("?&#;", text[start-1]) < 0 {
		return value, false
	}
	name = unescaped(name)
	// Most names need no look at the value.
	if len(weak) == 0 && !containsAny(strings.ToLower(name), hints) {
		return value, false
	}
	const longest = 8 << 10
	rest := text[value.start:min(len(text), value.start+longest)]
	if end := strings.IndexAny(rest, "&#?;\"'<>\\`(){} \t\r\n"); end >= 0 {
		rest = rest[:end]
	}
	if nested {
		rest, _, _ = strings.Cut(rest, "%26")
	}
	rest, _, _ = strings.Cut(rest, "…")
	value.end = value.start + len(rest)
	switch {
	case name == "code": // of an OAuth sign-in, not of a country or a coupon
		return value, len(rest) >= 16 && strings.Contains(text[max(0, start-300):min(len(text), value.end+300)], "state")
	case weak[unescaped(rest)] && !dataName.MatchString(words(name)):
		return value, true
	}
	// After a semicolon it is more often code than a URL.
	inCode := !nested && text[start-1] == ';' && !strings.HasSuffix(text[:start], "&amp;") && !strings.HasSuffix(text[:start], "&#38;")
	return value, isSecret(name, rest) && (!inCode || looksGenerated(rest))
}

// quotedAt reads name: "value" or name = 'value' around a colon or an equals sign.
func quotedAt(text string, at int) (value span, secret bool) {
	after := strings.TrimLeft(text[at+1:min(len(text), at+6)], ` \`)
	if text[at] == '%' || after == "" || after[0] != '"' && after[0] != '\'' {
		return value, false
	}
	from := max(0, at-5)
	end := from + len(strings.TrimRight(text[from:at], ` "'\`))
	name := text[nameBefore(text, end, "_-"):end]
	value.start = min(len(text), at+6) - len(after) + 1
	length := strings.IndexAny(text[value.start:], "\"'\\ \n")
	if length < 0 {
		length = len(text) - value.start
	}
	value.end = value.start + length
	quoted := text[value.start:value.end]
	return value, looksGenerated(quoted) && isSecret(name, quoted)
}

// inTags masks the values of secret inputs, and of meta tags such as csrf-token.
func inTags(text string) string {
	for _, tag := range tags {
		if prefix, _ := tag.LiteralPrefix(); strings.Contains(text, prefix) {
			text = tag.ReplaceAllStringFunc(text, maskTag)
		}
	}
	return text
}

func maskTag(tag string) string {
	attributes, at := map[string]string{}, span{}
	for _, match := range attribute.FindAllStringSubmatchIndex(tag, -1) {
		name := strings.ToLower(tag[match[2]:match[3]])
		value := span{max(match[4], match[6], match[8]), max(match[5], match[7], match[9])}
		if attributes[name] = tag[value.start:value.end]; name == "value" || name == "content" {
			at = value
		}
	}
	kind, value := strings.ToLower(attributes["type"]), tag[at.start:at.end]
	if value == "" || value == Dots || containsAny(kind, []string{"submit", "button", "reset", "checkbox", "radio"}) {
		return tag
	}
	if attributes["role"] == "combobox" { // which says new-password only to keep the browser's suggestions away
		delete(attributes, "autocomplete")
	}
	if secretUse.MatchString(kind+" "+attributes["autocomplete"]) || isSecret(attributes["name"], value) || isSecret(attributes["id"], value) {
		return replace(tag, []span{at}, Stars)
	}
	return tag
}
