package jsonpart

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/espai/espai/internal/budget"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/nearest"
)

const maxNamedKeys = 40 // in the error for a wrong path

// CheckPath reports a path that is no JSON Pointer.
func CheckPath(path string) error {
	if !jsontext.Pointer(path).IsValid() {
		return fault.BadRequest.Errorf("the path %.100q is not a JSON Pointer such as /items/0/name; in a key, write ~ as ~0 and / as ~1", path)
	}
	return nil
}

// seek moves the decoder to the value that a JSON Pointer names.
func seek(decoder *jsontext.Decoder, path string) error {
	if err := CheckPath(path); err != nil || path == "/" { // strictly the key "", but meant as the whole
		return err
	}
	var reached jsontext.Pointer
	for token := range jsontext.Pointer(path).Tokens() {
		instead, err := enter(decoder, token)
		if err != nil {
			return err
		} else if instead != "" {
			return fault.NoMatch.Errorf("there is no %.100q in %.200s, which %s", token, cmp.Or(string(reached), "the body"), instead)
		}
		reached = reached.AppendToken(token)
	}
	return nil
}

// enter moves the decoder to a member of its next value, or says what is there instead.
func enter(decoder *jsontext.Decoder, member string) (instead string, err error) {
	opening, err := decoder.ReadToken()
	if err != nil {
		return "", err
	}
	switch kind := opening.Kind(); kind {
	case '[':
		length := 0
		for ; decoder.PeekKind() != ']'; length++ {
			if strconv.Itoa(length) == member {
				return "", nil
			}
			if err := decoder.SkipValue(); err != nil {
				return "", err
			}
		}
		return fmt.Sprintf("is an array of %d items, counted from 0", length), nil
	case '{':
		var keys []string
		for decoder.PeekKind() != '}' {
			key, err := decoder.ReadToken()
			if err != nil || key.String() == member {
				return "", err
			}
			keys = append(keys, budget.Head(key.String(), maxShownKey))
			if err := decoder.SkipValue(); err != nil {
				return "", err
			}
		}
		return describeKeys(keys, member), nil
	default:
		return "is of type " + typeName(kind), nil
	}
}

func describeKeys(keys []string, wanted string) string {
	switch {
	case len(keys) == 0:
		return "is an empty object"
	case len(keys) <= maxNamedKeys:
		return "has the keys: " + strings.Join(keys, ", ")
	default:
		return fmt.Sprintf("has %d keys: %s…; the nearest is %q", len(keys), strings.Join(keys[:maxNamedKeys], ", "), nearest.Word(wanted, keys))
	}
}
