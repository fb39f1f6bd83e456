package proof_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/espai/espai/browser/proof"
	"github.com/espai/espai/internal/fault"
)

func sample(t testing.TB) string {
	data, err := os.ReadFile("testdata/order.json")
	return string(must(data, err)(t))
}

func TestMistakesHavePlaceAndCause(t *testing.T) {
	for _, c := range [][3]string{
		{`"v0"`, `"v1"`, `version (line 3) cannot be "v1"`},
		{`"version": "v0",`, ``, `version is missing`},
		{`"order_tea"`, `"Order tea"`, `name (line 5) must be in snake_case`},
		{`https://shop.example/order`, `javascript:alert(1)`, `target.url (line 4) must begin with http`},
		{`shop.example`, `{{item}}.example`, `target.url (line 4) takes its site from an argument`},
		{`shop.example`, `ann:pw@shop.example`, `holds a user name or a password`},
		{`"op": "check"`, `"op": "chek"`, `act[2].op (line 16) cannot be "chek"; the nearest is "check"`},
		{`"role": "spinbutton", `, ``, `act[1].target.role (line 15) is missing`},
		{`"nth": 0`, `"nth": -1`, `act[2].target.nth (line 16) must be from 0`},
		{`"nth": 0`, `"nht": 0`, `act[2].target.nht (line 16) is no field here; the nearest is "nth"`},
		{`"value": false`, `"value": "no"`, `act[2].value (line 16) must be true or false`},
		{`"{{item}}"`, `"{{itme}}"`, `act[0].value (line 14) takes {{itme}}, which inputSchema lacks; the nearest is "item"`},
		{`"assert"`, `"asserts"`, `asserts (line 19) must be called "assert"`},
		{`{ "kind": "noErrors" }`, `{ "kind": "urlMatches", "pattern": "a(" }`, `assert[1].pattern (line 19) is no regular expression`},
		{`"maxIterations": 2`, `"maxIterations": 1.5`, `loop.maxIterations (line 20) must be a whole number`},
		{`"type": "object",`, `"type": "object", "$ref": "#",`, `inputSchema.$ref (line 8) may only name an entry of $defs`},
		{`"type": "object",`, `"type": "array",`, `inputSchema.type (line 8) must be "object"`},
		{`{ "type": "string" }`, `{ "pattern": "(" }`, `inputSchema (line 7) is no JSON Schema`},
		{`"minimum": 1`, `"minimum": "N/A"`, `inputSchema (line 7) is no JSON Schema: "minimum" cannot be of type string`},
		{`"risk": "high"`, `"risk": "high",`, `(line 21) is not JSON: a comma has nothing after it`},
		{`"risk": "high"`, `"risk": "high", "risk": "low"`, `(line 21) is not JSON: a field is given twice`},
		{`"risk": "high"`, `// risky`, `(line 21) is not JSON: JSON has no comments`},
		{`"risk": "high"`, `"risk": "high"} {`, `(line 21) goes on after its end`},
		{"é", "\xe9", `(line 6) is not JSON: it is not in UTF-8`},
		{sample(t), "", "is empty"},
		{sample(t), "[]", "must be an object, not a list"},
		{sample(t), strings.Repeat("[", 5000), "nested over 32 deep"},
	} {
		_, err := proof.Parse([]byte(strings.Replace(sample(t), c[0], c[1], 1)))
		if !errors.Is(err, fault.BadRequest) || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("with %.40s: %v\nwant %s", c[1], err, c[2])
		}
	}
}

func TestReadsAsPeopleSave(t *testing.T) {
	clean := sample(t)
	want := asJSON(must(proof.Parse([]byte(clean)))(t))
	holds(t, want, `"value":false`, `"nth":0`, "café")
	for name, text := range map[string]string{
		"BOM and CRLF": "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"UTF-16":       must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean))(t),
		"2.0":          strings.Replace(clean, ": 2,", ": 2.0,", 1),
		"nulls, more":  strings.Replace(clean, `"risk"`, `"provenance": null, "Target": 7, "risk"`, 1),
	} {
		if got := asJSON(must(proof.Parse([]byte(text)))(t)); got != want {
			t.Errorf("%s: %s", name, got)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(sample(f)))
	f.Add([]byte(`{"version":"v0","name":"a","target":{"url":"http://a.test/{{item}}"},"assert":[{"kind":"urlMatches","pattern":"[{{item}}]"}],
		"inputSchema":{"type":"object","$defs":{"a":{}},"allOf":[true],"properties":{"item":{"$ref":"#/$defs/a"},"b":null}}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		spec, err := proof.Parse(data)
		if err != nil {
			if _, placed := errors.AsType[*proof.SpecError](err); !placed && len(data) <= proof.MaxBytes {
				t.Fatal(err)
			}
			return
		}
		written := asJSON(spec)
		if again := asJSON(must(proof.Parse([]byte(written)))(t)); again != written {
			t.Fatalf("%s\nbecame\n%s", written, again)
		}
		_ = proof.Check(spec, &proof.Options{Args: args{"item": "a"}}) // it must not panic
	})
}

func TestRiskOf(t *testing.T) {
	for action, want := range map[string]proof.Risk{
		"read Delete": proof.Low, "fill Delete": proof.Medium, "click Save": proof.Medium, "submit Search": proof.High,
		"click PAY now": proof.High, "click Payments": proof.Medium, "click Undelete": proof.Medium, "click re-send": proof.High,
		"click De\u00adlete": proof.High, "click Ｂｕｙ": proof.High,
		"click Konto LÖSCHEN": proof.High, "click Ta bort": proof.High, "click アカウントを削除する": proof.High, "click Удалить": proof.High,
		"click 🗑️": proof.High, "click Διαγραφή": proof.High, "click Speichern": proof.Medium, "click 検索": proof.Medium, "click Silver": proof.Medium,
		"click Publish": proof.High, "click Post": proof.High, "click Create merge commit": proof.High, "click Deploy": proof.High, "click Posts": proof.Medium,
	} {
		op, name, _ := strings.Cut(action, " ")
		spec := &proof.Spec{Risk: proof.Low, Act: []proof.Action{{Op: op, Target: proof.Element{Role: "button", Name: name}}}}
		if got := proof.RiskOf(spec); got != want {
			t.Errorf("%s is %s, want %s", action, got, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	order := must(proof.Parse([]byte(sample(t))))(t)
	const site = "https://shop.example/"
	named := specAt(t, site, `"act":[{"op":"click","target":{"role":"button","name":"{{x}}"}}]`)
	for _, c := range []struct {
		spec *proof.Spec
		args args
		kind error
		want string
	}{
		{order, nil, fault.BadRequest, `"item" is required`},
		{order, args{"item": "tea", "cup": 2}, fault.BadRequest, `no argument "cup"; the nearest is "cups"`},
		{order, args{"item": "tea", "cups": 0}, fault.BadRequest, "cups: minimum"},
		{order, args{"item": "tea"}, proof.ErrUnconfirmed, "act[3]"},
		{named, args{"x": "Delete all"}, proof.ErrUnconfirmed, "Delete all"},
		{named, args{"x": " "}, fault.BadRequest, `needs the argument "x"`},
		{specAt(t, site, `"act":[{"op":"exec","command":"true"}]`), nil, proof.ErrExec, "act[0]"},
		{specAt(t, site, `"observe":[{"kind":"exec","command":"true"}]`), nil, proof.ErrExec, "observe[0]"},
		{specAt(t, site, `"observe":[{"kind":"http","url":"https://other.example/"}]`), nil, proof.ErrOffSite, "other.example"},
		{specAt(t, site, `"observe":[{"kind":"http","url":"/a/{{x}}/b"}]`), args{"x": ".."}, fault.BadRequest, "another path"},
		{specAt(t, site, `"act":[{"op":"fill","target":{"role":"textbox","name":"Password"},"value":"{{x}}"}]`), args{"x": 987654}, fault.BadRequest, "••••"},
		{order, args{"item": "tea", "cups": int64(1<<53 + 1)}, fault.BadRequest, "loses digits"},
		{nil, nil, fault.BadRequest, "must be an object"},
	} {
		// With no tab, a run that was not refused would panic.
		_, err := proof.Run(t.Context(), nil, c.spec, &proof.Options{Args: c.args})
		if !errors.Is(err, c.kind) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%v\nwant %s", err, c.want)
		}
	}
}

func TestLimits(t *testing.T) {
	const site = "https://shop.example/"
	fills := func(n int, name string) string {
		return acts(slices.Repeat([]string{step("fill", "textbox", name, `"value":"{{x}}"`)}, n)...)
	}
	check := func(lists string, x string) error {
		spec, err := proof.Parse(specText(site, lists))
		if err != nil {
			return err
		}
		return proof.Check(spec, &proof.Options{Args: args{"x": x}})
	}
	padded := func(size int) string {
		return `"act":[]` + strings.Repeat(" ", size-len(specText(site, `"act":[]`)))
	}
	nested := func(depth int) string { return `"more":` + strings.Repeat("[", depth-1) + strings.Repeat("]", depth-1) }
	long := func(size int) string { return strings.Repeat("a", size) }
	for over, c := range map[string][2]error{
		"over 256 KiB":   {check(padded(256<<10), ""), check(padded(256<<10+1), "")},
		"may have 200":   {check(fills(200, "A"), ""), check(fills(201, "A"), "")},
		"over 32 deep":   {check(nested(32), ""), check(nested(33), "")},
		"from 1 to 1000": {check(`"loop":{"maxIterations":1000}`, ""), check(`"loop":{"maxIterations":1001}`, "")},
		"over 1 MiB":     {check(fills(1, "A"), long(1<<20-8)), check(fills(1, "A"), long(1<<20))},
		"over 8 MiB":     {check(fills(16, "A"), long(512<<10)), check(fills(17, "A"), long(512<<10))},
		"over 400 lines": {check(fills(1, "Secret"), strings.Repeat("a\n", 400)), check(fills(1, "Secret"), strings.Repeat("a\n", 401))},
	} {
		if c[0] != nil || c[1] == nil || !strings.Contains(c[1].Error(), over) {
			t.Errorf("%s: at the limit %v; past it %v", over, c[0], c[1])
		}
	}
}

func TestAllOfALongSecretIsMasked(t *testing.T) {
	spec := must(proof.Parse([]byte(`{"version":"v0","name":"a","target":{"url":"https://shop.example/"},
		"inputSchema":{"type":"object","properties":{"apiToken":{"type":"number"}}}}`)))(t)
	err := proof.Check(spec, &proof.Options{Args: args{"apiToken": strings.Repeat("kestrel-", 200) + "\nheron"}})
	holds(t, fmt.Sprint(err), "••••")
	lacks(t, fmt.Sprint(err), "kestrel", "heron")
}

func asJSON(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
	return text.String()
}
