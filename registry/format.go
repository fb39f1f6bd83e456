package registry

import (
	"bytes"
	_ "embed"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/BurntSushi/toml"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

//go:embed header.txt
var header string

// scalarLine leaves out arrays and tables, which no key takes and which are costly when nested.
var scalarLine = regexp.MustCompile(`^["']?(\w+)["']?[\s\pZ]*=[\s\pZ]*([^\s\pZ\[{].*)`)

var quotedNumber = regexp.MustCompile(`^["'](\d+)["']`)

func format(listed []Instance) ([]byte, error) {
	text := bytes.NewBufferString(header)
	for _, in := range listed {
		if in.TokenRequired {
			fmt.Fprintf(text, "#\n# The host at %s cannot tell which OS user is calling: send it the token.\n", in.address())
		}
	}
	for _, in := range listed {
		text.WriteString("\n[[instances]]\n")
		if err := toml.NewEncoder(text).Encode(in); err != nil {
			return nil, err
		}
	}
	return text.Bytes(), nil
}

// parse decodes each line by itself, so that damage costs only the lines that it touches.
func parse(r io.Reader) ([]Instance, error) {
	text, err := io.ReadAll(transform.NewReader(r, unicode.BOMOverride(unicode.UTF8.NewDecoder())))
	if err != nil {
		return nil, err
	}
	var (
		listed []Instance
		entry  Instance
		seen   = map[string]bool{}
	)
	endEntry := func() {
		if entry.Kind == "" && entry.Origin != "" {
			entry.Kind = Extension
		}
		if entry.valid() {
			listed = append(listed, entry)
		}
		entry, seen = Instance{}, map[string]bool{}
	}
	for line := range strings.FieldsFuncSeq(string(text), endsLine) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "[[") {
			endEntry()
		} else if match := scalarLine.FindStringSubmatch(line); match != nil {
			key, value := strings.ToLower(match[1]), match[2]
			if seen[key] { // the next entry, whose [[instances]] line is lost
				endEntry()
			}
			seen[key] = true
			if key == "pid" || key == "port" || key == "started_at" {
				value = quotedNumber.ReplaceAllString(value, "$1")
			}
			_, _ = toml.Decode(key+"="+value, &entry) // a bad value leaves its field unset
		}
	}
	endEntry()
	return listed, nil
}

// endsLine counts NUL, with which a file system fills what a power cut lost.
func endsLine(r rune) bool { return r == '\n' || r == '\r' || r == 0 }
