package cli

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/espai/espai/internal/catalog"
)

// step is the body of POST /cmd.
type step struct {
	Command string         `json:"command"`
	Tab     int            `json:"tab_id,omitzero"`
	Args    map[string]any `json:"args,omitzero"`
}

// target is the slot that takes a ref or a name. No argument has an empty name.
const target = ""

// parser reads one command's words and flags.
type parser struct {
	catalog.Entry
	given map[string][]string // by argument
}

func newParser(entry catalog.Entry) *parser { return &parser{entry, map[string][]string{}} }

var exampleKey = regexp.MustCompile(`"(\w+)":|(\w+)=`)

// slots returns the arguments that may be given as bare words, in order: the required ones and the
// first of the command's example, with its target. optional means that the first slot is a target that the example leaves out.
func (p *parser) slots() (slots []string, optional bool) {
	var shown []string
	for _, match := range exampleKey.FindAllStringSubmatch(p.Example, -1) {
		shown = append(shown, match[1]+match[2])
	}
	// An example leaves out what is a part of the route.
	slots = slices.DeleteFunc(slices.Clone(p.Args.Required), func(name string) bool { return slices.Contains(shown, name) })
	leads := len(slots) == 0
	for _, name := range shown {
		switch schema := p.Args.Properties[name]; {
		case name == "ref" && p.Args.IsTarget():
			name = target
		case schema == nil, name == "secrets":
			continue
		case slices.Contains(p.Args.Required, name), leads && (name == "ref" || !schema.Allows("integer")):
			leads = false
		default:
			continue
		}
		if !slices.Contains(slots, name) {
			slots = append(slots, name)
		}
	}
	if optional = p.Args.IsTarget() && !slices.Contains(slots, target); optional {
		slots = slices.Insert(slots, 0, target)
	}
	return slots, optional
}

func (p *parser) usage() string {
	slots, optional := p.slots()
	usage := []string{p.Name}
	for i, name := range slots {
		word := strings.ToUpper(cmp.Or(name, "target"))
		if i == 0 && optional || name != target && !slices.Contains(p.Args.Required, name) {
			word = "[" + word + "]"
		}
		usage = append(usage, word)
	}
	return strings.Join(usage, " ")
}

// flagName keeps an argument apart from a common flag of the same name.
func flagName(arg string) string {
	if slices.Contains([]string{"json", "tab", "output", "browser", "help"}, arg) {
		arg += "-arg"
	}
	return strings.ReplaceAll(arg, "_", "-")
}

func (p *parser) addFlags(flags *pflag.FlagSet) {
	flags.SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		return pflag.NormalizedName(strings.ReplaceAll(name, "_", "-"))
	})
	for name, schema := range p.Args.Properties {
		usage := schema.Description
		if name == "secrets" {
			usage = cmp.Or(usage, "shows what is otherwise masked")
		}
		if len(schema.Enum) > 0 {
			usage = strings.TrimSpace("one of " + strings.Join(schema.Enum, ", ") + ". " + usage)
		}
		collect := func(text string) error {
			p.given[name] = append(p.given[name], text)
			return nil
		}
		if schema.Type == "boolean" {
			flags.BoolFunc(flagName(name), usage, collect)
		} else {
			flags.Func(flagName(name), usage, collect)
		}
	}
}

// step joins the bare words to the flags that have been parsed.
func (p *parser) step(words []string) (step, error) {
	slots, optional := p.slots()
	slots = slices.DeleteFunc(slots, func(name string) bool {
		return name != target && p.given[name] != nil || name == target && p.hasTarget()
	})
	if optional && len(slots) > max(len(words), 1) && slots[0] == target {
		slots = slots[1:]
	}
	args := map[string]any{}
	for i, word := range words {
		name := target
		if len(slots) > 0 {
			name = slots[min(i, len(slots)-1)]
		}
		extra := i >= len(slots) && (name == target || !p.Args.Properties[name].Allows("array"))
		switch arg, value, named := strings.Cut(word, "="); {
		case (extra || optional && name == target) && named && p.Args.Properties[arg] != nil: // as a reply's advice writes it, such as max=0
			p.given[arg] = append(p.given[arg], value)
		case extra:
			return step{}, fmt.Errorf("%.40q is one word too many: put quotes round a text with spaces. The usage is: espai %s", word, p.usage())
		case name == target:
			maps.Copy(args, targetOf(word))
		default:
			p.given[name] = append(p.given[name], word)
		}
	}
	for name, texts := range p.given {
		value, err := valueOf(p.Args.Properties[name], texts)
		if err != nil {
			return step{}, fmt.Errorf("--%s %w", flagName(name), err)
		}
		args[name] = value
	}
	if len(args) == 0 {
		args = nil
	}
	return step{Command: p.Name, Args: args}, nil
}

// hasTarget leaves out role, near and nth, which go with a name.
func (p *parser) hasTarget() bool {
	return slices.ContainsFunc([]string{"ref", "name", "sel", "label", "placeholder", "test_id"}, func(name string) bool { return p.given[name] != nil })
}
