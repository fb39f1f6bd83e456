package console

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/espai/espai/internal/budget"
)

const (
	maxMembers = 50  // shown of one object
	maxString  = 500 // bytes of a string inside an object
	maxStack   = 5   // frames of an error
)

// object is the protocol's RemoteObject: a primitive, or a handle on an object in the page.
type object struct {
	Type        string   `json:"type"`
	Subtype     string   `json:"subtype,omitzero"`
	ClassName   string   `json:"className,omitzero"`
	Value       any      `json:"value,omitzero"`
	Description string   `json:"description,omitzero"`
	ObjectID    string   `json:"objectId,omitzero"`
	Preview     *preview `json:"preview,omitzero"`
}

// A preview is an object's first few members, one level deep, as they were when it was logged.
type preview struct {
	Type        string `json:"type"`
	Subtype     string `json:"subtype,omitzero"`
	Description string `json:"description"`
	Overflow    bool   `json:"overflow"`
	Properties  []struct {
		Name    string `json:"name"`
		Type    string `json:"type"`
		Subtype string `json:"subtype,omitzero"`
		Value   string `json:"value"`
	} `json:"properties"`
	Entries []struct {
		Key   *preview `json:"key,omitzero"`
		Value preview  `json:"value"`
	} `json:"entries,omitempty"`
}

// isContainer reports whether the object's members say more than its description.
func (o object) isContainer() bool {
	return o.Type == "object" && o.ClassName != "Window" &&
		slices.Contains([]string{"", "array", "typedarray", "map", "set", "error", "promise"}, o.Subtype)
}

// hasMore reports whether the page can say more of the object than its preview does.
func (o object) hasMore() bool {
	if !o.isContainer() || o.ObjectID == "" {
		return false
	}
	if o.Preview == nil || o.Preview.Overflow || len(o.Preview.Entries) > 0 {
		return true
	}
	for _, p := range o.Preview.Properties {
		nested := p.Type == "object" && p.Subtype != "null" || p.Type == "function"
		if !o.repeats(p.Name) && (nested || strings.Contains(p.Value, "…")) {
			return true
		}
	}
	return false
}

// repeats reports whether the object's description has what this property holds.
func (o object) repeats(property string) bool {
	switch o.Subtype {
	case "error":
		return property == "stack" || property == "message"
	case "map", "set":
		return property == "size"
	case "typedarray":
		return !isIndex(property)
	}
	return false
}

// length returns the number in a description such as "Array(3)", or 0.
func (o object) length() int {
	_, number, _ := strings.Cut(o.Description, "(")
	length, _ := strconv.Atoi(strings.TrimSuffix(number, ")"))
	return length
}

// brief returns the object's text without its members.
func (o object) brief() string {
	switch {
	case o.Type == "string":
		return strconv.Quote(budget.Shorten(fmt.Sprint(o.Value), maxString))
	case o.Subtype == "null":
		return "null"
	case o.Type == "accessor":
		return "(getter)"
	case o.Type == "function":
		head, _, _ := strings.Cut(o.Description, "{")
		return cmp.Or(budget.Shorten(strings.Join(strings.Fields(head), " "), 60), "function")
	case o.Subtype == "error":
		frames := strings.Split(o.Description, "\n    at ")
		if len(frames) > maxStack+1 {
			frames = append(frames[:maxStack+1], fmt.Sprintf("…%d more", len(frames)-maxStack-1))
		}
		return strings.Join(frames, "\n at ")
	case o.Description == "Object":
		return "{…}"
	case o.Description == "" && o.Value != nil:
		return fmt.Sprint(o.Value)
	default:
		return cmp.Or(o.Description, o.Type)
	}
}

// previewed returns the object's text from what came with it.
func (o object) previewed() string {
	if o.Preview == nil || !o.isContainer() {
		return o.brief()
	}
	var members []string
	for _, p := range o.Preview.Properties {
		if !o.repeats(p.Name) {
			members = append(members, o.member(p.Name, abbreviated(p.Type, p.Subtype, p.Value).brief()))
		}
	}
	for _, entry := range o.Preview.Entries {
		text := entry.Value.String()
		if entry.Key != nil {
			text = entry.Key.String() + " => " + text
		}
		members = append(members, text)
	}
	if o.Preview.Overflow {
		members = append(members, "…")
	}
	return o.enclose(members)
}

func (p *preview) String() string {
	o := abbreviated(p.Type, p.Subtype, p.Description)
	o.Preview = p
	return o.previewed()
}

func abbreviated(kind, subtype, text string) object {
	return object{Type: kind, Subtype: subtype, Value: text, Description: text}
}

func (o object) isList() bool { return o.Subtype == "array" || o.Subtype == "typedarray" }

func isIndex(name string) bool { return name != "" && strings.Trim(name, "0123456789") == "" }

func (o object) member(name, value string) string {
	if o.isList() && isIndex(name) {
		return value
	}
	return budget.Shorten(name, maxString) + ": " + value
}

// enclose returns the object's text with these members.
func (o object) enclose(members []string) string {
	inner := strings.Join(members, ", ")
	switch {
	case o.Description == "Object":
		return "{" + inner + "}"
	case o.isList() && strings.HasPrefix(o.Description, "Array(") && len(members) == o.length():
		return "[" + inner + "]"
	case o.isList():
		return o.Description + " [" + inner + "]"
	case inner == "":
		return o.brief()
	default:
		return o.brief() + " {" + inner + "}"
	}
}
