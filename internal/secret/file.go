package secret

import (
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"io"
	"mime"
	"mime/quotedprintable"
	"regexp"
	"strings"
	"unicode/utf16"
)

var boundary = regexp.MustCompile(`boundary="([^"]+)"`)

// file masks what is text in a file. What a picture or a PDF draws stays.
func (v *view) file(mediaType string, data []byte) []byte {
	switch {
	case strings.HasPrefix(mediaType, "multipart/related"):
		return []byte(v.mhtml(string(data)))
	case mediaType == "application/pdf":
		return pdfString.ReplaceAllFunc(data, v.pdfString)
	case strings.Contains(mediaType, "json"):
		return []byte(v.json(string(data)))
	case containsAny(mediaType, []string{"text/", "/xml", "+xml", "script", "urlencoded"}):
		return []byte(v.text(string(data)))
	}
	return data
}

// json masks the strings that are values, and leaves every other byte, so the result is JSON still.
func (v *view) json(text string) string {
	var out strings.Builder
	name, done := "", 0
	for at := 0; ; {
		i := strings.IndexByte(text[at:], '"')
		if i < 0 {
			break
		}
		start := at + i
		if strings.TrimSpace(text[at:start]) != ":" {
			name = ""
		}
		for at = start + 1; at < len(text) && text[at] != '"'; at++ {
			if text[at] == '\\' {
				at++
			}
		}
		if at++; at > len(text) {
			return out.String() + v.text(text[done:]) // it was cut short
		}
		value := text[start+1 : at-1]
		if strings.Contains(value, `\`) {
			_ = json.Unmarshal([]byte(text[start:at]), &value) // what is malformed is masked as it is written
		}
		if strings.HasPrefix(strings.TrimLeft(text[at:], " \t\r\n"), ":") {
			name = value
			continue
		}
		masked := Stars
		if v.valuesOnly || !looksGenerated(value) || !isSecret(name, value) {
			masked = v.text(value)
		}
		if masked != value {
			quoted, _ := json.Marshal(masked) // a string
			out.WriteString(text[done:start])
			out.Write(quoted)
			done = at
		}
	}
	return out.String() + text[done:]
}

// mhtml decodes each part that is text, since its encoding breaks lines in the middle of words.
func (v *view) mhtml(archive string) string {
	match := boundary.FindStringSubmatch(archive)
	if match == nil {
		return v.text(archive)
	}
	delimiter := "\r\n--" + match[1]
	parts := strings.Split(archive, delimiter)
	for i, part := range parts {
		head, body, ok := strings.Cut(part, "\r\n\r\n")
		if !ok {
			parts[i] = v.text(part)
			continue
		}
		if strings.Contains(head, "quoted-printable") {
			body = v.quotedPrintable(body)
		}
		parts[i] = encodedSubject.ReplaceAllStringFunc(v.text(head), v.subject) + "\r\n\r\n" + body
	}
	return strings.Join(parts, delimiter)
}

var encodedSubject = regexp.MustCompile(`Subject: =\?.*(\r\n[ \t].*)*\?=`)

// subject masks the page's title where it is encoded, as one that is not ASCII is.
func (v *view) subject(header string) string {
	title, err := new(mime.WordDecoder).DecodeHeader(strings.TrimPrefix(header, "Subject: "))
	if masked := v.text(title); err != nil || masked != title {
		return "Subject: " + mime.QEncoding.Encode("utf-8", masked)
	}
	return header
}

func (v *view) quotedPrintable(body string) string {
	plain, err := io.ReadAll(quotedprintable.NewReader(strings.NewReader(body)))
	if err != nil {
		return v.text(body)
	}
	masked := v.text(string(plain))
	if masked == string(plain) {
		return body
	}
	var out strings.Builder
	w := quotedprintable.NewWriter(&out)
	_, _ = io.WriteString(w, strings.ReplaceAll(masked, Dots, Stars)) // the part may not be in UTF-8
	_ = w.Close()                                                     // a Builder never fails
	return out.String()
}

// pdfString is a PDF's title or the address of a link.
var pdfString = regexp.MustCompile(`/(?:Title|URI) (?:\((?:[^\\)]|\\.)*\)|<FEFF[0-9A-F]*>)`)

// pdfString empties one that has a secret. It keeps the length, since a PDF refers to its parts by their offsets.
func (v *view) pdfString(entry []byte) []byte {
	name, written, _ := strings.Cut(string(entry), " ")
	text := written
	if written[0] == '<' {
		data, _ := hex.DecodeString(strings.Trim(written, "<>")) // an odd digit is left out
		units := make([]uint16, len(data)/2)
		for i := range units {
			units[i] = binary.BigEndian.Uint16(data[2*i:])
		}
		text = string(utf16.Decode(units))
	}
	if v.text(text) == text {
		return entry
	}
	return []byte(name + " ()" + strings.Repeat(" ", len(written)-2))
}
