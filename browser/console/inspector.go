package console

import (
	"context"
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/runtime"

	"github.com/espai/espai/internal/protocol"
)

const (
	maxDepth   = 4
	maxCalls   = 60   // to the page, for one line
	maxFetched = 1000 // members; the browser sends all of an object's or none
)

//go:embed itself.js
var itself string

// An inspector writes the objects of one line. The zero value asks the page nothing.
type inspector struct {
	call  func(method string, params, reply any) error
	calls int
	err   error // of the first call that failed
}

type property struct {
	Name       string  `json:"name"`
	Value      *object `json:"value"` // nil for an accessor
	Enumerable bool    `json:"enumerable"`
}

type properties struct {
	Own      []property `json:"result"`
	Internal []property `json:"internalProperties"`
}

func inspect(ctx context.Context, e *entry) *inspector {
	return &inspector{call: func(method string, params, reply any) error {
		if err := context.Cause(ctx); err != nil {
			return err
		}
		return protocol.Start(ctx, e.session, method, params)(reply)
	}}
}

func (in *inspector) ask(method string, params, reply any) bool {
	if in.call == nil || in.err != nil || in.calls == maxCalls {
		return false
	}
	in.calls++
	in.err = in.call(method, params, reply)
	return in.err == nil
}

// properties reads an object through the debugger, which runs no getter and no built-in.
func (in *inspector) properties(o object) (found properties, ok bool) {
	ok = in.ask(runtime.GetProperties.Method, runtime.GetPropertiesParams{
		ObjectID: runtime.RemoteObjectID(o.ObjectID), OwnProperties: new(true), GeneratePreview: new(true),
	}, &found)
	return found, ok
}

// argument returns the text of one of a console call's arguments.
func (in *inspector) argument(o object) string {
	if o.Type == "string" {
		return fmt.Sprint(o.Value)
	}
	return in.describe(o, maxDepth)
}

func (in *inspector) describe(o object, depth int) string {
	if depth == 0 || !o.hasMore() {
		return o.previewed()
	}
	if o.length() > maxFetched {
		var reply struct {
			Result object `json:"result"`
		}
		params := runtime.CallFunctionOnParams{
			ObjectID: runtime.RemoteObjectID(o.ObjectID), FunctionDeclaration: itself, GeneratePreview: new(true), Silent: new(true),
		}
		if o.Preview == nil && in.ask(runtime.CallFunctionOn.Method, params, &reply) {
			o = reply.Result
		}
		return o.previewed()
	}
	found, ok := in.properties(o)
	if !ok {
		return o.previewed()
	}
	own := slices.DeleteFunc(found.Own, func(p property) bool {
		causes := o.Subtype == "error" && (p.Name == "cause" || p.Name == "errors")
		return !p.Enumerable && !causes || o.repeats(p.Name)
	})
	members := list(own, func(p property) string { return o.member(p.Name, in.value(p, depth-1)) })
	for _, p := range found.Internal {
		switch p.Name {
		case "[[Entries]]":
			members = append(members, in.entries(p, depth-1)...)
		case "[[PromiseState]]", "[[PromiseResult]]", "[[PrimitiveValue]]":
			members = append(members, o.member(p.Name, in.value(p, depth-1)))
		}
	}
	if len(members) == 0 && o.Preview != nil {
		return o.previewed() // the browser's own objects, such as a Response, have no properties of their own
	}
	return o.enclose(members)
}

func (in *inspector) value(p property, depth int) string {
	if p.Value == nil {
		return object{Type: "accessor"}.brief()
	}
	return in.describe(*p.Value, depth)
}

// entries returns the members of a Map or Set.
func (in *inspector) entries(all property, depth int) []string {
	if all.Value == nil {
		return nil
	}
	found, ok := in.properties(*all.Value)
	if !ok {
		return []string{"…"}
	}
	entries := slices.DeleteFunc(found.Own, func(p property) bool { return !isIndex(p.Name) || p.Value == nil })
	return list(entries, func(entry property) string {
		pair, ok := in.properties(*entry.Value)
		if !ok {
			return entry.Value.Description
		}
		return strings.Join(list(pair.Own, func(p property) string { return in.value(p, depth) }), " => ")
	})
}

// list returns the text of the first properties, and counts the rest.
func list(all []property, text func(property) string) []string {
	var members []string
	size := 0
	for i, p := range all {
		if i == maxMembers || size > maxText/2 {
			return append(members, fmt.Sprintf("…%d more", len(all)-i))
		}
		members = append(members, text(p))
		size += len(members[i])
	}
	return members
}
