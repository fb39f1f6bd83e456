package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/httpapi"
	"github.com/espai/espai/httpapi/command"
	"github.com/espai/espai/httpapi/web"
	"github.com/espai/espai/internal/catalog"
	"github.com/espai/espai/internal/testkit/must"
)

type custom struct {
	Word string `json:"word"`
	JSON any    `json:"json,omitzero"`
}

var described = sync.OnceValue(func() http.Handler {
	own := command.OnBrowser(command.Spec{Name: "my_own", Summary: "A custom host's."}, func(context.Context, *browser.Browser, custom) (string, error) { return "", nil })
	return httpapi.New(nil, &httpapi.Options{Commands: slices.Concat(command.Core(), web.Commands(nil), command.Table{own})})
})

// fake describes the real commands, and answers every call alike.
type fake struct {
	status     int
	kind, body string
	stdin      string

	sent, out, errs string
	exit            int
}

func (f *fake) run(t *testing.T, args ...string) *fake {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		switch {
		case r.Method == http.MethodGet:
			described().ServeHTTP(w, r)
		case string(body) == `{"command":"tabs"}`:
			fmt.Fprint(w, `[{"id":7,"agent":"me"},{"id":8},{"id":9,"agent":"other"},{"id":10,"agent":"me","opener":7},{"id":11,"agent":"me","shared":true}]`)
		default:
			f.sent = string(body)
			w.Header().Set("Content-Type", "application/json")
			if f.kind != "" {
				w.Header().Set("Content-Type", f.kind)
			}
			w.WriteHeader(max(f.status, http.StatusOK))
			fmt.Fprint(w, f.body)
		}
	}))
	defer server.Close()
	var out, errs strings.Builder
	variables := map[string]string{"ESPAI_URL": server.URL, "ESPAI_AGENT": "me"}
	f.exit = Run(t.Context(), Env{Getenv: func(name string) string { return variables[name] }, In: strings.NewReader(f.stdin), Out: &out, Err: &errs}, args)
	f.out, f.errs = out.String(), errs.String()
	return f
}

func TestWordsBecomeArguments(t *testing.T) {
	here, _ := filepath.Abs("a.txt")
	saved := filepath.Join(t.TempDir(), "saved.json")
	must.Do(t, os.WriteFile(saved, []byte("\ufeff{\"X-Né\": \"1\"}\r\n"), 0o600))
	for line, want := range map[string]string{
		"open|https://a.test":                        `{"command":"open","args":{"url":"https://a.test"}}`,
		"type|2|walk the dog|--submit":               `"tab_id":7,"args":{"ref":2,"submit":true,"text":"walk the dog"}`,
		"click|Delete|--near|12|--tab|8":             `"tab_id":8,"args":{"name":"Delete","near":"12"}`,
		"-t|8|click|007|--changes=false":             `"tab_id":8,"args":{"changes":false,"name":"007"}`,
		"fill|--sel|#a|--|-5 [x]":                    `{"sel":"#a","text":"-5 [x]"}`,
		"snapshot|max=0|within=4":                    `{"max":0,"within":4}`,
		"fill|3|name=0":                              `{"ref":3,"text":"name=0"}`,
		"fill|3|":                                    `{"ref":3,"text":""}`,
		"fill|--fields|City=a=b|--fields|4=":         `{"fields":[{"name":"City","text":"a=b"},{"ref":4,"text":""}]}`,
		"key|Enter":                                  `{"key":"Enter"}`,
		"key|5|Enter|--timeout_ms|9":                 `{"key":"Enter","ref":5,"timeout_ms":9}`,
		"select|3|[none]":                            `{"ref":3,"value":"[none]"}`,
		"select|3|Europe|Norway":                     `{"ref":3,"value":["Europe","Norway"]}`,
		"check|3":                                    `"args":{"ref":3}`,
		"uncheck|Gift wrap":                          `"args":{"name":"Gift wrap"}`,
		"scroll|0,-800":                              `{"by":[0,-800]}`,
		"drag|3|Done":                                `{"ref":3,"to":{"name":"Done"}}`,
		"upload|3|a.txt":                             fmt.Sprintf(`{"files":%q,"ref":3}`, here),
		"get|value|3":                                `{"ref":3,"what":"value"}`,
		"find|12":                                    `{"q":"12"}`,
		"text|5":                                     `"args":{"ref":5}`,
		"dialog|true":                                `{"accept":true}`,
		"collect|--sel|li|--fields|who=b":            `{"fields":{"who":"b"},"sel":"li"}`,
		"collect|5|--next|More":                      `{"next":{"name":"More"},"ref":5}`,
		"request|3|--shape":                          `{"n":3,"shape":true}`,
		"headers|" + saved:                           `{"headers":{"X-Né":"1"}}`,
		"eval|args[0]|--args|9007199254740993":       `{"args":[9007199254740993],"js":"args[0]"}`,
		`my-own|tea|--json-arg|{"a":1}|--json|-t|11`: `{"command":"my_own","tab_id":11,"args":{"json":{"a":1},"word":"tea"}}`,
	} {
		if f := new(fake).run(t, strings.Split(line, "|")...); !strings.Contains(f.sent, want) {
			t.Errorf("%s: sent %s, want %s; %s", line, f.sent, want, f.errs)
		}
	}
}

func TestRepliesAsPlainText(t *testing.T) {
	for _, c := range []struct{ line, body, want string }{
		{"open|https://a.test", `{"id":42,"url":"u","title":"t","status":200,"outline":"page \"t\" u\n[1] link\n"}`, "tab 42\npage \"t\" u\n[1] link\n"},
		{"type|Item|tea", `{"ok":true,"target":"[2] textbox","value":"tea","changes":["+ [4] listitem \"tea\""]}`, "+ [4] listitem \"tea\"\n"},
		{"fill|2|12", `{"ok":true,"value":"1\n+ [9] button","changes":[],"note":"formatted"}`, "value: \"1\\n+ [9] button\"\nnote: formatted\n"},
		{"click|2", `{"ok":true,"changes":[]}`, "ok\n"},
		{"click|2|--json", `{"ok":true}`, "{\"ok\":true}\n"},
		{"eval|1", `{"value":"text"}`, "text\n"},
		{"tabs|--timeout-ms|9", `[{"id":1},{"id":2}]`, "{\"id\":1}\n{\"id\":2}\n"},
		{"network", `{"items":[{"id":1},{"id":2}],"more":3}`, "{\"id\":1}\n{\"id\":2}\nmore: 3\n"},
	} {
		if f := (&fake{body: c.body}).run(t, strings.Split(c.line, "|")...); f.out != c.want || f.exit != 0 {
			t.Errorf("%s: printed %q and %q, want %q", c.line, f.out, f.errs, c.want)
		}
	}
}

func TestErrorsAndTheirStatus(t *testing.T) {
	for line, want := range map[string]string{
		"click|2":           "1 espai: not_applied: no; raise --timeout-ms",
		"goto|https://a.b":  `2 espai: bad_request: there is no command "goto"; the nearest is "navigate"`,
		"type|2|two|words":  `2 espai: "words" is one word too many`,
		"click|2|--nth|x":   "2 espai: --nth must be of type integer",
		"headers|none.json": "2 espai: --headers cannot be read",
		"doctor":            `2 espai: bad_request: there is no command "doctor"; espai help lists them all, and espai-host has`,
		"click|2|--nope":    "2 espai: unknown flag: --nope",
	} {
		f := (&fake{status: http.StatusConflict, body: `{"error":"not_applied","message":"no; raise timeout_ms"}`}).run(t, strings.Split(line, "|")...)
		if got := fmt.Sprint(f.exit, " ", f.errs); !strings.HasPrefix(got, want) || f.out != "" {
			t.Errorf("%s: got %q and %q, want %q", line, got, f.out, want)
		}
	}
}

func TestWithNoHost(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("USERPROFILE", t.TempDir())
	for args, want := range map[string]string{"snapshot": "espai-host launch", "help": "no host is running", "skill": "name: espai", "completion bash": "complete"} {
		var all strings.Builder
		exit := Run(t.Context(), Env{Getenv: func(string) string { return "" }, Out: &all, Err: &all}, strings.Fields(args))
		if !strings.Contains(all.String(), want) || (exit == 1) != (args == "snapshot") {
			t.Errorf("%s: exit %d with %q", args, exit, all.String())
		}
	}
}

func TestAPictureGoesToAFile(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	f := (&fake{kind: "image/png", body: "\x89PNG"}).run(t, "screenshot")
	if data, err := os.ReadFile(strings.TrimSpace(f.out)); string(data) != "\x89PNG" || !strings.HasSuffix(f.out, ".png\n") {
		t.Errorf("%q holds %q, %v", f.out, data, err)
	}
}

func TestABatch(t *testing.T) {
	const want = `[{"command":"fill","tab_id":7,"args":{"name":"Né le","text":"1 mai"}},{"command":"snapshot","tab_id":8}]`
	lines := "# a comment\r\nespai fill 'Né le' \"1 mai\"\r\n\r\nsnapshot --tab 8\r\n"
	utf16 := []byte{0xff, 0xfe}
	for _, r := range lines {
		utf16 = append(utf16, byte(r), 0)
	}
	for _, stdin := range []string{lines, "\ufeff" + lines, string(utf16), strings.Replace(want, `"tab_id":7,`, "", 1)} {
		f := (&fake{stdin: stdin, status: http.StatusGone, body: `{"results":[{"ok":true}],"failed_at":1,"error":"gone","message":"step 1: closed"}`}).run(t, "batch")
		if f.sent != want || f.out != "ok\n" || f.exit != 1 || f.errs != "espai: gone: step 1: closed\n" {
			t.Errorf("%q: %+v", stdin, f)
		}
	}
}

func TestHelpAndCompletionComeFromTheTable(t *testing.T) {
	for line, want := range map[string]string{
		"help": "A custom host's.", "help|type": "espai type TARGET ", "type|-h": "--submit",
		"__complete|snap": "snapshot", "__complete|click|--button|": "middle",
	} {
		if f := new(fake).run(t, strings.Split(line, "|")...); !strings.Contains(f.out, want) {
			t.Errorf("%s: %q lacks %q; %s", line, f.out, want, f.errs)
		}
	}
}

func TestTheSkillIsShortAndNamesRealFlags(t *testing.T) {
	if len(skill) > 4000 {
		t.Errorf("the skill has %d bytes", len(skill))
	}
	for _, use := range regexp.MustCompile("`([a-z_]+) [^`]*?(--[a-z-]+)[^`]*`").FindAllStringSubmatch(skill, -1) {
		if f := new(fake).run(t, "help", use[1]); !strings.Contains(f.out, use[2]+" ") {
			t.Errorf("%s has no flag %s", use[1], use[2])
		}
	}
}

func FuzzBatch(f *testing.F) {
	f.Add("fill --fields a=b 'x y'\nscroll 1,2 -t 3")
	schema := `{"name":"fill","example":"{\"ref\":1,\"text\":\"\"}","args":{"properties":{"ref":{"type":"integer"},"name":{"type":"string"},"text":{"type":"string"},
		"by":{"type":"array","items":{"type":"number"}},"fields":{"type":"array","items":{"type":"object","properties":{"ref":true,"name":true,"text":true}}}}}}`
	var entry catalog.Entry
	if err := json.Unmarshal([]byte(schema), &entry); err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, text string) {
		steps, err := stepsOfLines(map[string]catalog.Entry{"fill": entry}, text)
		if _, encodeErr := json.Marshal(steps); err == nil && encodeErr != nil {
			t.Error(encodeErr)
		}
	})
}
