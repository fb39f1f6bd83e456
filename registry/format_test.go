package registry

import (
	"bytes"
	"regexp"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"
	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
)

const clean = `# a comment

[[instances]]
pid = 11
port = 4001
started_at = 200
origin = "chrome-extension://abc/"

[[instances]]
pid = 22
port = 4002
started_at = 100
kind = "launch"
token = "secret"
`

var (
	first  = Instance{PID: 11, Port: 4001, StartedAt: 200, Origin: "chrome-extension://abc/", Kind: Extension}
	second = Instance{PID: 22, Port: 4002, StartedAt: 100, Kind: Launch, Token: "secret"}
)

func TestParse(t *testing.T) {
	edit := func(from, to string) string { return strings.ReplaceAll(clean, from, to) }
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	if err != nil {
		t.Fatal(err)
	}
	both := []Instance{first, second}
	for name, test := range map[string]struct {
		text string
		want []Instance
	}{
		"clean":             {clean, both},
		"empty":             {"", nil},
		"BOM":               {"\ufeff" + edit("# a comment\n\n[[instances]]\n", ""), both},
		"UTF-16":            {utf16, both},
		"CRLF":              {edit("\n", "\r\n"), both},
		"CR":                {edit("\n", "\r"), both},
		"no spaces":         {edit(" = ", "="), both},
		"no-break spaces":   {edit(" ", "\u00a0"), both},
		"quoted number":     {edit("4001", `"4001"`), both},
		"indented":          {edit("\n", " \n\n\t"), both},
		"spaced heading":    {edit("[[instances]]", "[[ instances ]] # mine"), both},
		"single quotes":     {edit(`"`, `'`), both},
		"trailing comments": {edit("\n", " # port = 9\n"), both},
		"unknown key":       {edit("port", "colour = 1\nport"), both},
		"junk lines":        {edit("port", "<<<<<<< \xff\"\"\"\n[x\nport"), both},
		"zeroed block":      {edit("# a comment\n\n[[instances]]\n", "\x00\x00\x00"), both},
		"lost headings":     {edit("[[instances]]", ""), both},
		"deep nesting":      {"x = {" + strings.Repeat("a.", 100_000) + "a = 1}\n" + clean, both},
		"port is text":      {edit("4001", `"x"`), []Instance{second}},
		"port too high":     {edit("4002", "70000"), []Instance{first}},
		"negative pid":      {edit("11", "-1"), []Instance{second}},
		"cut short":         {clean[:len(clean)-4], []Instance{first, {PID: 22, Port: 4002, StartedAt: 100, Kind: Launch}}},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := parse(strings.NewReader(test.text))
			if diff := cmp.Diff(test.want, got); err != nil || diff != "" {
				t.Errorf("error %v, (-want +got):\n%s", err, diff)
			}
		})
	}
}

func TestHeaderSaysWhenTheTokenIsNeeded(t *testing.T) {
	strict := second
	strict.TokenRequired = true
	text, err := format([]Instance{first, strict})
	if err != nil {
		t.Fatal(err)
	}
	comments, _, _ := strings.Cut(string(text), "[[instances]]")
	if !strings.Contains(comments, "127.0.0.1:4002 cannot tell") || strings.Contains(comments, "4001") {
		t.Errorf("the header should name only the second host:\n%s", comments)
	}
}

// Whatever is read gets written as TOML that says the same, and that grep cannot misread.
func FuzzParse(f *testing.F) {
	f.Add([]byte(clean))
	f.Add([]byte("\ufeffpid=1\r\nport=0x10\ntoken_required=true\nbrowser=\"x\\nport = 1\\n[[instances]]\\u0000\""))
	entryLines := regexp.MustCompile(`(?m)^(port|\[\[instances]])`)
	f.Fuzz(func(t *testing.T, data []byte) {
		listed, err := parse(bytes.NewReader(data))
		if err != nil {
			t.Fatal(err)
		}
		text, err := format(listed)
		if err != nil {
			t.Fatal(err)
		}
		var strict struct{ Instances []Instance }
		if err := toml.Unmarshal(text, &strict); err != nil || !cmp.Equal(listed, strict.Instances) {
			t.Fatalf("error %v reading as TOML:\n%s", err, text)
		}
		if again, err := parse(bytes.NewReader(text)); err != nil || !cmp.Equal(listed, again) {
			t.Fatalf("error %v reading again:\n%s", err, text)
		}
		if got := len(entryLines.FindAll(text, -1)); got != 2*len(listed) {
			t.Fatalf("%d lines look like entries:\n%s", got, text)
		}
	})
}
