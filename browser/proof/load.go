package proof

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/jsonschema-go/jsonschema"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/espai/espai/internal/fault"
)

// Limits on a spec.
const (
	MaxBytes = 256 << 10
	MaxSteps = 200 // in each of its lists

	maxDepth = 32
)

// SpecError is a mistake in a spec. It is an browser.ErrBadRequest.
type SpecError struct {
	Line  int    // from 1; 0 if the spec is not from a text
	Path  string // such as act[2].target.role; empty for the whole
	Cause string
}

// Error gives the place and the cause.
func (e *SpecError) Error() string {
	place := "the spec"
	if e.Path != "" {
		place += "'s " + e.Path
	}
	if e.Line > 0 {
		place += fmt.Sprintf(" (line %d)", e.Line)
	}
	return place + " " + e.Cause
}

// Unwrap returns browser.ErrBadRequest.
func (*SpecError) Unwrap() error { return fault.BadRequest }

func mistake(path, format string, args ...any) *SpecError {
	return &SpecError{Path: path, Cause: fmt.Sprintf(format, args...)}
}

// ReadFile is [Parse] for a file.
func ReadFile(path string) (*Spec, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, MaxBytes+1))
	if err != nil {
		return nil, err
	}
	spec, err := Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return spec, nil
}

// Parse reads and checks a spec, in UTF-8 or with a byte order mark. A mistake is a [*SpecError].
func Parse(data []byte) (*Spec, error) {
	if len(data) > MaxBytes {
		return nil, fault.TooLarge.Errorf("the spec is over %d KiB; split it", MaxBytes>>10)
	}
	data, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), data) // neither decoder fails
	lines, bad := scan(data)
	if bad != nil {
		return nil, bad
	}
	spec, bad := decode(data)
	if bad == nil {
		return spec, nil
	}
	// What is missing has the line of what should hold it.
	for path := bad.Path; bad.Line == 0 && path != ""; path = path[:max(strings.LastIndexAny(path, ".["), 0)] {
		bad.Line = lines[path]
	}
	return nil, bad
}

// FromValue is [Parse] for a spec that came inside other JSON, as encoding/json decodes it.
func FromValue(value any) (*Spec, error) {
	data, err := marshal(value)
	if err != nil {
		return nil, mistake("", "cannot be written as JSON: %v", err)
	}
	spec, err := Parse(data)
	if bad, ok := errors.AsType[*SpecError](err); ok {
		bad.Line = 0
	}
	return spec, err
}

// marshal leaves <, > and & as they are, for people to read.
func marshal(value any) ([]byte, error) {
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return data.Bytes(), err
}

// Validate reports the first mistake that [Parse] would find in s.
func (s *Spec) Validate() error {
	_, err := FromValue(s)
	return err
}

// scan checks the syntax, and returns the line of each path.
func scan(data []byte) (map[string]int, *SpecError) {
	if len(bytes.TrimSpace(data)) == 0 {
		return nil, mistake("", "is empty")
	}
	lines, line, counted := map[string]int{}, 1, 0
	lineAt := func(offset int64) int {
		end := min(max(int(offset), counted), len(data))
		line, counted = line+bytes.Count(data[counted:end], []byte("\n")), end
		return line
	}
	decoder := jsontext.NewDecoder(bytes.NewReader(data))
	for first := true; first || decoder.StackDepth() > 0; first = false {
		if _, err := decoder.ReadToken(); err != nil {
			offset := int64(len(data))
			if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
				offset, err = syntax.ByteOffset, syntax.Err
			}
			return nil, &SpecError{Line: lineAt(offset), Cause: "is not JSON: " + explainSyntax(err, data[min(int(offset), len(data)):])}
		}
		if decoder.StackDepth() > maxDepth {
			return nil, &SpecError{Line: lineAt(decoder.InputOffset()), Cause: fmt.Sprintf("is nested over %d deep", maxDepth)}
		}
		if path := pathOf(decoder); path != "" && lines[path] == 0 {
			lines[path] = lineAt(decoder.InputOffset())
		}
	}
	if rest := bytes.TrimLeft(data[decoder.InputOffset():], " \t\r\n"); len(rest) > 0 {
		return nil, &SpecError{Line: lineAt(int64(len(data) - len(rest))), Cause: "goes on after its end; a file holds one JSON object"}
	}
	return lines, nil
}

func explainSyntax(err error, rest []byte) string {
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return "it ends before its last bracket or quote"
	case errors.Is(err, jsontext.ErrDuplicateName):
		return "a field is given twice"
	case bytes.HasPrefix(rest, []byte("/")), bytes.HasPrefix(rest, []byte("#")):
		return "JSON has no comments"
	case bytes.HasPrefix(rest, []byte(",")):
		return "a comma has nothing after it"
	case strings.Contains(err.Error(), "UTF-8"), bytes.HasPrefix(rest, []byte{0}):
		return "it is not in UTF-8; save it as that"
	}
	return err.Error()
}

// pathOf returns where the decoder is, such as act[2].target, unless that is deeper than a mistake is reported.
func pathOf(decoder *jsontext.Decoder) string {
	if decoder.StackDepth() > 5 {
		return ""
	}
	path, level := "", 0
	for token := range decoder.StackPointer().Tokens() {
		level++
		if kind, _ := decoder.StackIndex(level); kind == '[' {
			path += "[" + token + "]"
		} else {
			path = join(path, token)
		}
	}
	return path
}

func join(path, name string) string {
	return strings.TrimPrefix(path+"."+clip(name), ".")
}

func decode(data []byte) (*Spec, *SpecError) {
	var tree any
	if err := json.Unmarshal(data, &tree); err != nil {
		return nil, mistake("", "has a number that is too large")
	}
	if bad := specShape()("", tree); bad != nil {
		return nil, bad
	}
	// Written again, it has only known fields, and whole numbers have no fraction.
	data, _ = json.Marshal(tree)
	var spec Spec
	if err := json.Unmarshal(data, &spec); err != nil {
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			keyword := wrong.Field[strings.LastIndex(wrong.Field, ".")+1:]
			err = fmt.Errorf("%q cannot be of type %s", keyword, wrong.Value)
		}
		return nil, mistake("inputSchema", "is no JSON Schema: %v", err)
	}
	if spec.InputSchema == nil {
		spec.InputSchema = &jsonschema.Schema{Type: "object"}
	}
	if _, err := resolveSchema(spec.InputSchema); err != nil {
		return nil, mistake("inputSchema", "is no JSON Schema: %v", err)
	}
	return &spec, spec.checkTexts()
}

func resolveSchema(schema *jsonschema.Schema) (*jsonschema.Resolved, error) {
	schema = schema.CloneSchemas()
	if !strings.Contains(schema.Schema, "draft-07") {
		schema.Schema = "" // the validator knows two drafts, and arguments are simple enough for either
	}
	return schema.Resolve(nil)
}
