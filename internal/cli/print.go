package cli

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"mime"
	"net/http"
	"os"
	"slices"
	"strings"
)

// print writes a reply, also that of an error, whose message is Run's to write.
func (s *shell) print(sent step, r *reply) error {
	kind, _, _ := mime.ParseMediaType(r.header.Get("Content-Type"))
	if notice := r.header.Get("X-Espai-Notice"); notice != "" && kind != "application/json" && kind != "text/plain" {
		fmt.Fprintln(s.Err, "espai:", notice)
	}
	text := r.body
	switch {
	case r.status == http.StatusOK && (s.output != "" || kind != "application/json" && !strings.HasPrefix(kind, "text/")):
		return s.save(kind, r.body, r.header.Get("X-Espai-Scale"))
	case kind == "application/json" && !s.asJSON:
		text = plain(sent, r.body)
	}
	if len(text) > 0 && !bytes.HasSuffix(text, []byte("\n")) {
		text = append(text, '\n')
	}
	_, err := s.Out.Write(text)
	return err
}

// save writes a reply to a file, and says where that is.
func (s *shell) save(kind string, data []byte, scale string) (err error) {
	var file *os.File
	if s.output == "" {
		_, subtype, _ := strings.Cut(kind, "/")
		extension := cmp.Or(map[string]string{"png": ".png", "jpeg": ".jpg", "pdf": ".pdf", "related": ".mhtml"}[subtype], ".bin")
		file, err = os.CreateTemp("", "espai-*"+extension)
	} else {
		file, err = os.Create(s.output)
	}
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Close()); err != nil {
		return err
	}
	if fmt.Fprintln(s.Out, file.Name()); scale != "" && scale != "1" {
		fmt.Fprintln(s.Out, "scale:", scale)
	}
	return nil
}

// plain writes a JSON reply as lines, without what the caller knows already.
func plain(sent step, body []byte) []byte {
	if bytes.HasPrefix(body, []byte("[")) {
		body = slices.Concat([]byte(`{"items":`), body, []byte("}"))
	}
	members, order := membersOf(body)
	if members == nil {
		return body
	}
	known := []string{"ok", "error", "message"}
	if members["outline"] != nil && (members["status"] == nil || string(members["status"]) == "200") {
		known = append(known, "url", "title", "status") // the outline's first line has them
	}
	if len(members["changes"]) > len("[]") {
		known = append(known, "target")
	}
	if text, ok := sent.Args["text"].(string); ok && members["value"] != nil && scalar(members["value"]) == text {
		known = append(known, "value")
	}
	order = slices.DeleteFunc(order, func(name string) bool { return slices.Contains(known, name) })
	var out bytes.Buffer
	for _, name := range order {
		value := members[name]
		var list []json.RawMessage
		switch isList := value[0] == '[' && json.Unmarshal(value, &list) == nil; {
		case name == "id" && sent.Command == "open":
			fmt.Fprintf(&out, "tab %s\n", value)
		case name == "outline", name == "value" && members["ok"] == nil && len(order) == 1:
			fmt.Fprintln(&out, strings.TrimSuffix(scalar(value), "\n"))
		case isList && (name == "changes" || name == "items"):
			for _, item := range list {
				fmt.Fprintln(&out, scalar(item))
			}
		default:
			// A page's text must not begin a line of its own.
			text := scalar(value)
			if strings.ContainsFunc(text, func(r rune) bool { return r < ' ' }) {
				text = string(value)
			}
			fmt.Fprintf(&out, "%s: %s\n", name, text)
		}
	}
	if out.Len() == 0 && members["error"] == nil {
		return []byte("ok")
	}
	return out.Bytes()
}

// membersOf returns nil for anything but an object.
func membersOf(body []byte) (members map[string]json.RawMessage, order []string) {
	decoder := json.NewDecoder(bytes.NewReader(body))
	if token, _ := decoder.Token(); token != json.Delim('{') {
		return nil, nil
	}
	members = map[string]json.RawMessage{}
	for decoder.More() {
		var value json.RawMessage
		token, _ := decoder.Token()
		name, _ := token.(string)
		if decoder.Decode(&value) != nil {
			return nil, nil
		}
		members[name], order = value, append(order, name)
	}
	return members, order
}

// scalar returns a string without its quotes, and any other value as JSON.
func scalar(value json.RawMessage) string {
	text := string(value)
	if value[0] == '"' {
		_ = json.Unmarshal(value, &text) // it has been parsed once
	}
	return text
}
