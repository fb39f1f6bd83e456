package script

import (
	"strings"
	"testing"
	"testing/fstest"
)

func TestLink(t *testing.T) {
	for name, c := range map[string]struct{ a, b, want, err string }{
		"an import comes first": {
			a: "import { b } from \"./b.js\";\nconst a = b;\n", b: "// why\nexport const b = 1;\n", want: "const b = 1;\nconst a = b;\n",
		},
		"a cycle": {
			a:    "import {\n  b,\n} from \"./b.js\";\nexport function a() {}\n",
			b:    "import { a } from \"./a.js\";\n/** @type {unknown} */\nexport const b = a;\n",
			want: "const b = a;\nfunction a() {}\n",
		},
		"CRLF":           {a: "import { b } from \"./b.js\";\r\nb();\r\n", b: "export function b() {}\r\n", want: "function b() {}\r\nb();\r\n"},
		"a name twice":   {a: "import { b } from \"./b.js\";\nfunction c() {}\n", b: "function c() {}\n", err: "b.js and a.js both declare c"},
		"a missing file": {a: "import { c } from \"./c.js\";\n", err: "c.js"},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := link(fstest.MapFS{"a.js": {Data: []byte(c.a)}, "b.js": {Data: []byte(c.b)}}, "a.js")
			if c.err != "" {
				if err == nil || !strings.Contains(err.Error(), c.err) {
					t.Fatalf("got %v, want an error with %q", err, c.err)
				}
			} else if err != nil || got != c.want {
				t.Fatalf("got %q, %v; want %q", got, err, c.want)
			}
		})
	}
}

func TestThePageScriptLinks(t *testing.T) {
	if text := script(); strings.Contains(text, "\nimport ") || !strings.Contains(text, "function start(") {
		t.Fatal("the script has an import left, or no entry")
	}
}
