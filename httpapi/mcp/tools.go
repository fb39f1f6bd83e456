package mcp

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/espai/espai/browser"
	"github.com/espai/espai/httpapi/command"
	"github.com/espai/espai/internal/fault"
)

// maxPicture is the most pixels that a screenshot has on a side.
const maxPicture = 1600

// intent is a tool that stands for several commands.
type intent struct {
	name        string
	commands    string // the first is the default
	description string
}

var intents = []intent{
	{
		"observe", "snapshot text html info",
		"Reads the tab. snapshot is an outline where [N] is a ref to act on; within: a ref opens a folded part. from reads on.",
	},
	{
		"act", "click dblclick hover tap type fill clear select select_text check uncheck key drag scroll upload submit dialog mouse",
		"Acts, verifies, waits and returns what changed: no need to observe again. A target is ref, or name (with role, near, nth), or sel (CSS). " +
			"type adds text, fill replaces it or fills fields:[{name,text}]. key: Enter, ControlOrMeta+a. select: value. " +
			"scroll: by [x,y], or until text. drag: to:{target} or by. dialog: accept. mouse: action at x,y.",
	},
	{"navigate", "navigate back forward reload stop", "Loads url in your tab, or in a new one if you have opened none."},
	{
		"wait", "wait",
		"Waits for visible text or sel, gone, url, js, or for what the last action caused (url filters it). Seldom needed.",
	},
	{
		"find", "find locate get",
		"find: the outline lines that hold the text q, the cheapest way into a long page. locate: the refs of all that fit. get: one fact of a target.",
	},
	{
		"extract", "markdown collect fetch search",
		`markdown: the tab's article. collect: all rows of a table (ref). With no tab or cookies: fetch a url as Markdown, search the web for query.`,
	},
	{"screenshot", "screenshot", "A picture of the tab, at most 1600 px a side. refs draws the refs."},
	{"emulate", "emulate", "Emulates in the tab until reset. device: iphone, ipad, android, laptop. permissions: {name:granted}."},
	{"tabs", "tabs open close activate", "Lists, opens (in the background) and closes tabs. activate takes the user's focus."},
	{
		"inspect", "network request console eval",
		"network: the tab's requests (body: 0:400). request: number n in full (shape, path). console. eval: js.",
	},
}

// intentTools leaves out the commands that the table lacks, and ends with a tool for all the others.
func intentTools(table command.Table) []Tool {
	var tools []Tool
	var covered command.Table
	for _, in := range intents {
		var commands command.Table
		for name := range strings.FieldsSeq(in.commands) {
			if c, err := table.Lookup(name); err == nil {
				commands = append(commands, c.WithoutSave()) // such a tool says that it only reads
			}
		}
		if len(commands) > 0 {
			tools, covered = append(tools, in.tool(commands)), append(covered, commands...)
		}
	}
	return append(tools, runTool(table, covered))
}

func (in intent) tool(commands command.Table) Tool {
	tool := Tool{Name: in.name, Description: in.description, ReadOnly: true, Args: in.schema(commands)}
	for _, c := range commands {
		tool.ReadOnly = tool.ReadOnly && c.ReadOnly
	}
	tool.Step = func(args map[string]any) (command.Step, error) {
		if tool.ReadOnly && args["save"] != nil {
			return command.Step{}, fault.BadRequest.Errorf(`%s only reads; to save, give the command to run`, in.name)
		}
		given, tab := args["command"], args["tab"]
		delete(args, "command")
		delete(args, "tab")
		name, _ := given.(string)
		if given == nil {
			var err error
			if name, err = infer(commands, args); err != nil {
				return command.Step{}, err
			}
		} else if _, err := commands.Lookup(name); err != nil {
			return command.Step{}, fault.BadRequest.Errorf("%s takes a command of %v; run takes any other", in.name, namesOf(commands))
		}
		return stepOf(name, tab, args)
	}
	return tool
}

func namesOf(commands command.Table) (names []string) {
	for _, c := range commands {
		names = append(names, c.Name)
	}
	return names
}

// infer returns the first command if the arguments fit that, or else the only one that they fit.
// If they fit none it is the one that knows most of them, whose refusal and help will serve best.
func infer(commands command.Table, args map[string]any) (string, error) {
	fitting := commands.Only(func(c *command.Command) bool {
		_, err := c.Prepare(args)
		return err == nil
	})
	if len(fitting) == 1 || len(fitting) > 1 && fitting[0] == commands[0] {
		return fitting[0].Name, nil
	} else if len(fitting) > 1 {
		return "", fault.BadRequest.Errorf(`these arguments fit each of %v: say which in "command"; nothing was done`, namesOf(fitting))
	}
	known := func(c *command.Command) (n int) {
		for name := range args {
			if c.Args.Properties[name] != nil {
				n++
			}
		}
		return n
	}
	return slices.MaxFunc(commands, func(a, b *command.Command) int { return known(a) - known(b) }).Name, nil
}

// helpWanted is the outcome of a call that asks for this command's help page.
type helpWanted string

func (h helpWanted) Error() string { return "help on " + string(h) }

func runTool(table, covered command.Table) Tool {
	var names []string
	for _, c := range table {
		if !slices.ContainsFunc(covered, func(other *command.Command) bool {
			return other.Name == c.Name || c.Base() != nil && other.Name == c.Base().Name
		}) {
			names = append(names, c.Name)
		}
	}
	schema := &jsonschema.Schema{Type: "object", Required: []string{"command"}, Properties: map[string]*jsonschema.Schema{
		"command": {Type: "string", Description: "its name"}, "args": {Type: "object", Description: "its arguments"},
		"tab": tabSchema(), "help": {Type: "boolean", Description: "explain it, and run nothing"},
	}}
	return Tool{
		Name: "run", Args: schema, Description: "Runs any command, or with help explains it. Others: " + strings.Join(names, " "),
		Step: func(call map[string]any) (command.Step, error) {
			name, _ := call["command"].(string)
			args, isObject := call["args"].(map[string]any)
			unknown := slices.ContainsFunc(slices.Collect(maps.Keys(call)), func(key string) bool { return schema.Properties[key] == nil })
			if name == "" || unknown || !isObject && call["args"] != nil {
				return command.Step{}, fault.BadRequest.Errorf(`give "command", with its arguments in the object "args"`)
			}
			if call["help"] == true {
				return command.Step{}, helpWanted(name)
			}
			return stepOf(name, call["tab"], args)
		},
	}
}

func stepOf(name string, tab any, given map[string]any) (command.Step, error) {
	id, isNumber := tab.(float64)
	if tab != nil && (!isNumber || id < 1 || id > math.MaxInt32 || id != math.Trunc(id)) {
		return command.Step{}, fault.BadRequest.Errorf(`"tab" must be an id from tabs`)
	}
	args := map[string]any{}
	maps.Copy(args, given)
	if fit, _ := args["fit"].(float64); name == "screenshot" && (fit == 0 || fit > maxPicture) {
		args["fit"] = maxPicture
	}
	return command.Step{Command: name, Tab: browser.TabID(id), Args: args}, nil
}
