package httpapi

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
	"reflect"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/espai/espai/httpapi/command"
	"github.com/espai/espai/internal/status"
	"github.com/espai/espai/internal/version"
)

type object = map[string]any

func (h *Handler) serveOpenAPI(w http.ResponseWriter, r *http.Request) {
	data, err := json.Marshal(openAPI(h.commands, "http://"+r.Host))
	if err != nil {
		h.fail(w, r, err)
		return
	}
	write(w, http.StatusOK, typeJSON, append(data, '\n'))
}

// document is an OpenAPI document in the making.
type document struct {
	paths   map[string]object
	schemas object
	named   map[reflect.Type]string // the results that are in schemas
}

func openAPI(commands command.Table, server string) object {
	d := document{paths: map[string]object{}, schemas: object{}, named: map[reflect.Type]string{}}
	names := make([]string, len(commands))
	for i, c := range commands {
		names[i] = c.Name
		d.add(c.Route, d.operation(c.WithoutSave()))
		if route := c.SaveRoute(); route != "" {
			saving := *c
			saving.Name, saving.Route = c.Name+"_save", route
			d.add(route, d.operation(&saving))
		}
	}
	d.schemas["error"] = resultSchema(reflect.TypeFor[status.Failure]())
	d.schemas["step"] = object{"type": "object", "required": []string{"command"}, "additionalProperties": false, "properties": object{
		"command":  object{"type": "string", "enum": names},
		"tab_id":   object{"type": []string{"integer", "string"}},
		"args":     object{"type": "object", "description": "as the command's own operation takes them"},
		timeoutArg: object{"type": "integer"},
	}}
	anything := content("*/*", object{})
	d.add("POST /cmd", object{
		"operationId": "cmd", "summary": "Runs a command by its name, and replies as its route does.",
		"requestBody": object{"required": true, "content": content(typeJSON, reference("step"))}, "responses": responses(anything),
	})
	d.add("POST /batch", object{
		"operationId": "batch", "summary": "Checks all steps, then runs them in order until one fails, whose status the reply then has.",
		"requestBody": object{"required": true, "content": content(typeJSON, object{"type": "array", "items": reference("step"), "maxItems": command.MaxSteps})},
		"responses":   responses(content(typeJSON, resultSchema(reflect.TypeFor[batchReply]()))),
	})
	d.add("GET /health", object{
		"operationId": "health", "summary": "Says that the host is up.", "security": []any{},
		"responses": responses(content(typeJSON, object{"type": "object"})),
	})
	return object{
		"openapi":  "3.1.0",
		"info":     object{"title": "espai", "version": version.Number, "description": "A real browser over HTTP. GET / is the guide."},
		"servers":  []object{{"url": server}},
		"security": []object{{"header": []string{}}, {"token": []string{}}},
		"paths":    d.paths,
		"components": object{"schemas": d.schemas, "securitySchemes": object{
			"header": object{"type": "apiKey", "in": "header", "name": "X-Espai", "description": "Any value, from the host's own OS user."},
			"token":  object{"type": "http", "scheme": "bearer", "description": "The token in ~/espai.toml."},
		}},
	}
}

func (d document) add(route string, operation object) {
	method, path, _ := strings.Cut(route, " ")
	if d.paths[path] == nil {
		d.paths[path] = object{}
	}
	d.paths[path][strings.ToLower(method)] = operation
}

func (d document) operation(c *command.Command) object {
	operation := object{"operationId": c.Name, "summary": c.Summary, "tags": []string{cmp.Or(c.Group, "More")}, "responses": responses(d.result(c))}
	if c.Help != "" {
		operation["description"] = c.Help
	}
	args := c.Args.CloneSchemas()
	parameters := []object{}
	for _, match := range wildcard.FindAllStringSubmatch(c.Route, -1) {
		name, schema := match[1], &jsonschema.Schema{Type: "integer", Description: "the tab"}
		if name != "id" {
			schema = args.Properties[name]
			delete(args.Properties, name)
			args.Required = slices.DeleteFunc(slices.Clone(args.Required), func(required string) bool { return required == name })
		}
		parameters = append(parameters, object{"name": name, "in": "path", "required": true, "schema": schema})
	}
	if strings.HasPrefix(c.Route, "P") { // POST, PUT and PATCH
		operation["requestBody"] = object{"required": len(args.Required) > 0, "content": content(typeJSON, args)}
	} else {
		parameters = append(parameters, queryParameters(args)...)
	}
	operation["parameters"] = parameters
	return operation
}

func queryParameters(args *jsonschema.Schema) (parameters []object) {
	for _, name := range slices.Sorted(maps.Keys(args.Properties)) {
		schema := args.Properties[name]
		parameter := object{"name": name, "in": "query", "required": slices.Contains(args.Required, name)}
		if schema.Type == "object" || schema.Type == "array" && schema.Items.Type != "string" {
			parameter["content"] = content(typeJSON, schema)
		} else {
			parameter["schema"] = schema
		}
		parameters = append(parameters, parameter)
	}
	return parameters
}

// result describes each type once, under the name of the first command that returns it.
func (d document) result(c *command.Command) object {
	switch c.Result {
	case reflect.TypeFor[string]():
		return content("text/plain", object{"type": "string"})
	case reflect.TypeFor[*command.Blob](), reflect.TypeFor[any]():
		return content("*/*", object{})
	}
	if d.named[c.Result] == "" {
		d.named[c.Result] = c.Name + "_result"
		d.schemas[d.named[c.Result]] = resultSchema(c.Result)
	}
	return content(typeJSON, reference(d.named[c.Result]))
}

func resultSchema(t reflect.Type) *jsonschema.Schema {
	schema, err := jsonschema.ForType(t, &jsonschema.ForOptions{IgnoreInvalidTypes: true, TypeSchemas: map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[json.RawMessage](): {},
		reflect.TypeFor[[]byte]():          {Type: "string", ContentEncoding: "base64"},
	}})
	if err != nil || schema == nil {
		schema = &jsonschema.Schema{} // a type that holds itself
	}
	loosen(schema)
	return schema
}

// loosen lets a reply leave out members that do not apply, and gain new ones.
func loosen(s *jsonschema.Schema) {
	if s == nil {
		return
	}
	if s.Required = nil; s.AdditionalProperties != nil && s.AdditionalProperties.Not != nil {
		s.AdditionalProperties = nil
	}
	if s.Type == "" && s.Types == nil {
		s.Description = cmp.Or(s.Description, "any JSON") // or it is written as true, which many tools refuse
	}
	loosen(s.Items)
	loosen(s.AdditionalProperties)
	for _, property := range s.Properties {
		loosen(property)
	}
}

func responses(success object) object {
	return object{
		"200":     object{"description": "It happened.", "content": success},
		"default": object{"description": "An error.", "content": content(typeJSON, reference("error"))},
	}
}

func content(mediaType string, schema any) object { return object{mediaType: object{"schema": schema}} }

func reference(name string) object { return object{"$ref": "#/components/schemas/" + name} }
