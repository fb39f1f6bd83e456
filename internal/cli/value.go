package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/espai/espai/internal/catalog"
)

// targetOf reads a number as a ref, and anything else as a name.
func targetOf(word string) map[string]any {
	if ref, err := strconv.Atoi(word); err == nil && ref > 0 && word == strconv.Itoa(ref) {
		return map[string]any{"ref": ref}
	}
	return map[string]any{"name": word}
}

// valueOf reads what was given for an argument, once or several times, as its schema's type. Where text fits, text stays text.
func valueOf(schema *catalog.Schema, texts []string) (any, error) {
	text := texts[0]
	switch {
	case schema.Allows("array") && (len(texts) > 1 || !schema.Allows("string")):
		return listOf(schema, texts)
	case schema.Allows("object") && !schema.IsTarget() && !strings.HasPrefix(text, "{"):
		if len(texts) == 1 && strings.HasSuffix(text, ".json") && !strings.Contains(text, "=") {
			return objectIn(text)
		}
		return pairsOf(texts)
	case len(texts) > 1:
		return nil, errors.New("is given more than once")
	case schema.Allows("string"):
		if strings.Contains(schema.Description, "absolute path") {
			return filepath.Abs(text)
		}
		return text, nil
	case schema.IsTarget() && !strings.HasPrefix(text, "{"):
		return targetOf(text), nil
	case schema.Allows("boolean"):
		flag, err := strconv.ParseBool(text)
		if err != nil {
			return nil, fmt.Errorf("takes true or false, not %.40q", text)
		}
		return flag, nil
	case json.Valid([]byte(text)):
		return json.RawMessage(text), nil // the host checks its type
	case schema.Type == nil:
		return text, nil
	}
	return nil, fmt.Errorf("must be of type %v, which %.40q is not", schema.Type, text)
}

// listOf takes an item from each text. Numbers may also have commas between them, and a field is NAME=TEXT.
func listOf(schema *catalog.Schema, texts []string) (any, error) {
	item := catalog.Schema{}
	if schema.Items != nil {
		item = *schema.Items
	}
	item.Description = schema.Description
	if !item.Allows("string") && len(texts) == 1 && strings.HasPrefix(texts[0], "[") && json.Valid([]byte(texts[0])) {
		return json.RawMessage(texts[0]), nil
	}
	if item.Allows("number") || item.Allows("integer") {
		texts = strings.Split(strings.Join(texts, ","), ",")
	}
	list := make([]any, len(texts))
	for i, text := range texts {
		var err error
		if name, value, ok := strings.Cut(text, "="); ok && item.IsTarget() && item.Properties["text"] != nil && text[0] != '{' {
			field := targetOf(name)
			field["text"], list[i] = value, field
		} else if list[i], err = valueOf(&item, []string{text}); err != nil {
			return nil, err
		}
	}
	return list, nil
}

func pairsOf(texts []string) (any, error) {
	pairs := map[string]string{}
	for _, text := range texts {
		name, value, ok := strings.Cut(text, "=")
		if !ok {
			return nil, fmt.Errorf("takes NAME=VALUE, once for each, a JSON object or a .json file, not %.40q", text)
		}
		pairs[name] = value
	}
	return pairs, nil
}

func objectIn(path string) (any, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot be read: %w", err)
	}
	defer file.Close()
	data, err := readText(file)
	var object json.RawMessage
	if err == nil {
		err = json.Unmarshal(data, &object)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot be read from %s: %w", path, err)
	}
	return object, nil
}
