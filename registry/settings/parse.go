package settings

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/espai/espai/internal/nearest"
)

const mostMistakes = 20

// Parse reads a file's content, and then variables in the form of [os.Environ].
func Parse(content []byte, environ []string) *Settings {
	s := &Settings{Found: content != nil}
	s.Mistakes = fill(&s.values, content, environ)
	return s
}

type parser struct {
	keys     []key
	meta     toml.MetaData
	mistakes []Mistake
}

// fill sets the fields of the struct that layout points to.
func fill(layout any, content []byte, environ []string) []Mistake {
	p := &parser{keys: keysOf(reflect.ValueOf(layout).Elem(), "")}
	// Windows editors and shells write UTF-16. What cannot be decoded becomes U+FFFD.
	content, _, _ = transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), content)
	var top map[string]toml.Primitive
	var err error
	if p.meta, err = toml.Decode(string(content), &top); err != nil {
		p.mistakes = []Mistake{syntaxMistake(string(content), err)}
	} else {
		p.readTable(top, "")
	}
	slices.SortStableFunc(p.mistakes, func(a, b Mistake) int { return cmp.Compare(a.Line, b.Line) })
	p.readEnvironment(environ)
	return p.mistakes
}

func (p *parser) readTable(table map[string]toml.Primitive, prefix string) {
	for _, name := range slices.Sorted(maps.Keys(table)) {
		if len(p.mistakes) >= mostMistakes {
			p.mistakes[0].section = "" // what is not read may be anyone's
			return
		}
		entry := table[name]
		var value any
		_ = p.meta.PrimitiveDecode(entry, &value) // anything fits
		_, isTable := value.(map[string]any)
		i := slices.IndexFunc(p.keys, func(k key) bool { return k.path == prefix+name })
		switch {
		case i < 0 || strings.Contains(name, "."):
			p.add(entry, "", p.unknown(prefix, name, isTable))
		case p.keys[i].isNamed() && isTable:
			p.readSecrets(p.keys[i], p.table(entry))
		case p.keys[i].isTable() && isTable:
			p.readTable(p.table(entry), prefix+name+".")
		case p.keys[i].isTable():
			p.add(entry, "", fmt.Sprintf("%s must be a section, written [%[1]s]", p.keys[i].path))
		default:
			if err := p.keys[i].set(value); err != nil {
				p.add(entry, sectionOf(prefix), p.keys[i].path+" "+err.Error())
			}
		}
	}
}

var secretName = regexp.MustCompile(`^[\w-]{1,64}$`)

// readSecrets reads each [secrets.NAME] as if it were the only section.
func (p *parser) readSecrets(into key, tables map[string]toml.Primitive) {
	all, secrets := p.keys, map[string]NamedSecret{}
	defer func() { p.keys = all }()
	for _, name := range slices.Sorted(maps.Keys(tables)) {
		entry, path, before := tables[name], into.path+"."+name, len(p.mistakes)
		if before >= mostMistakes {
			p.mistakes[0].section = ""
			return
		} else if len(p.table(entry)) == 0 || !secretName.MatchString(name) {
			p.add(entry, "", "a secret is a section [secrets.NAME] with sites, whose name has only letters, digits, - and _")
			continue
		}
		var s NamedSecret
		p.keys = keysOf(reflect.ValueOf(&s).Elem(), path+".")
		p.readTable(p.table(entry), path+".")
		if len(p.mistakes) == before && (len(s.Sites) == 0 || (s.Value == "") == (len(s.Command) == 0)) {
			p.add(entry, into.path, "["+path+"] needs sites, and either value or command")
		}
		secrets[name] = s
	}
	into.value.Set(reflect.ValueOf(secrets))
}

func (p *parser) table(entry toml.Primitive) (table map[string]toml.Primitive) {
	_ = p.meta.PrimitiveDecode(entry, &table) // nil for what is no table
	return table
}

// unknown names the nearest key but not the one that was written, which may be a secret in the wrong place.
func (p *parser) unknown(prefix, name string, isTable bool) string {
	var names []string
	paths := map[string]string{}
	for _, beside := range []bool{true, false} { // the first wins a tie
		for _, k := range p.keys {
			last := k.path[strings.LastIndexByte(k.path, '.')+1:]
			if k.isTable() == isTable && (k.path == prefix+last) == beside && paths[last] == "" {
				names, paths[last] = append(names, last), k.path
			}
		}
	}
	best := nearest.Word(name, names)
	if len(names) == 0 {
		return "unknown section"
	} else if isTable {
		return fmt.Sprintf("unknown section; the nearest is [%s]", paths[best])
	}
	return fmt.Sprintf("unknown key; the nearest is %s, under [%s]", best, strings.TrimSuffix(paths[best], "."+best))
}

func (p *parser) add(entry toml.Primitive, section, message string) {
	p.mistakes = append(p.mistakes, Mistake{FileName, p.line(entry), message, section})
}

// refuser fails to decode: the library tells where a key is only in an error.
type refuser struct{}

func (*refuser) UnmarshalTOML(any) error { return errors.ErrUnsupported }

func (p *parser) line(entry toml.Primitive) int {
	failure, _ := errors.AsType[toml.ParseError](p.meta.PrimitiveDecode(entry, &refuser{}))
	if failure.Position.Line > 0 {
		return failure.Position.Line
	}
	// The a of [a.b] has no line of its own.
	inner := p.table(entry)
	if names := slices.Sorted(maps.Keys(inner)); len(names) > 0 {
		return p.line(inner[names[0]])
	}
	return 0
}

// syntaxMistake has words of its own, since the library's quote the file.
func syntaxMistake(content string, err error) Mistake {
	failure, _ := errors.AsType[toml.ParseError](err)
	// The library counts a line break that it did not expect as part of the next line.
	start := min(max(failure.Position.Start, 0), len(content))
	number := 1 + strings.Count(content[:start], "\n")
	line := strings.Split(content, "\n")[number-1]
	hint := `write [section] or key = value on a line of its own, with text in "quotes", true or false in lower case, and # before a comment`
	switch {
	case strings.Contains(failure.Message, "already"):
		hint = "this key or section is given twice"
	case strings.ContainsAny(line, "“”‘’„"):
		hint = `it has curly quotes; use straight ones (")`
	case strings.ContainsAny(line, "\u00a0\u200b\u202f\u3000\ufeff"):
		hint = "it has a no-break or invisible space; type the line again"
	case strings.ContainsAny(line, "\x00\ufffd"):
		hint = "save the file as UTF-8"
	case strings.Contains(strings.TrimSuffix(line, "\r"), "\r"):
		hint = "its lines end in CR alone; save it with LF or CRLF"
	case strings.HasPrefix(line, "```"):
		hint = "remove the Markdown fences around the settings"
	case strings.Contains(line, `\`):
		hint = "a backslash needs 'single quotes' around its text"
	}
	return Mistake{Source: FileName, Line: number, Message: "not valid TOML: " + hint}
}

func (p *parser) readEnvironment(environ []string) {
	variables := map[string]string{}
	for _, entry := range environ {
		if name, text, _ := strings.Cut(entry, "="); strings.TrimSpace(text) != "" {
			variables[name] = strings.TrimSpace(text)
		}
	}
	var known []string
	for _, k := range p.keys {
		if k.isTable() {
			continue
		}
		known = append(known, k.variable())
		name := k.variable()
		if variables[name] == "" {
			name = k.tag.Get("env")
		}
		if text := variables[name]; name != "" && text != "" {
			if err := k.set(k.typed(text)); err != nil {
				p.mistakes = append(p.mistakes, Mistake{name, 0, err.Error(), sectionOf(k.path)})
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		i := slices.IndexFunc(p.keys, func(k key) bool { return k.isTable() && !k.isNamed() && strings.HasPrefix(name, k.variable()+"_") })
		if i >= 0 && !slices.Contains(known, name) {
			p.mistakes = append(p.mistakes, Mistake{name, 0, "unknown variable; the nearest is " + nearest.Word(name, known), sectionOf(p.keys[i].path)})
		}
	}
}
