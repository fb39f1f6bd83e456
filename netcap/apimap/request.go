package apimap

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"mime/multipart"
	"net/url"
	"slices"
	"strings"

	"github.com/espai/espai/internal/fault"
)

// maxArgBytes is the most that a call's arguments take as JSON.
const maxArgBytes = 1 << 20

// A request is an operation with arguments that fit it.
type request struct {
	path      string
	route     string // with its question mark, or ""
	query     url.Values
	headers   map[string]string
	body      any // nil for none
	confirmed bool
}

func (e Endpoint) request(args map[string]any) (*request, error) {
	data, err := json.Marshal(args)
	if len(data) > maxArgBytes {
		return nil, fault.TooLarge.Errorf("the arguments are at most %d MiB; nothing was sent", maxArgBytes>>20)
	}
	if err == nil && inexact(args) {
		err = errors.New("a number of 2^53 or more loses digits on its way here: give it as a string")
	}
	var r *request
	if err == nil {
		// This copy has the same few types, whatever a Go caller passed.
		copied, _ := decode("application/json", string(data))
		args, _ = copied.(map[string]any)
		r, err = e.bind(args)
	}
	if err != nil {
		return nil, fault.BadRequest.Errorf("%s: %w; nothing was sent", e, err)
	}
	return r, nil
}

func (e Endpoint) bind(args map[string]any) (*request, error) {
	known := slices.Concat(e.parameters("path"), e.parameters("query"))
	if e.Body != nil {
		known = append(known, bodyArg)
	}
	for _, name := range sortedKeys(args) {
		if _, schema := e.sends(); !slices.Contains(known, name) && schema != nil && schema.Properties[name] != nil {
			return nil, fmt.Errorf("%q belongs inside %q", name, bodyArg)
		} else if !slices.Contains(known, name) {
			return nil, errUnknown("", name, known)
		}
	}
	r := &request{path: e.address(), route: e.route(), query: url.Values{}, headers: map[string]string{}}
	for _, p := range e.Parameters {
		texts, err := p.texts(args[p.Name])
		switch {
		case err != nil:
			return nil, err
		case len(texts) == 0 && (p.Required || p.In == "path"):
			return nil, fmt.Errorf("%q is required", p.Name)
		case len(texts) == 0:
		case p.In == "query":
			r.query[p.Name] = texts
		case len(texts) > 1 || texts[0] == "" || climbs(texts[0]):
			// No escape stops a browser from resolving "..", and some servers decode %2F first.
			return nil, fmt.Errorf("%q is one part of the path, so it cannot be empty or hold a dot segment", p.Name)
		default:
			r.path = strings.Replace(r.path, "{"+p.Name+"}", url.PathEscape(texts[0]), 1)
			if strings.Contains(r.route, "{"+p.Name+"}") && strings.Contains(texts[0], "/") {
				return nil, fmt.Errorf("%q is one part of the route, so it cannot hold a slash", p.Name)
			}
			r.route = strings.Replace(r.route, "{"+p.Name+"}", url.QueryEscape(texts[0]), 1)
		}
	}
	if e.Body == nil {
		return r, nil
	}
	if r.body = args[bodyArg]; r.body == nil && e.GraphQL != nil {
		r.body = map[string]any{variablesArg: map[string]any{}}
	} else if r.body == nil {
		return nil, fmt.Errorf("%q is required", bodyArg)
	}
	mediaType, schema := e.sends()
	if isForm(mediaType) {
		if err := asFields(r.body, schema); err != nil {
			return nil, err
		}
	}
	err := schema.check(r.body, bodyArg)
	if err == nil && e.GraphQL != nil {
		r.body, err = e.GraphQL.envelope(r.body)
	}
	return r, err
}

// address is the path, the route and the query.
func (r *request) address() string {
	if len(r.query) == 0 {
		return r.path + r.route
	} else if r.route == "" {
		return r.path + "?" + r.query.Encode()
	}
	return r.path + r.route + "&" + r.query.Encode()
}

// harmful reports arguments that make a write of a read.
func (r *request) harmful() bool {
	u, err := url.Parse(r.address())
	return err != nil || harmfulPath.MatchString(u.Path) || harmfulQuery(u.Query())
}

func isForm(mediaType string) bool { return mediaType == typeForm || mediaType == typeMultipart }

// texts returns a parameter's values as they go in a URL, where 7 and "7" are the same.
func (p Parameter) texts(value any) ([]string, error) {
	schema := p.Schema
	values, isList := value.([]any)
	if takesList := schema != nil && slices.Contains(schema.Type, "array"); takesList {
		schema = schema.Items
	} else if isList {
		return nil, fmt.Errorf("%q takes one value, not a list", p.Name)
	}
	if !isList && value != nil {
		values = []any{value}
	}
	var texts []string
	for _, v := range values {
		if is := typeOf(v); is == "object" || is == "array" || is == "null" {
			return nil, fmt.Errorf("%q must be text or a number, not %s", p.Name, is)
		}
		text := fmt.Sprint(v)
		if schema != nil && slices.Equal(schema.Type, Types{"integer"}) && !digits.MatchString(strings.TrimPrefix(text, "-")) {
			return nil, fmt.Errorf("%q must be a whole number", p.Name)
		}
		texts = append(texts, text)
	}
	return texts, nil
}

// asFields turns the members of a form into text, or lists of it, in place.
func asFields(body any, schema *Schema) error {
	object, ok := body.(map[string]any)
	if !ok {
		return fmt.Errorf("%q must be an object of the form's fields", bodyArg)
	}
	for name, value := range object {
		p := Parameter{Name: fmt.Sprintf("%s.%.60s", bodyArg, name)}
		if schema != nil {
			p.Schema = schema.Properties[name]
		}
		texts, err := p.texts(value)
		if err != nil {
			return err
		}
		list := make([]any, len(texts))
		for i, text := range texts {
			list[i] = text
		}
		if object[name] = list; len(list) == 1 && (p.Schema == nil || !slices.Contains(p.Schema.Type, "array")) {
			object[name] = list[0]
		}
	}
	return nil
}

// encode returns the body as it is sent, and its Content-Type.
func (r *request) encode(mediaType string) (body, contentType string) {
	if text, ok := r.body.(string); ok && !isJSON(mediaType) {
		return text, mediaType
	}
	if !isForm(mediaType) {
		data, _ := json.Marshal(r.body) // it was decoded from JSON
		return string(data), mediaType
	}
	fields := url.Values{}
	object, _ := r.body.(map[string]any)
	for name, value := range object {
		fields[name], _ = Parameter{Schema: &Schema{Type: Types{"array"}}}.texts(value) // asFields has checked it
	}
	if mediaType == typeForm {
		return fields.Encode(), mediaType
	}
	var out bytes.Buffer // which takes any write
	form := multipart.NewWriter(&out)
	for _, name := range sortedKeys(fields) {
		for _, text := range fields[name] {
			_ = form.WriteField(name, text)
		}
	}
	_ = form.Close()
	return out.String(), form.FormDataContentType()
}
