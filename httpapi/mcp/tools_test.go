package mcp

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/espai/espai/httpapi/command"
	"github.com/espai/espai/httpapi/web"
)

func allTools() []Tool { return intentTools(slices.Concat(command.Core(), web.Commands(nil))) }

func TestSchemasSuitEveryClient(t *testing.T) {
	var check func(path string, s *jsonschema.Schema)
	check = func(path string, s *jsonschema.Schema) {
		if s.Type == "" || s.Types != nil || (s.Type == "array") != (s.Items != nil) {
			t.Errorf("%s has the type %q or %v, with the items %v", path, s.Type, s.Types, s.Items)
		}
		if s.Items != nil {
			check(path+"[]", s.Items)
		}
		for name, property := range s.Properties {
			check(path+"."+name, property)
		}
	}
	size := 0
	for _, tool := range allTools() {
		check(tool.Name, tool.Args)
		for name, property := range tool.Args.Properties {
			if property.Description == "" {
				t.Errorf("%s.%s has no description", tool.Name, name)
			}
		}
		listed, _ := json.Marshal(map[string]any{"name": tool.Name, "description": tool.Description, "inputSchema": tool.Args})
		size += len(listed)
	}
	if size > 11_800 { // the list has a few bytes more
		t.Errorf("the tools take %d bytes", size)
	}
}

func TestTheArgumentsChooseTheCommand(t *testing.T) {
	tools := allTools()
	for call, want := range map[string]string{
		`tabs {}`:                       "tabs",
		`tabs {"url":"https://a.test"}`: "open",
		`inspect {"js":"1"}`:            "eval",
		`act {"ref":1}`:                 "click",
		`act {"fields":[{"name":"City","text":"a"}]}`:  "fill",
		`act {"ref":1,"value":["a"]}`:                  "select",
		`act {"ref":1,"to":{"ref":2}}`:                 "drag",
		`act {"key":"Enter"}`:                          "key",
		`act {"ref":1,"text":"a"}`:                     "fit each of [type fill",
		`act {"command":"fill","ref":1,"text":"a"}`:    "fill",
		`extract {"sel":"li","fields":{"a":"a@href"}}`: "collect",
		`extract {"query":"tea"}`:                      "search",
		`inspect {"js":"1","typo":1}`:                  "eval", // so that its help comes with the refusal
	} {
		name, encoded, _ := strings.Cut(call, " ")
		var args map[string]any
		if err := json.Unmarshal([]byte(encoded), &args); err != nil {
			t.Fatal(err)
		}
		step, err := tools[slices.IndexFunc(tools, func(tool Tool) bool { return tool.Name == name })].Step(args)
		if step.Command != want && (err == nil || !strings.Contains(err.Error(), want)) {
			t.Errorf("%s: got %q, %v; want %s", call, step.Command, err, want)
		}
	}
}
